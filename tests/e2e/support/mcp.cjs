// Drives `aprd mcp` with the official client. Each line of input is a call, and each line of output its result.
const readline = require("node:readline");
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

async function main(aprd, era) {
  const mode = era === "legacy" ? era : { pin: era };
  const client = new Client({ name: "tests", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ command: aprd, args: ["mcp"], env: process.env }));
  const { tools } = await client.listTools();
  console.log(JSON.stringify({ protocol: client.getNegotiatedProtocolVersion(), tools }));
  for await (const line of readline.createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await client.callTool(JSON.parse(line))));
  }
  await client.close();
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});
