"""All clients of one daemon and the sessions that have outlived theirs. The operator's commands reach them all."""

import asyncio
import itertools
from collections.abc import Callable

from ntm.errors import NtmError
from ntm.service import describing
from ntm.service.commons import Commons
from ntm.service.feed import Feed
from ntm.service.registry import Registry
from ntm.service.results import Summary
from ntm.service.seat import Seat
from ntm.sessions.session import Dial


class Hub:
    def __init__(self, dial: Dial, on_empty: Callable[[], None] = lambda: None) -> None:
        self._commons, self._on_empty = Commons(dial, self._is_taken, self._drop_deserted), on_empty
        self._registries: list[Registry] = []

    @property
    def is_empty(self) -> bool:
        return not self._registries

    def join(self) -> Registry:
        self._registries.append(registry := Registry(self._commons))
        return registry

    async def leave(self, registry: Registry) -> None:
        """The client's calls must have ended."""
        closing = await registry.detach()
        self._drop_deserted()
        await asyncio.shield(asyncio.gather(*closing, return_exceptions=True))

    def detached(self) -> list[Registry]:
        return [registry for registry in self._registries if registry.is_detached]

    async def summaries(self) -> list[Summary]:
        return [summary for registry in list(self._registries) for summary in await describing.summaries_of(registry)]

    def seat(self, session_id: str) -> Seat:
        return Seat(self._holder_of(session_id).find(session_id))

    def feed(self, group: str | None) -> Feed:
        """Of a group, or of every session."""
        if group is None:
            sessions = [session for registry in self._registries for session in registry.within_reach()]
        else:
            ids = {member for registry in self._registries for member in registry.groups.get(group, ())}
            sessions = [
                session for registry in self._registries for session in registry.sessions.values() if session.id in ids
            ]
        return Feed(sessions, self._commons.on_start, is_group=group is not None)

    async def close(self, session_id: str) -> None:
        registry = self._holder_of(session_id)
        await asyncio.shield(registry.close(registry.find(session_id), "operator"))

    async def close_all(self) -> None:
        for registry in list(self._registries):
            for session in list(registry.sessions.values()):
                registry.forget(session)
        await asyncio.gather(*self._commons.closing, return_exceptions=True)

    def _holder_of(self, session_id: str) -> Registry:
        for registry in self._registries:
            if session_id in registry.sessions:
                return registry
        raise NtmError("unknown_session", "The session has just closed.")

    def _is_taken(self, name: str) -> bool:
        return any(name in registry.sessions or name in registry.groups for registry in self._registries)

    def _drop_deserted(self) -> None:
        self._registries = [registry for registry in self._registries if registry.sessions or not registry.is_detached]
        if self.is_empty:
            self._commons.secret_numbers = itertools.count(1)  # no session is left that has shown one
            self._on_empty()
