"""A server on the official Python SDK, with one tool that throws and one that fails on purpose."""

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

server = MCPServer("python")


@server.tool()
def throws() -> str:
    """Has a bug."""
    return {}["missing"]


@server.tool()
def refuses() -> str:
    """Fails on purpose."""
    raise ToolError("Not today.")


server.run()
