// Uses the notes server from the official TypeScript client: npm install @modelcontextprotocol/client
//
//     node host.cjs ERA URL
//     node host.cjs ERA COMMAND [ARGS...]
//
// ERA is `legacy` or `auto`.

const { Client, StreamableHTTPClientTransport } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const [era, where, ...args] = process.argv.slice(2);

async function use(client) {
  const { tools } = await client.listTools();
  console.log(client.getNegotiatedProtocolVersion(), ...tools.map((tool) => tool.name));

  for (let time = 0; time < 2; time++) {
    const note = { title: "Mint", text: "Six minutes." };
    const added = await client.callTool({ name: "add_note", arguments: note });
    console.log(added.isError ? "error:" : "ok:", added.content[0].text);
  }

  const onprogress = ({ progress, total }) => console.log(`progress: ${progress} of ${total}`);
  const search = { name: "search_notes", arguments: { text: "six" } };
  const found = await client.callTool(search, { onprogress });
  console.log("found:", ...found.structuredContent.titles);
  const { contents } = await client.readResource({ uri: "notes://titles" });
  console.log("resource:", contents[0].text);
  const { messages } = await client.getPrompt({ name: "recap", arguments: { topic: "tea" } });
  console.log("prompt:", messages[0].content.text);
}

async function main() {
  const client = new Client({ name: "host", version: "1" }, { versionNegotiation: { mode: era } });
  await client.connect(
    where.startsWith("http://")
      ? new StreamableHTTPClientTransport(new URL(where))
      : new StdioClientTransport({ command: where, args }),
  );
  await use(client).finally(() => client.close());
}

main();
