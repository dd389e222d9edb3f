"""What the tools and the operator's commands do."""

import asyncio
import contextlib
import functools
from collections.abc import Awaitable, Callable

from ntm.connect import serial_ports
from ntm.connect.request import OpenRequest
from ntm.credentials.entries import canonical_entry
from ntm.credentials.secret import Secret
from ntm.errors import NtmError
from ntm.masking import redaction
from ntm.masking.vault import REDACTED
from ntm.saved.store import Store
from ntm.service import describing
from ntm.service.fleet import Members
from ntm.service.jobs import Job, run_job
from ntm.service.keeping import Keeper
from ntm.service.opening import open_sessions
from ntm.service.registry import Registry
from ntm.service.reopening import Reopening
from ntm.service.reporting import View, blocks_of
from ntm.service.results import Block, Result, Summary
from ntm.service.seat import Seat
from ntm.sessions.approval import Settings
from ntm.sessions.input import guard
from ntm.sessions.input.secret_writing import write_secret
from ntm.sessions.input.turns import Ticket
from ntm.sessions.outcome import Outcome
from ntm.sessions.output.excerpt import Excerpt
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.output.reading import read
from ntm.sessions.session import Dial, Session

_PLAIN = View()


class Service:
    def __init__(self, load_settings: Callable[[], Settings], dial: Dial, saved: Store) -> None:
        self._load_settings, self._registry = load_settings, Registry(dial)
        self._keeper = Keeper(saved)

    def warm_up(self) -> None:
        with contextlib.suppress(NtmError):
            self._load_settings()

    def redacted(self, text: str) -> str:
        return redaction.redact(text, self._registry.vault.distinctive)

    async def open(self, request: OpenRequest) -> Result:
        return await self._opened(await open_sessions(self._registry, request, self._load_settings))

    async def reopen(self, listed: str, hosts: str | None, timeout: float | None) -> Result:
        members = Members(self._registry, listed)
        reopening = Reopening(self._registry, self._load_settings, timeout)
        try:
            if hosts:
                session = self._registry.find(self._registry.members(listed)[0])
                return await self._opened(await reopening.open_others(session, hosts))
            return await _result(await members.each(lambda session, _: reopening.reopen(session)), members.group)
        finally:
            reopening.end()

    async def write(self, listed: str, job: Job) -> Result:
        members = Members(self._registry, listed)
        outcomes, view = await run_job(members, job, self._keeper)
        return await _result(outcomes, members.group, view)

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
        return await _result(outcomes, members.group)

    async def read(
        self, listed: str, timeout: float | None, wait_for: Pattern | None, pager: bool, view: View
    ) -> Result:
        members = Members(self._registry, listed)
        outcomes = await members.each(lambda session, _: read(session, timeout, wait_for, pager=pager))
        return await _result(outcomes, members.group, view)

    async def output(self, listed: str, offset: int, limit: int, grep: Pattern | None, context: int) -> Result:
        return await self._look(listed, lambda session: describing.lines_of(session, offset, limit, grep, context))

    async def status(self, listed: str) -> Result:
        async def details_of(session: Session) -> Excerpt:
            return describing.details_of(session)

        return await self._look(listed, details_of)

    async def overview(self) -> Result:
        rows = describing.overview_of(self._registry)
        try:
            ports = await asyncio.to_thread(serial_ports.list_ports, self._load_settings().policy)
            rows += [f"serial port {port}" for port in ports]
        except NtmError as error:
            rows.append(error.message)
        return Result([Block(keys={"sessions": len(self._registry.live())}, excerpt=Excerpt.of_rows(rows))])

    async def close(self, listed: str) -> Result:
        async def close(session: Session, _: Ticket) -> Outcome:
            await asyncio.shield(self._registry.close(session, "model"))
            return Outcome(is_done=True).stands_at(session, session.status)

        members = Members(self._registry, listed)
        return await _result(await members.each(close), members.group)

    def summaries(self) -> list[Summary]:
        return [describing.summary_of(session) for session in self._registry.live_or_reopening()]

    def seat(self, session_id: str) -> Seat:
        return Seat(self._registry.find(session_id))

    async def close_for_operator(self, session_id: str) -> None:
        await asyncio.shield(self._registry.close(self._registry.find(session_id), "operator"))

    async def close_all(self) -> None:
        await self._registry.close_all()

    async def _opened(self, outcomes: list[Outcome]) -> Result:
        ids = [outcome.session.id for outcome in outcomes if outcome.session]
        if len(outcomes) == 1:
            return await _result(outcomes, None)
        return await _result(outcomes, self._registry.add_group(ids) if ids else "none")

    async def _look(self, listed: str, excerpt_of: Callable[[Session], Awaitable[Excerpt]]) -> Result:
        async def look(session: Session, _: Ticket) -> Outcome:
            return Outcome(session, session.status, excerpt=await excerpt_of(session), is_done=True)

        members = Members(self._registry, listed)
        return await _result(await members.each(look), members.group)


async def _result(outcomes: list[Outcome], group: str | None, view: View = _PLAIN) -> Result:
    return Result(await blocks_of(outcomes, view, compare=bool(group)), group)
