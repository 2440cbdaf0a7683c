const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = vscode.workspace.getConfiguration("aprd").get("path");
  const documentSelector = [{ scheme: "file", language: "java" }];
  client = new LanguageClient("aprd", "aprd", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
