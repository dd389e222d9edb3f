"""The real tools, service and sessions on virtual links, with the audit in memory."""

import asyncio
import contextlib
import functools
import inspect
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace

from ntm.audit import Actor
from ntm.demo.switch import PASSWORD, USER
from ntm.dialects.files import load_rulebook
from ntm.errors import NtmError
from ntm.policy.settings import Policy
from ntm.saved.store import Store
from ntm.server.handlers import Handlers
from ntm.service.hub import Hub
from ntm.service.seat import Seat
from ntm.service.service import Service
from ntm.sessions.approval import Settings
from tests.support import virtual_time
from tests.support.client import Reply, Terminal
from tests.support.virtual_link import DirectLink, VirtualLink

_LOGIN = {"protocol": "console", "allow_telnet": True, "allow_plaintext_password": True}
_default_policy = functools.cache(Policy)


class _Records(list):
    def record(self, event: str, outcome: str, session_id: str, host: str, actor: Actor, **details: object) -> None:
        self.append({"event": event, "outcome": outcome, "session_id": session_id, "actor": actor, **details})


class VirtualNtm:
    def __init__(self, links: dict[str, VirtualLink] | None = None, beside: "VirtualNtm | None" = None) -> None:
        """It is a further client of the daemon of the one that it is `beside`."""
        self.links, self._records = (beside.links, beside.audit()) if beside else (links or {}, _Records())
        self.policy, self.rules = _default_policy(), load_rulebook()
        self.hub = beside.hub if beside else Hub(self.dial)
        self.service = Service(self.hub, self._settings, Store(Path("/nonexistent")))
        self._handlers = Handlers(self.service)

    async def dial(self, _, route, __) -> VirtualLink:
        if route.target.name not in self.links:
            raise NtmError("connect_failed", "There is no such host.")
        return self.links[route.target.name]

    async def _settings(self) -> Settings:
        return Settings(self.policy, self.rules, self._records)

    async def call(self, tool: str, /, **arguments: object) -> Reply:
        reply = await self._handlers.call(tool, arguments)
        return Reply(reply.text, reply.is_error)

    async def try_open(self, port: int, **arguments: object) -> Reply:
        return await self.call("open_session", port=port, **_LOGIN | arguments)

    async def open(self, *devices, **arguments: object) -> Terminal:
        """One session, or a group for several devices."""
        links = {f"host{len(self.links) + index}": DirectLink(device) for index, device in enumerate(devices)}
        self.links |= links
        reply = await self.try_open(23, host=",".join(links), **{"username": USER, "password": PASSWORD, **arguments})
        assert not reply.is_error, reply
        return Terminal(self, reply)

    async def successor(self) -> "VirtualNtm":
        """This client goes, and another comes."""
        await self.service.leave()
        return VirtualNtm(beside=self)

    async def resume(self, name: str, **arguments: object) -> Terminal:
        reply = await self.call("open_session", resume=name, **arguments)
        assert not reply.is_error, reply
        return Terminal(self, reply)

    def seat(self, session_id: str) -> Seat:
        return self.hub.seat(session_id)

    def watch(self, terminal: Terminal) -> "Watcher":
        return Watcher(self.seat(terminal.id))

    @contextlib.contextmanager
    def stopwatch(self) -> Iterator[SimpleNamespace]:
        """Gives the virtual `seconds` that its block took."""
        loop, watch = asyncio.get_running_loop(), SimpleNamespace()
        began = loop.time()
        yield watch
        watch.seconds = loop.time() - began

    def audit(self) -> list[dict]:
        return self._records


class Watcher:
    def __init__(self, seat: Seat) -> None:
        self.seat, self.updates = seat, []
        self._task = asyncio.create_task(self._follow())

    async def _follow(self) -> None:
        async for update in self.seat.updates():
            self.updates.append(update)


def in_virtual_time(test):
    """Runs an async test on a virtual loop, and gives it a VirtualNtm as its first argument."""

    @functools.wraps(test)
    def run(**fixtures):
        async def main():
            await test(VirtualNtm(), **fixtures)

        virtual_time.run(main())

    signature = inspect.signature(test)
    run.__signature__ = signature.replace(parameters=list(signature.parameters.values())[1:])
    del run.__wrapped__  # or pytest would take it for a coroutine
    return run
