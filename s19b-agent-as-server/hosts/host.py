"""Another host, on the official Python client: pip install mcp

    python host.py ERA COMMAND [FLAGS...]

ERA is `legacy` or `auto`. COMMAND is this chapter's binary, and the flags go to `serve agent`.
It hands the agent a task, allows whatever the agent asks for, and then looks at the result
through the `files` server.
"""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

era, command, *flags = sys.argv[1:]


def server(*args):
    return Client(StdioServerParameters(command=command, args=args, env=dict(os.environ)), mode=era)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        raise RuntimeError(result.content[0].text)
    return result.structured_content or result.content[0].text


async def main():
    async with server("serve", "agent", "--remote-approvals", *flags) as agent:
        tools = (await agent.list_tools()).tools
        print(f"protocol {agent.protocol_version}, {len(tools)} tools")

        name = f"release-{os.getpid()}"
        task = "Copy the release name into RELEASE.txt."
        page = await call(agent, "messages_send", conversation=name, text=task)
        ended = False
        while not ended:
            page = await call(agent, "events_wait", after=page["cursor"])
            for event in page["events"]:
                if event["conversation"] != name:
                    continue
                if event["type"] == "permission_requested":
                    print("allowing", event["tool"])
                    await call(agent, "permissions_respond", request=event["id"], decision="allow")
                ended = ended or event["type"] == "turn_ended"

        history = await call(agent, "messages_read", conversation=name)
        print("agent:", history["messages"][-1]["text"])

    async with server("serve", "files") as files:
        print("files:", await call(files, "read_file", path="RELEASE.txt"))


asyncio.run(main())
