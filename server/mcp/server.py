"""The agent's tools over MCP on stdio, so that someone's own coding agent can be the explorer, with no model key."""

import asyncio
from collections.abc import Sequence
from importlib.metadata import version
from itertools import count
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from ...explorer.agent import VALUES
from ...explorer.tools import Described, ToolExecutor, is_error, schema_of
from ...runtime.runner import describe_bug
from .session import Session

_INSTRUCTIONS = f"""\
wellworn turns one exploration of a site into a script that collects the data again with no model. Write no scraper.

1. start, with the task and its addresses.
2. scrape until you see the data. For a list, give extract three records, and it reads the rest.
3. compile, with the data or the path that extract gave. It shows you the script's review.
4. review accepts or corrects that. The script must be right on later days. Accepting writes the skill.
5. run replays a skill, now or on any later day. heal repairs one that is stale.

{VALUES}"""
_PROGRESS_SECONDS = 1  # Clients give up on a call that is silent for long.

# A client takes a tool for destructive, and for one that reaches outside, unless it is told otherwise.
_READS_THE_WEB = types.ToolAnnotations(read_only_hint=True, destructive_hint=False, open_world_hint=True)
_MAY_DESTROY = types.ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=True)
_ANNOTATIONS = {
    "start": types.ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=True),
    "scrape": _READS_THE_WEB,
    "extract": _READS_THE_WEB,
    "search": _READS_THE_WEB,
    "map": _READS_THE_WEB,
    "playbook": types.ToolAnnotations(read_only_hint=True, destructive_hint=False, open_world_hint=False),
    # Its files are in memory.
    "bash": types.ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False),
    "interact": _MAY_DESTROY,  # It clicks and submits forms.
    "compile": _MAY_DESTROY,  # It can replace a skill.
    "review": _MAY_DESTROY,  # Accepting writes the skill.
    "heal": _MAY_DESTROY,  # It runs a skill, and changes it.
    "run": _MAY_DESTROY,  # A skill can change something on its site.
}


async def serve(session: Session) -> None:
    """Until the client closes stdin."""
    executor = ToolExecutor()

    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_listed(await executor.run(session.offered)))

    async def call_tool(
        context: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        progress = asyncio.create_task(_report_progress(context, params.name, session))
        try:
            said = await executor.run(lambda: session.call(params.name, params.arguments or {}))
        except Exception as error:  # The client's other work goes on.
            said = f"Error: {describe_bug(error)}"
        finally:
            progress.cancel()
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=said)], is_error=is_error(said)
        )

    server = Server[Any](
        "wellworn", version=version("wellworn"), instructions=_INSTRUCTIONS, on_list_tools=list_tools,
        on_call_tool=call_tool,
    )  # fmt: skip
    try:
        async with stdio_server() as (reading, writing):
            await server.run(reading, writing, server.create_initialization_options())
    finally:
        await asyncio.to_thread(executor.close, session.close)


async def _report_progress(context: ServerRequestContext[Any], tool: str, session: Session) -> None:
    """Until it is cancelled. The number is the seconds spent, as it must rise even while a site is silent."""
    before = session.pages_fetched
    for seconds in count(_PROGRESS_SECONDS, _PROGRESS_SECONDS):
        await asyncio.sleep(_PROGRESS_SECONDS)
        pages = session.pages_fetched - before
        message = f"{tool}: pages fetched: {pages:,}" if pages > 0 else f"{tool}: working"
        await context.session.report_progress(seconds, message=message)


def _listed(tools: Sequence[Described]) -> list[types.Tool]:
    return [
        types.Tool(
            name=tool.name,
            description=tool.description,
            input_schema=schema_of(tool),
            annotations=_ANNOTATIONS.get(tool.name, _MAY_DESTROY),
        )
        for tool in tools
    ]
