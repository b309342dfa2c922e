// A server on the official TypeScript SDK, with one tool that throws and one that fails on purpose.

const { McpServer } = require("@modelcontextprotocol/sdk/server/mcp.js");
const { StdioServerTransport } = require("@modelcontextprotocol/sdk/server/stdio.js");

const server = new McpServer({ name: "typescript", version: "1" });
server.registerTool("throws", { description: "Has a bug." }, () => ({}).missing.length);
server.registerTool("refuses", { description: "Fails on purpose." }, () => ({
  content: [{ type: "text", text: "Not today." }],
  isError: true,
}));
server.connect(new StdioServerTransport());
