"""python echo.py CALLS COMMAND ARGS...   Prints the seconds that CALLS echo calls took."""

import asyncio
import sys
import time

from mcp import Client, StdioServerParameters


async def echo(client: Client, times: int) -> None:
    for _ in range(times):
        result = await client.call_tool("echo", {"text": "hello"})
        assert result.content[0].text == "hello"


async def main(calls: str, command: str, *args: str) -> None:
    async with Client(StdioServerParameters(command=command, args=args)) as client:
        await client.list_tools()
        await echo(client, int(calls) // 5)
        start = time.perf_counter()
        await echo(client, int(calls))
        print(time.perf_counter() - start)


asyncio.run(main(*sys.argv[1:]))
