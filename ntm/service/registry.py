"""All the sessions and groups of one server."""

import asyncio
import contextlib
import re
import secrets
from collections.abc import AsyncIterator
from typing import Literal
from weakref import WeakValueDictionary

from ntm.arguments import split_list
from ntm.connect.route import Route
from ntm.credentials.held import HeldSecrets
from ntm.errors import NtmError
from ntm.masking.vault import Vault
from ntm.policy.settings import Policy
from ntm.service.expiry import Expiry
from ntm.sessions.approval import Approval
from ntm.sessions.record import Record
from ntm.sessions.session import Dial, Life, Session

MAX_LOGINS = 32
MAX_LOGINS_BY_ONE_WAY = 8  # sshd starts to drop connections when 10 have not logged in yet
_KEPT_CLOSED = 256
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


class Registry:
    def __init__(self, dial: Dial) -> None:
        self._dial = dial
        self.vault, self.held_secrets = Vault(), HeldSecrets()
        self.sessions: dict[str, Session] = {}
        self.groups: dict[str, list[str]] = {}
        self.planning = asyncio.Semaphore(8)  # each plan may run `ssh -G`
        self._logins = asyncio.Semaphore(MAX_LOGINS)
        self._logins_by_way: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._expiries: dict[str, Expiry] = {}
        self._reopening: dict[str, asyncio.Timeout] = {}
        self.ended_by_operator: set[str] = set()
        self._closing: set[asyncio.Task[None]] = set()

    def live(self) -> list[Session]:
        return [session for session in self.sessions.values() if session.is_live]

    def check_room(self, count: int, policy: Policy) -> None:
        if (live := len(self.live())) + count > policy.runtime.max_open_sessions:
            raise NtmError(
                "limit_exceeded",
                f"{live} sessions are open and {count} more would pass max_open_sessions "
                f"({policy.runtime.max_open_sessions}). Close some, or open fewer.",
            )

    @contextlib.asynccontextmanager
    async def login_slot(self, route: Route) -> AsyncIterator[None]:
        way = next(hop for hop in route.hops if hop.role != "proxy").address
        by_way = self._logins_by_way.setdefault(way, asyncio.Semaphore(MAX_LOGINS_BY_ONE_WAY))
        async with by_way, self._logins:
            yield

    def start(self, route: Route, approval: Approval, earlier: Session | None = None) -> Session:
        self.check_room(1, approval.policy)
        closed = [session for session in self.sessions.values() if session.life is Life.CLOSED]
        closed = [session for session in closed if session.id not in self._reopening]
        for session in sorted(closed, key=lambda session: session.turns.used_at)[:-_KEPT_CLOSED]:
            self.forget(session)
        session_id = earlier.id if earlier else self._new_id(route.target.name)
        record = Record(session_id, route, approval)
        try:
            link = self._dial(session_id, route, approval)
        except NtmError as error:
            record.close(error.code, "ntm")
            raise
        session = self.sessions[session_id] = Session(
            session_id, route, approval, record, link, asyncio.get_running_loop(), earlier
        )
        if earlier:
            self._expiries[session_id].cancel()
        self._expiries[session_id] = Expiry(session, self.forget)
        return session

    @contextlib.asynccontextmanager
    async def reopening(self, session_id: str, ends_at: float) -> AsyncIterator[None]:
        """Raises TimeoutError at that time, or once somebody closes the session."""
        if session_id in self._reopening:
            raise NtmError("session_busy", "Another call is reopening it. Wait for that one.")
        try:
            async with asyncio.timeout_at(ends_at) as self._reopening[session_id]:
                yield
        finally:
            del self._reopening[session_id]

    def live_or_reopening(self) -> list[Session]:
        return [session for session in self.sessions.values() if session.is_live or session.id in self._reopening]

    def close(self, session: Session, actor: Literal["model", "operator"]) -> asyncio.Task[None]:
        if actor == "operator":
            self.ended_by_operator.add(session.id)  # between two tries it has closed already, for another reason
        if (limit := self._reopening.get(session.id)) and not limit.expired():
            limit.reschedule(session.now())
        return session.close(f"closed_by_{actor}", actor)

    def forget(self, session: Session) -> None:
        if self.sessions.pop(session.id, None):
            self._expiries.pop(session.id).cancel()
            self.ended_by_operator.discard(session.id)
            self.groups = {name: ids for name, ids in self.groups.items() if any(id in self.sessions for id in ids)}
            self._closing.add(closing := session.close("server_exit"))
            closing.add_done_callback(self._closing.discard)
            closing.add_done_callback(lambda _: session.scrollback.close())

    def add_group(self, ids: list[str]) -> str:
        name = self._new_id("group")
        self.groups[name] = ids
        return name

    def members(self, listed: str) -> list[str]:
        """The session ids behind a list of ids and groups."""
        ids = list(dict.fromkeys(id for name in split_list(listed) for id in self.groups.get(name, [name])))
        if not ids or len(ids) > len(self.sessions) + _KEPT_CLOSED:
            raise NtmError("invalid_argument", "session_id: give ids from open_session. session_status lists them.")
        return ids

    def group_name(self, listed: str, count: int) -> str | None:
        """What a reply's header calls them; None for a single session."""
        names = split_list(listed)
        if len(names) == 1 and names[0] in self.groups:
            return names[0]
        return "list" if count > 1 else None

    def find(self, session_id: str) -> Session:
        if session := self.sessions.get(session_id):
            return session
        known = ", ".join(session.id for session in self.live()[:10]) or "none"
        raise NtmError("unknown_session", f"No such session. Open ones: {known}. Call session_status, or open_session.")

    async def close_all(self) -> None:
        for session in list(self.sessions.values()):
            self.forget(session)
        await asyncio.gather(*self._closing, return_exceptions=True)

    def _new_id(self, host: str) -> str:
        name = host.rpartition("/")[2]
        name = re.sub(r"[^\w.-]", "_", name if name[:1].isdigit() else name.partition(".")[0])[:24]
        while True:
            candidate = f"{name}-{''.join(secrets.choice(_ID_LETTERS) for _ in range(3))}"
            if candidate not in self.sessions and candidate not in self.groups:
                return candidate
