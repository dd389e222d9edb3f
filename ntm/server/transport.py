"""A transport for the SDK's server on two pipes. Its own goes through threads and queues, at 0.5 ms a call."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator
from io import FileIO
from typing import Any, Self

from mcp import types
from mcp.shared.message import SessionMessage
from pydantic import ValidationError

from ntm.server.outbox import Outbox

_MAX_MESSAGE_BYTES = 16 << 20


class PipeStream:
    """Serves as the read stream and as the write stream."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, outbox: Outbox) -> None:
        self._reader, self._writer, self._outbox = reader, writer, outbox
        self._first: SessionMessage | None = None

    async def opens_with_handshake(self) -> bool:
        self._first = first = await anext(self, None)
        return bool(first and isinstance(first.message, types.JSONRPCRequest) and first.message.method == "initialize")

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> SessionMessage:
        if self._first:
            first, self._first = self._first, None
            return first
        while line := await self._next_line():
            try:
                return SessionMessage(_decoded(line))
            except ValidationError:
                if refusal := _refusal_of(line):
                    await self.send(SessionMessage(refusal))
        raise StopAsyncIteration

    async def receive(self) -> SessionMessage:
        return await anext(self)

    async def send(self, item: SessionMessage, /) -> None:
        self._outbox.note_writing(is_behind=bool(self._writer.transport.get_write_buffer_size()))
        self._writer.write(item.message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")
        try:
            await self._writer.drain()
        except ConnectionError:
            self._outbox.note_dropped()
            raise

    async def aclose(self) -> None:
        """`streams_on` closes the pipes."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _next_line(self) -> str:
        while True:
            with contextlib.suppress(ValueError):  # over the limit; what remains of it is malformed
                return (await self._reader.readline()).decode(errors="replace")


def _decoded(line: str) -> types.JSONRPCMessage:
    try:
        return types.JSONRPCRequest.model_validate_json(line)  # much quicker than trying every kind
    except ValidationError:
        message = types.jsonrpc_message_adapter.validate_json(line, by_name=False)
        if isinstance(message, types.JSONRPCNotification) and not message.method.startswith("notifications/"):
            raise
        return message


def _refusal_of(line: str) -> types.JSONRPCError | None:
    """A client would wait for ever for the answer to a request that cannot be read."""
    try:
        request = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not (isinstance(request, dict) and "id" in request and "method" in request):
        return None
    given = request["id"]
    is_usable = type(given) is int or (isinstance(given, str) and given.isprintable())
    error = types.ErrorData(code=types.INVALID_REQUEST, message="This is no valid JSON-RPC request.")
    return types.JSONRPCError(jsonrpc="2.0", id=given if is_usable else None, error=error)


@contextlib.asynccontextmanager
async def streams_on(stdin: int, stdout: int, outbox: Outbox) -> AsyncIterator[Any]:
    """They are pipes or sockets, and stay the caller's to close."""
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader(_MAX_MESSAGE_BYTES)
    with contextlib.ExitStack() as cleanup:
        incoming, _ = await loop.connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(reader), FileIO(stdin, "r", closefd=False)
        )
        cleanup.callback(incoming.close)
        outgoing, protocol = await loop.connect_write_pipe(
            lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), FileIO(stdout, "w", closefd=False)
        )
        cleanup.callback(_abort, outgoing, outbox)
        outgoing.set_write_buffer_limits(0)  # so that a reply has left when its call ends
        yield PipeStream(reader, asyncio.StreamWriter(outgoing, protocol, None, loop), outbox)


def _abort(transport: asyncio.WriteTransport, outbox: Outbox) -> None:
    if transport.get_write_buffer_size():
        outbox.note_dropped()
    if not transport.is_closing():
        transport.abort()
