"""stdin and stdout as asyncio streams. The SDK's own go through a thread, which costs 0.4 ms a call."""

import asyncio
import os
import stat
import sys
from collections.abc import AsyncIterator
from typing import Self

from mcp.shared.message import SessionMessage

_MAX_MESSAGE_BYTES = 16 << 20


class Pipes:
    """As much of anyio's AsyncFile as `stdio_server` uses."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    async def __aiter__(self) -> AsyncIterator[str]:
        while True:
            try:
                line = await self._reader.readline()
            except ValueError:  # over the limit; what remains of it is refused as malformed
                continue
            if not line:
                return
            yield line.decode(errors="replace")

    async def write(self, text: str) -> None:
        self._writer.write(text.encode())

    async def flush(self) -> None:
        await self._writer.drain()


class DirectOutput:
    """The SDK's outgoing stream, without the queue and the task that it puts before the pipe."""

    def __init__(self, pipes: Pipes) -> None:
        self._pipes = pipes

    async def send(self, item: SessionMessage, /) -> None:
        await self._pipes.write(item.message.model_dump_json(by_alias=True, exclude_unset=True) + "\n")
        await self._pipes.flush()

    async def aclose(self) -> None:
        """The pipe stays open until the process ends."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


async def open_pipes() -> Pipes | None:
    """None unless both are pipes or sockets, which are all that the loop can wait on."""
    if not all(stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode) for mode in (os.fstat(0).st_mode, os.fstat(1).st_mode)):
        return None
    loop = asyncio.get_running_loop()
    wire_in, wire_out = open(os.dup(0), "rb", buffering=0), open(os.dup(1), "wb", buffering=0)  # noqa: SIM115
    os.dup2(sys.stderr.fileno(), 1)  # a library's stray print must not reach the client
    reader = asyncio.StreamReader(_MAX_MESSAGE_BYTES)
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), wire_in)
    transport, protocol = await loop.connect_write_pipe(
        lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()), wire_out
    )
    return Pipes(reader, asyncio.StreamWriter(transport, protocol, None, loop))
