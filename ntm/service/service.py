"""What the tools do, for one client."""

import asyncio
import contextlib
import functools
from collections.abc import Awaitable, Callable

from ntm.connect import serial_ports
from ntm.connect.host_lists import hosts_in
from ntm.connect.request import OpenRequest
from ntm.credentials.entries import canonical_entry
from ntm.credentials.secret import Secret
from ntm.errors import NtmError
from ntm.masking import redaction
from ntm.masking.vault import REDACTED
from ntm.saved.store import Store
from ntm.service import describing
from ntm.service.fleet import Members
from ntm.service.hub import Hub
from ntm.service.jobs import Job, run_job
from ntm.service.keeping import Keeper
from ntm.service.opening import open_sessions
from ntm.service.reopening import Reopening
from ntm.service.reporting import View, result_of
from ntm.service.results import Block, Prospect, Result, Summary
from ntm.service.resuming import Resuming
from ntm.sessions.approval import Settings
from ntm.sessions.input import guard
from ntm.sessions.input.secret_writing import write_secret
from ntm.sessions.input.turns import Ticket
from ntm.sessions.outcome import Outcome
from ntm.sessions.output.excerpt import Excerpt
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.output.reading import read
from ntm.sessions.session import Session

_MAX_NAMED = 5


class Service:
    def __init__(self, hub: Hub, load_settings: Callable[[], Awaitable[Settings]], saved: Store) -> None:
        self._hub, self._registry, self._load_settings = hub, hub.join(), load_settings
        self._keeper = Keeper(saved)

    async def leave(self) -> None:
        await self._hub.leave(self._registry)

    async def warm_up(self) -> None:
        with contextlib.suppress(NtmError):
            await self._load_settings()

    def redacted(self, text: str) -> str:
        return redaction.redact(text, self._registry.vault.distinctive)

    async def open(self, request: OpenRequest) -> Result:
        settings = await self._load_settings()
        if request.resume:
            return await result_of(*await Resuming(self._hub, self._registry, request, settings).resume())
        outcomes = await open_sessions(self._registry, request, settings, "model")
        if len(outcomes) == 1 and (session := outcomes[0].session):
            outcomes[0].keys["detached"] = self._detached_at(session.device)  # it holds one of the device's lines
        return await self._opened(outcomes)

    async def open_for_operator(self, request: OpenRequest) -> str:
        """Returns the id. Its output stays unread, for the model that resumes it."""
        if len(hosts_in(request.host)) != 1:
            raise NtmError("invalid_argument", "Give one host.")
        (outcome,) = await open_sessions(self._registry, request, await self._load_settings(), "operator")
        if outcome.error:
            raise outcome.error
        assert outcome.session
        return outcome.session.id

    def summary(self, session_id: str) -> Summary:
        return describing.summary_of(self._registry.find(session_id))

    def prospect(self, session_id: str) -> Prospect:
        if not (session := self._registry.sessions.get(session_id)):
            return Prospect(0, "")
        linger_s = session.policy.runtime.linger if session.is_live else 0
        return Prospect(linger_s, self.redacted(session.failure.message) if session.failure else "")

    async def reopen(self, listed: str, hosts: str | None, timeout: float | None) -> Result:
        members = Members(self._registry, listed)
        reopening = Reopening(self._registry, await self._load_settings(), timeout)
        try:
            if hosts:
                session = self._registry.find(self._registry.members(listed)[0])
                return await self._opened(await reopening.open_others(session, hosts))
            return await result_of(await members.each(lambda session, _: reopening.reopen(session)), members.group)
        finally:
            reopening.end()

    async def write(self, listed: str, job: Job) -> Result:
        members = Members(self._registry, listed)
        outcomes, view = await run_job(members, job, self._keeper)
        return await result_of(outcomes, members.group, view)

    async def write_secret(self, listed: str, entry: str, *, inline: bool, timeout: float | None) -> Result:
        entry = canonical_entry(entry)
        members = Members(self._registry, listed)
        held, is_for_fleet = self._registry.held_secrets, bool(members.group)
        lookup = functools.cache(lambda: asyncio.ensure_future(held.look_up(entry)))  # one for a whole group

        async def action(session: Session, ticket: Ticket) -> Outcome:
            async def look_up() -> Secret:
                return held.hold(entry, await lookup(), session)

            return await write_secret(
                session, ticket, entry, look_up, inline=inline, is_for_fleet=is_for_fleet, timeout=timeout
            )

        outcomes = await members.one_first(
            lambda session: inline and guard.is_change(session, [REDACTED]), action, action
        )
        return await result_of(outcomes, members.group)

    async def read(
        self, listed: str, timeout: float | None, wait_for: Pattern | None, pager: bool, view: View
    ) -> Result:
        members = Members(self._registry, listed)
        outcomes = await members.each(lambda session, _: read(session, timeout, wait_for, pager=pager))
        return await result_of(outcomes, members.group, view)

    async def output(self, listed: str, offset: int, limit: int, grep: Pattern | None, context: int) -> Result:
        return await self._look(listed, lambda session: describing.lines_of(session, offset, limit, grep, context))

    async def status(self, listed: str) -> Result:
        async def details_of(session: Session) -> Excerpt:
            return describing.details_of(session)

        return await self._look(listed, details_of)

    async def overview(self) -> Result:
        detached = self._hub.detached()
        counts = {
            "sessions": len(self._registry.live()),
            "detached": sum(len(one.sessions) for one in detached) or None,
        }
        rows = await describing.overview_of(self._registry) + await describing.overview_of_detached(detached)
        try:
            ports = await asyncio.to_thread(serial_ports.list_ports, (await self._load_settings()).policy)
            rows += [f"serial port {port}" for port in ports]
        except NtmError as error:
            rows.append(error.message)
        return Result([Block(keys=dict(counts), excerpt=Excerpt.of_rows(rows))])

    async def close(self, listed: str) -> Result:
        async def close(session: Session, _: Ticket) -> Outcome:
            await asyncio.shield(self._registry.close(session, "model"))
            return Outcome(is_done=True).stands_at(session, session.status)

        members = Members(self._registry, listed)
        return await result_of(await members.each(close), members.group)

    def _detached_at(self, device: str) -> str | None:
        sessions = (session for registry in self._hub.detached() for session in registry.live())
        return ",".join([session.id for session in sessions if session.device == device][:_MAX_NAMED]) or None

    async def _opened(self, outcomes: list[Outcome]) -> Result:
        ids = [outcome.session.id for outcome in outcomes if outcome.session]
        if len(outcomes) == 1:
            return await result_of(outcomes, None)
        return await result_of(outcomes, self._registry.add_group(ids) if ids else "none")

    async def _look(self, listed: str, excerpt_of: Callable[[Session], Awaitable[Excerpt]]) -> Result:
        async def look(session: Session, _: Ticket) -> Outcome:
            return Outcome(session, session.status, excerpt=await excerpt_of(session), is_done=True)

        members = Members(self._registry, listed)
        return await result_of(await members.each(look), members.group)
