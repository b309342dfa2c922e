"""Uses the notes server from the official Python client: pip install mcp

    python host.py ERA URL
    python host.py ERA COMMAND [ARGS...]

ERA is `legacy` or `auto`.
"""

import asyncio
import sys

from mcp import Client, StdioServerParameters

era, where, *args = sys.argv[1:]


async def main():
    server = where if where.startswith("http://") else StdioServerParameters(command=where, args=args)
    async with Client(server, mode=era) as client:
        print(client.protocol_version, *(tool.name for tool in (await client.list_tools()).tools))

        for _ in range(2):
            added = await client.call_tool("add_note", {"title": "Mint", "text": "Six minutes."})
            print("error:" if added.is_error else "ok:", added.content[0].text)

        async def progress(done, total, _message):
            print(f"progress: {done:.0f} of {total:.0f}")

        found = await client.call_tool("search_notes", {"text": "six"}, progress_callback=progress)
        print("found:", *found.structured_content["titles"])
        print("resource:", (await client.read_resource("notes://titles")).contents[0].text)
        print("prompt:", (await client.get_prompt("recap", {"topic": "tea"})).messages[0].content.text)


asyncio.run(main())
