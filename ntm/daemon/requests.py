"""Hands each connection to the MCP server or to the operator's commands."""

import asyncio
import math
import os
from collections.abc import Callable, Coroutine
from pathlib import Path

from ntm import caller
from ntm.daemon.listener import Visit
from ntm.errors import NtmError
from ntm.operator import control, protocol
from ntm.operator.watcher import serve_watcher
from ntm.server.app import serve_client
from ntm.service import descriptors, machine
from ntm.service.hub import Hub
from ntm.service.service import Service


class Requests:
    def __init__(self, hub: Hub, stop: Callable[[], None]) -> None:
        self._hub, self._stop = hub, stop
        self._clients: set[asyncio.Task[None]] = set()
        self._is_ending = False

    async def answer(self, visit: Visit) -> None:
        request, _, reader, writer = visit
        if request["op"] == "stop":  # whatever the version
            await self._stop_for(reader)
        elif request["v"] != protocol.VERSION:
            raise NtmError(
                "invalid_argument",
                "This daemon is of another ntm version. Use that version's `ntm`, or end it with `ntm stop`.",
            )
        elif request["op"] == "dismiss":
            if self._hub.is_empty:
                await self._stop_for(reader)
        elif request["op"] == "list":
            writer.write(protocol.encode({"sessions": control.rows_of(await self._hub.summaries())}))
        elif request["op"] == "attach":
            await serve_watcher(self._hub.seat(request["id"]), reader, writer)
        elif request["op"] == "close":
            await self._hub.close(request["id"])
            writer.write(protocol.encode({"closed": request["id"]}))
        elif request["op"] == "follow":
            following = control.send_feed(self._hub.feed(request["group"]), writer)
            await _while_connected(asyncio.create_task(following), reader)
        elif request["op"] == "stay":
            await self._as_client(visit, lambda _: asyncio.sleep(math.inf))
        elif request["op"] == "open":
            await self._as_client(visit, lambda service: control.open_by_hand(service, request["arguments"], writer))
        elif request["op"] == "serve":
            await self._serve(visit)

    async def end_clients(self) -> None:
        """No call may go on, and open or type, while the sessions are being closed."""
        self._is_ending = True
        for task in self._clients:
            task.cancel()
        await asyncio.gather(*self._clients, return_exceptions=True)

    async def _stop_for(self, reader: asyncio.StreamReader) -> None:
        self._stop()
        await reader.read(1)  # whoever asked learns of the end by that of this connection

    async def _serve(self, visit: Visit) -> None:
        descriptors.check_room(descriptors.FOR_CALLS // 2, "another client")
        stdin, stdout = visit.descriptors
        await self._as_client(visit, lambda service: serve_client(service, stdin, stdout))

    async def _as_client(self, visit: Visit, work: Callable[[Service], Coroutine[None, None, None]]) -> None:
        if self._is_ending:
            return
        caller.act_for(dict(visit.request["environment"]), Path(visit.request["folder"]))
        service = machine.service_for_caller(self._hub)
        visit.writer.write(protocol.encode({"server_pid": os.getpid()}))
        self._clients.add(task := asyncio.create_task(work(service)))
        try:
            await _while_connected(task, visit.reader)
        finally:
            self._clients.discard(task)
            if not self._is_ending:
                await service.leave()
        if self._is_ending:
            raise NtmError("session_closed", "The daemon has ended on request, and its sessions with it.")
        visit.writer.write(protocol.encode({"left": True}))


async def _while_connected(work: asyncio.Task[None], reader: asyncio.StreamReader) -> None:
    """Returns once the work has ended, which it is made to when the other side hangs up or says anything more."""
    hanging_up = asyncio.create_task(reader.read(1))
    try:
        await asyncio.wait([work, hanging_up], return_when=asyncio.FIRST_COMPLETED)
    finally:
        work.cancel()
        hanging_up.cancel()
        result, _ = await asyncio.gather(work, hanging_up, return_exceptions=True)
    if isinstance(result, ExceptionGroup):
        result = result.split(ConnectionError)[1]
    if isinstance(result, Exception):
        raise result
