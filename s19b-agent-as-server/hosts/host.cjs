// Another host, on the official TypeScript client: npm install @modelcontextprotocol/client
//
//     node host.cjs ERA COMMAND [FLAGS...]
//
// ERA is `legacy` or `auto`. COMMAND is this chapter's binary, and the flags go to `serve agent`.
// It hands the agent a task, allows whatever the agent asks for, and then looks at the result
// through the `files` server.

const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const [era, command, ...flags] = process.argv.slice(2);

async function server(...args) {
  const client = new Client({ name: "host", version: "1" }, { versionNegotiation: { mode: era } });
  await client.connect(new StdioClientTransport({ command, args, env: process.env }));
  return client;
}

async function call(client, name, args) {
  const result = await client.callTool({ name, arguments: args });
  if (result.isError) throw new Error(result.content[0].text);
  return result.structuredContent ?? result.content[0].text;
}

async function main() {
  const agent = await server("serve", "agent", "--remote-approvals", ...flags);
  const { tools } = await agent.listTools();
  console.log(`protocol ${agent.getNegotiatedProtocolVersion()}, ${tools.length} tools`);

  const conversation = `release-${process.pid}`;
  const text = "Copy the release name into RELEASE.txt.";
  let page = await call(agent, "messages_send", { conversation, text });
  for (let ended = false; !ended; ) {
    page = await call(agent, "events_wait", { after: page.cursor });
    for (const event of page.events.filter((event) => event.conversation === conversation)) {
      if (event.type === "permission_requested") {
        console.log("allowing", event.tool);
        await call(agent, "permissions_respond", { request: event.id, decision: "allow" });
      }
      ended ||= event.type === "turn_ended";
    }
  }

  const { messages } = await call(agent, "messages_read", { conversation });
  console.log("agent:", messages.at(-1).text);
  await agent.close();

  const files = await server("serve", "files");
  console.log("files:", await call(files, "read_file", { path: "RELEASE.txt" }));
  await files.close();
}

main();
