"""All the sessions and groups of one server."""

import asyncio
import contextlib
import gc
import re
import secrets
import shutil
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from weakref import WeakValueDictionary

from ntm.arguments import split_list
from ntm.audit import Audit
from ntm.connect.route import Route
from ntm.dialects.files import load_rulebook
from ntm.dialects.rulebook import Rulebook
from ntm.errors import NtmError
from ntm.masking.vault import Vault
from ntm.policy.settings import Policy, load_policy
from ntm.sessions.session import Session, Terms
from ntm.sessions.timeouts import Expiry
from ntm.yaml_file import FileError

MAX_LOGINS = 32
MAX_LOGINS_BY_ONE_WAY = 8  # sshd starts to drop connections when 10 have not logged in yet
_KEPT_CLOSED = 256
_COLLECT_EVERY = 64
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


class Registry:
    def __init__(self, config_dir: Path, scratch: Callable[[], Path]) -> None:
        self._config_dir, self._scratch = config_dir, scratch
        self.vault = Vault()
        self.sessions: dict[str, Session] = {}
        self.groups: dict[str, list[str]] = {}
        self.planning = asyncio.Semaphore(8)  # each plan may run `ssh -G`
        self._logins = asyncio.Semaphore(MAX_LOGINS)
        self._logins_by_way: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._expiries: dict[str, Expiry] = {}
        self._forgotten = 0
        self._closing: set[asyncio.Task[None]] = set()

    def load_settings(self) -> tuple[Policy, Rulebook]:
        """Read anew for each opening, so that a mended file needs no restart."""
        try:
            return load_policy(self._config_dir), load_rulebook(self._config_dir)
        except FileError as error:
            raise NtmError(
                "policy_denied", f"{error}\nNo session opens until the operator mends it (`ntm check`)."
            ) from None

    def audit(self, policy: Policy) -> Audit:
        return Audit(policy.runtime.audit_file, policy.runtime.audit_rotate_bytes)

    def live(self) -> list[Session]:
        return [session for session in self.sessions.values() if not session.closing]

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

    def start(self, route: Route, terms: Terms) -> Session:
        self.check_room(1, terms.policy)
        closed = [session for session in self.sessions.values() if session.is_closed]
        for session in sorted(closed, key=lambda session: session.used_at)[:-_KEPT_CLOSED]:
            self.forget(session)
        session_id = self._new_id(route.target.name)
        scratch = self._scratch() / session_id
        try:
            scratch.mkdir(mode=0o700)
            session = Session(session_id, route, terms, scratch)
        except (NtmError, OSError) as error:
            shutil.rmtree(scratch, ignore_errors=True)
            raise (
                error
                if isinstance(error, NtmError)
                else NtmError(
                    "limit_exceeded", f"Cannot write under {scratch.parent}: {error.strerror}. Free some space there."
                )
            ) from None
        self.sessions[session_id] = session
        self._expiries[session_id] = Expiry(session, self.forget)
        return session

    def forget(self, session: Session) -> None:
        if self.sessions.pop(session.id, None):
            self._expiries.pop(session.id).cancel()
            session.scrollback.close()
            self._forgotten += 1
            if self._forgotten % _COLLECT_EVERY == 0:
                gc.collect()  # a session's parts refer to one another, and Python would let a thousand pile up
            self.groups = {name: ids for name, ids in self.groups.items() if any(id in self.sessions for id in ids)}
            if session.closing:
                self._closing.add(session.closing)
                session.closing.add_done_callback(self._closing.discard)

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

    def find(self, session_id: str) -> Session:
        if session := self.sessions.get(session_id):
            return session
        known = ", ".join(session.id for session in self.live()[:10]) or "none"
        raise NtmError("unknown_session", f"No such session. Open ones: {known}. Call session_status, or open_session.")

    async def close_all(self) -> None:
        for session in list(self.sessions.values()):
            session.close("server_exit")
            self.forget(session)
        await asyncio.gather(*self._closing, return_exceptions=True)

    def _new_id(self, host: str) -> str:
        name = host.rpartition("/")[2]
        name = re.sub(r"[^\w.-]", "_", name if name[:1].isdigit() else name.partition(".")[0])[:24]
        while True:
            candidate = f"{name}-{''.join(secrets.choice(_ID_LETTERS) for _ in range(3))}"
            if candidate not in self.sessions and candidate not in self.groups:
                return candidate
