"""All the sessions and groups of one client. They stay here when it has gone, until they close or are resumed."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from ntm.arguments import split_list
from ntm.connect.route import Route
from ntm.credentials.held import HeldSecrets
from ntm.dialects.commands import CommandClass
from ntm.errors import NtmError
from ntm.masking.vault import Vault
from ntm.pacing import paced
from ntm.policy.settings import Policy
from ntm.service.commons import Commons
from ntm.service.expiry import Expiry
from ntm.sessions.approval import Approval
from ntm.sessions.output.excerpt import has_unread
from ntm.sessions.record import Record
from ntm.sessions.session import Life, Session

_KEPT_CLOSED = 256
Closer = Literal["model", "operator"]


@dataclass
class _Tenure:
    """Of one id, through all its reopenings."""

    expiry: Expiry
    reopening: asyncio.Timeout | None = None
    reopening_was_cut: bool = False
    closed_by: Closer | None = None  # between two tries it has closed already, for another reason


class Registry:
    def __init__(self, commons: Commons) -> None:
        self.commons = commons
        self.vault, self.held_secrets = Vault(commons.secret_numbers), HeldSecrets()
        self.sessions: dict[str, Session] = {}
        self.groups: dict[str, list[str]] = {}
        self.is_detached = False  # its client has gone
        self._tenures: dict[str, _Tenure] = {}

    def live(self) -> list[Session]:
        return [session for session in self.sessions.values() if session.is_live]

    def check_room(self, count: int, policy: Policy) -> None:
        limit = policy.runtime.max_open_sessions
        if len(self.sessions) + count > limit and (live := len(self.live())) + count > limit:
            raise NtmError(
                "limit_exceeded",
                f"{live} sessions are open and {count} more would pass max_open_sessions "
                f"({limit}). Close some, or open fewer.",
            )

    async def start(self, route: Route, approval: Approval, earlier: Session | None = None) -> Session:
        await self.commons.dialling.acquire()
        starting = asyncio.create_task(self._start(route, approval, earlier))
        starting.add_done_callback(lambda _: self.commons.dialling.release())
        try:
            return await asyncio.shield(starting)
        except asyncio.CancelledError:  # a program that is being started cannot be called back
            starting.add_done_callback(partial(self._abandon, is_reopening=bool(earlier)))
            raise

    async def _start(self, route: Route, approval: Approval, earlier: Session | None) -> Session:
        self.check_room(1, approval.policy)
        self._forget_oldest_closed()
        session_id = earlier.id if earlier else self.commons.new_id(route.target.name)
        record = Record(session_id, route, approval)
        try:
            link = await self.commons.dial(session_id, route, approval)
        except NtmError as error:
            record.close(error.code, "ntm")
            raise
        session = self.sessions[session_id] = Session(
            session_id, route, approval, record, link, asyncio.get_running_loop(), earlier
        )
        if tenure := self._tenures.get(session_id):
            tenure.expiry.cancel()
            tenure.expiry = Expiry(session, self.forget)
        else:
            self._tenures[session_id] = _Tenure(Expiry(session, self.forget))
        for listener in self.commons.on_start:
            listener(session)
        return session

    def _abandon(self, starting: asyncio.Task[Session], *, is_reopening: bool) -> None:
        if starting.cancelled() or starting.exception():
            return
        session = starting.result()
        session.close("cancelled")
        if not is_reopening:
            self.forget(session)  # nobody has learned its id
        elif self.is_detached:
            self._tenures[session.id].expiry.linger()

    def _forget_oldest_closed(self) -> None:
        closed = [session for session in self.sessions.values() if session.life is Life.CLOSED]
        closed = [session for session in closed if not self._tenures[session.id].reopening]
        for session in sorted(closed, key=lambda session: session.turns.used_at)[:-_KEPT_CLOSED]:
            self.forget(session)

    async def detach(self) -> list[asyncio.Task[None]]:
        """Returns the closing of the sessions that are not to linger."""
        closing = []
        async for session in paced(list(self.sessions.values())):
            if session.policy.runtime.linger and self._is_worth_keeping(session):
                session.record.add_if_possible("detach", "ok", "ntm")
                self._tenures[session.id].expiry.linger()
            else:
                closing.append(session.close("server_exit"))
                self.forget(session)
        self.is_detached = True
        return closing

    def _is_worth_keeping(self, session: Session) -> bool:
        """A closed one is, for last words that nobody has read, or to be reopened after a reload."""
        tenure = self._tenures.get(session.id)
        if not tenure or tenure.closed_by:
            return False
        if session.is_live or tenure.reopening_was_cut:
            return True
        was_reloaded = session.intent.command_class is CommandClass.DESTRUCTIVE
        return session.close_reason == "connection_ended" and (was_reloaded or has_unread(session))

    def take_over(self, session: Session, earlier: "Registry", approval: Approval) -> None:
        """If it is this client's already, it only gets the new terms."""
        if earlier is self:
            session.pass_to(approval)
            return
        self.check_room(1, approval.policy)
        session.pass_to(approval)
        self.held_secrets.take_over(earlier.held_secrets, session)
        self.sessions[session.id], self._tenures[session.id] = session, _Tenure(Expiry(session, self.forget))
        earlier._remove(session)

    @contextlib.asynccontextmanager
    async def reopening(self, session_id: str, ends_at: float) -> AsyncIterator[None]:
        """Raises TimeoutError at that time, or once somebody closes the session."""
        tenure = self._tenures[self.find(session_id).id]
        if tenure.reopening:
            raise NtmError("session_busy", "Another call is reopening it. Wait for that one.")
        if tenure.closed_by == "operator":
            raise TimeoutError
        tenure.closed_by, tenure.reopening_was_cut = None, False
        try:
            async with asyncio.timeout_at(ends_at) as tenure.reopening:
                yield
        except asyncio.CancelledError:
            tenure.reopening_was_cut = True
            raise
        finally:
            tenure.reopening = None

    def was_ended_by_operator(self, session_id: str) -> bool:
        return session_id in self._tenures and self._tenures[session_id].closed_by == "operator"

    def within_reach(self) -> list[Session]:
        """Those that have a login or may get one again unseen, which the operator must be able to find and end."""
        if self.is_detached:
            return list(self.sessions.values())
        return [session for session in self.sessions.values() if session.is_live or self._tenures[session.id].reopening]

    def close(self, session: Session, actor: Closer) -> asyncio.Task[None]:
        tenure = self._tenures[session.id]
        if tenure.closed_by != "operator":
            tenure.closed_by = actor
        if tenure.reopening and not tenure.reopening.expired():
            tenure.reopening.reschedule(session.now())
        closing = session.close(f"closed_by_{actor}", actor)
        if self.is_detached:
            self.forget(session)  # it is not to be resumed and reopened
        return closing

    def forget(self, session: Session) -> None:
        if self.sessions.get(session.id) is session:
            self.commons.closing.add(closing := session.close("server_exit"))
            closing.add_done_callback(self.commons.closing.discard)
            closing.add_done_callback(lambda _: session.scrollback.close())
            self._remove(session)

    def _remove(self, session: Session) -> None:
        del self.sessions[session.id]
        self._tenures.pop(session.id).expiry.cancel()
        # From the end, since members mostly go in order.
        self.groups = {name: ids for name, ids in self.groups.items() if any(map(self.sessions.get, reversed(ids)))}
        self.commons.on_forgotten()

    def add_group(self, ids: list[str]) -> str:
        name = self.commons.new_id("group")
        self.groups[name] = ids
        return name

    def members(self, listed: str) -> list[str]:
        """The session ids behind a list of ids and groups."""
        ids = list(dict.fromkeys(id for name in split_list(listed) for id in self.groups.get(name, [name])))
        if not ids or len(ids) > len(self.sessions) + _KEPT_CLOSED + sum(map(len, self.groups.values())):
            raise NtmError("invalid_argument", "session_id: give ids from open_session. session_status lists them.")
        return ids

    def find(self, session_id: str) -> Session:
        if session := self.sessions.get(session_id):
            return session
        known = ", ".join(session.id for session in self.live()[:10]) or "none"
        raise NtmError(
            "unknown_session",
            f"No such session. Open ones: {known}. One that session_status lists as detached needs "
            "open_session(resume=ID) first.",
        )
