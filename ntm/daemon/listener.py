"""Accepts this user's connections, and reads the request and the descriptors that each starts with."""

import asyncio
import contextlib
import json
import logging
import os
import socket
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from ntm.errors import NtmError
from ntm.operator import protocol

_REQUEST_S = 10.0
_MAX_REQUEST_BYTES = 4 << 20  # it may hold a whole environment
_PAUSE_S = 0.2
_FAREWELL_S = 0.2
_OF_A_BAD_REQUEST = (OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError)


class Visit(NamedTuple):
    request: protocol.Message
    descriptors: list[int]  # they are closed when the answer ends
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter


class Listener:
    def __init__(self, answer: Callable[[Visit], Awaitable[None]]) -> None:
        self._answer, self._loop = answer, asyncio.get_running_loop()
        self._socket: socket.socket | None = None
        self._visits: set[asyncio.Task[None]] = set()
        self._is_failing = False

    def listen_on(self, listener: socket.socket) -> None:
        self.stop()
        self._socket = listener
        listener.setblocking(False)
        self._go_on()

    def stop(self) -> None:
        if self._socket:
            self._loop.remove_reader(self._socket)
            self._socket.close()
            self._socket = None

    async def let_finish(self) -> None:
        """Lets watchers have the last output."""
        if self._visits:
            await asyncio.wait(self._visits, timeout=_FAREWELL_S)

    def take(self, connection: socket.socket) -> asyncio.Task[None]:
        self._visits.add(task := self._loop.create_task(self._host(connection)))
        task.add_done_callback(self._visits.discard)
        return task

    def _go_on(self) -> None:
        if self._socket:
            self._loop.add_reader(self._socket, self._accept, self._socket)

    def _accept(self, listener: socket.socket) -> None:
        try:
            self.take(listener.accept()[0])
            self._is_failing = False
        except (BlockingIOError, ConnectionAbortedError):
            pass
        except OSError as error:  # out of descriptors; the connection stays in the queue, and would spin the loop
            if not self._is_failing:
                logging.error("cannot accept a connection: %s", error.strerror)
            self._is_failing = True
            self._loop.remove_reader(listener)
            self._loop.call_later(_PAUSE_S, self._go_on)

    async def _host(self, connection: socket.socket) -> None:
        with contextlib.ExitStack() as cleanup:
            cleanup.enter_context(connection)
            try:
                if protocol.peer_of(connection).is_this_user:
                    await self._read_and_answer(connection, cleanup)
            except _OF_A_BAD_REQUEST as error:
                logging.info("a control connection ended: %s", type(error).__name__)

    async def _read_and_answer(self, connection: socket.socket, cleanup: contextlib.ExitStack) -> None:
        async with asyncio.timeout(_REQUEST_S):
            start, descriptors = await self._first_bytes(connection)
            for descriptor in descriptors:
                os.set_inheritable(descriptor, False)
                cleanup.callback(os.close, descriptor)
            reader = asyncio.StreamReader(_MAX_REQUEST_BYTES)
            reader.feed_data(start)
            transport, stream = await self._loop.connect_accepted_socket(
                lambda: asyncio.StreamReaderProtocol(reader), connection
            )
            writer = asyncio.StreamWriter(transport, stream, reader, self._loop)
            cleanup.callback(transport.abort)
            request = json.loads(await reader.readline())
        try:
            await self._answer(Visit(request, descriptors, reader, writer))
        except NtmError as error:
            writer.write(protocol.encode({"error": error.message}))
        transport.set_write_buffer_limits(0)
        await asyncio.wait_for(writer.drain(), _REQUEST_S)

    async def _first_bytes(self, connection: socket.socket) -> tuple[bytes, list[int]]:
        """asyncio has no call that receives descriptors."""
        connection.setblocking(False)
        has_come = asyncio.Event()
        self._loop.add_reader(connection, has_come.set)
        try:
            await has_come.wait()
        finally:
            self._loop.remove_reader(connection)
        data, descriptors, _, _ = socket.recv_fds(connection, 1 << 16, 2)
        return data, descriptors
