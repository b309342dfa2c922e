// node echo.cjs VERSION CALLS COMMAND ARGS...   Prints the seconds that CALLS echo calls took.
const [version, calls, command, ...args] = process.argv.slice(2);
const v1 = version === "1";
const { Client } = require(v1 ? "@modelcontextprotocol/sdk/client/index.js" : "@modelcontextprotocol/client");
const { StdioClientTransport } = require(v1 ? "@modelcontextprotocol/sdk/client/stdio.js" : "@modelcontextprotocol/client/stdio");

async function main() {
  const client = new Client({ name: "measure", version: "1" });
  await client.connect(new StdioClientTransport({ command, args }));
  await client.listTools();
  const echo = async (times) => {
    for (let i = 0; i < times; i++) {
      const result = await client.callTool({ name: "echo", arguments: { text: "hello" } });
      if (result.content[0].text !== "hello") throw new Error("wrong echo");
    }
  };
  await echo(Math.floor(calls / 5));
  const start = performance.now();
  await echo(Number(calls));
  console.log((performance.now() - start) / 1000);
  await client.close();
}
main();
