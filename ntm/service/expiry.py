"""Closes a session when it is idle or old, and later has it forgotten."""

import asyncio
from collections.abc import Callable

from ntm.dialogue.phases import Phase
from ntm.dialogue.state import State
from ntm.sessions.session import Session

_KEEP_CLOSED_S = 3600


class Expiry:
    def __init__(self, session: Session, forget: Callable[[Session], None]) -> None:
        self._session, self._forget = session, forget
        runtime = session.policy.runtime
        self._idle_s, self._ends_at = runtime.session_idle_timeout, session.opened_at + runtime.session_max_lifetime
        self._busy_at = session.opened_at
        self._arm(min(self._ends_at, self._busy_at + self._idle_s))

    def cancel(self) -> None:
        self._timer.cancel()

    def _arm(self, when: float) -> None:
        self._timer = asyncio.get_running_loop().call_at(when, self._check)

    def _check(self) -> None:
        session, now = self._session, self._session.now()
        self._busy_at = max(self._busy_at, session.turns.used_at)
        if session.is_live:
            self._check_live(now)
        elif now >= self._busy_at + _KEEP_CLOSED_S:
            self._forget(session)
        else:
            self._arm(self._busy_at + _KEEP_CLOSED_S)

    def _check_live(self, now: float) -> None:
        session = self._session
        if session.turns.is_in_use or (
            session.status.state is State.RUNNING and session.dialogue.phase is not Phase.READY
        ):
            self._busy_at = now
        else:
            self._busy_at = max(self._busy_at, session.dialogue.replied_at)  # a command ran on until then
        if now >= self._ends_at or now >= self._busy_at + self._idle_s:
            session.close("max_lifetime" if now >= self._ends_at else "idle_timeout")
            self._arm(now + _KEEP_CLOSED_S)
        else:
            self._arm(min(self._ends_at, self._busy_at + self._idle_s))
