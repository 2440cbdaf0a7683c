const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = async () => {
  const command = vscode.workspace.getConfiguration("aprd").get("path");
  try {
    // The client's own error would name neither the cause nor the setting.
    await promisify(execFile)(command, ["--version"]);
  } catch (error) {
    const remedy = "Install aprd, or give its place in the setting aprd.path, and reload the window.";
    vscode.window.showErrorMessage(`Cannot start ${command} (${error.code}). ${remedy}`);
    return;
  }
  const documentSelector = [{ scheme: "file", language: "java" }];
  client = new LanguageClient("aprd", "aprd", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
};

exports.deactivate = () => client?.stop();
