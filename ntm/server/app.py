"""Serves the tools to one client, until it goes."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from mcp.server.runner import serve_loop
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS

from ntm import __version__, paths
from ntm.server.handlers import Handlers
from ntm.server.outbox import Outbox
from ntm.server.replies import Reply
from ntm.server.tools import TOOLS, input_schema
from ntm.server.transport import streams_on
from ntm.service.service import Service

USAGE_URI = "network-terminal://usage"
PROGRESS_S = 5.0  # each notification restarts a client's own time limit
_HERE = Path(__file__).parent
Context = ServerRequestContext[Any, Any]


class _Progress:
    """Tells the client that a long call is alive. A short call costs one timer."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._task: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(PROGRESS_S, self._start)

    def _start(self) -> None:
        self._task = asyncio.create_task(self._report())

    async def _report(self) -> None:
        waited = 0.0
        while True:
            waited += PROGRESS_S
            await self._context.session.report_progress(waited, message=f"waiting for {waited:g} s")
            await asyncio.sleep(PROGRESS_S)

    def stop(self) -> None:
        self._timer.cancel()
        if self._task:
            self._task.cancel()


def _has_shaken_hands(context: Context) -> bool:
    """Later versions of the protocol have no handshake, and the SDK adds fields to each of their replies."""
    return context.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS and context.session.client_params is not None


def build_server(service: Service, outbox: Outbox, on_listed: Callable[[], None]) -> Server[Any]:
    handlers = Handlers(service)

    async def list_tools(_: Context, __: object) -> types.ListToolsResult:
        on_listed()
        tools = [
            types.Tool(
                name=name,
                description=tool.description,
                input_schema=input_schema(tool.arguments),
                annotations=types.ToolAnnotations(read_only_hint=tool.reads_only),
            )
            for name, tool in TOOLS.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def answer(context: Context, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        progress = _Progress(context) if context.meta else None  # a client asks for it there
        try:
            reply = await handlers.call(name, arguments)
        except Exception:
            logging.exception("%s failed", name)
            hint = f"Check the session with terminal_read before you resend. The details are in {paths.log_file()}."
            reply = Reply(f"[error=internal_error]\nntm failed. {hint}", True)
        finally:
            if progress:
                progress.stop()
        outbox.add(reply.on_lost)
        return {"content": [{"type": "text", "text": reply.text}], "isError": reply.is_error}

    async def call_tool(context: Context, params: types.CallToolRequestParams) -> Any:
        # The SDK checks this itself, and would only turn a CallToolResult back into it.
        return await answer(context, params.name, params.arguments or {}) | {"resultType": "complete"}

    async def call_plainly(ctx: Context, call_next: CallNext) -> HandlerResult:
        """The SDK would check a call twice and its reply once, although each tool checks its own arguments."""
        if ctx.method == "tools/call" and _has_shaken_hands(ctx):
            match ctx.params:
                case {"name": str(name), "arguments": dict(arguments)}:
                    return await answer(ctx, name, arguments)
        return await call_next(ctx)

    async def list_resources(_: Context, __: object) -> types.ListResourcesResult:
        guide = types.Resource(
            uri=USAGE_URI, name="usage", description="Examples for each job", mime_type="text/markdown"
        )
        return types.ListResourcesResult(resources=[guide])

    async def read_resource(_: Context, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        if str(params.uri) != USAGE_URI:
            raise MCPError(types.INVALID_PARAMS, f"The only resource is {USAGE_URI}")
        text = (_HERE / "usage.md").read_text("utf-8")
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=USAGE_URI, mime_type="text/markdown", text=text)]
        )

    server: Server[Any] = Server(
        "network-terminal",
        version=__version__,
        instructions=(_HERE / "instructions.md").read_text("utf-8"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_resources=list_resources,
        on_read_resource=read_resource,
    )
    # In place of tracing, which would be one more place for a call's arguments to go.
    server.middleware[:] = [call_plainly]
    return server


async def serve_client(service: Service, stdin: int, stdout: int) -> None:
    has_listed = asyncio.Event()

    async def warm_up() -> None:
        """The model takes seconds to make its first call, which is time to load the dialects."""
        await has_listed.wait()
        await service.warm_up()

    outbox = Outbox(stdout)
    server, warming_up = build_server(service, outbox, has_listed.set), asyncio.create_task(warm_up())
    try:
        async with streams_on(stdin, stdout, outbox) as stream:
            options = server.create_initialization_options()
            if await stream.opens_with_handshake():  # `run` would pass each request through one more queue
                await serve_loop(server, stream, stream, lifespan_state={}, init_options=options)
            else:
                await server.run(stream, stream, options)
    finally:
        warming_up.cancel()
        outbox.close()
