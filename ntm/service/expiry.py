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
        self._is_lingering = False
        self._begin()

    def linger(self) -> None:
        """The client has gone. What the device closes meanwhile is kept for as long as a live session would be."""
        self.cancel()
        self._is_lingering, self._idle_s = True, min(self._idle_s, self._session.policy.runtime.linger)
        self._begin()

    def cancel(self) -> None:
        self._timer.cancel()

    def _begin(self) -> None:
        self._busy_at = self._session.now()
        self._arm(min(self._ends_at, self._busy_at + self._idle_s))

    def _arm(self, when: float) -> None:
        self._timer = asyncio.get_running_loop().call_at(when, self._check)

    def _check(self) -> None:
        session, now = self._session, self._session.now()
        self._busy_at = max(self._busy_at, session.turns.used_at)
        if session.is_live or self._is_lingering:
            self._check_idle(now)
        elif now >= self._busy_at + _KEEP_CLOSED_S:
            self._forget(session)
        else:
            self._arm(self._busy_at + _KEEP_CLOSED_S)

    def _check_idle(self, now: float) -> None:
        session = self._session
        is_at_work = session.status.state is State.RUNNING and session.dialogue.phase is not Phase.READY
        if session.turns.is_in_use or is_at_work:
            self._busy_at = now
        else:
            self._busy_at = max(self._busy_at, session.dialogue.replied_at)  # a command ran on until then
        if now < (due := min(self._ends_at, self._busy_at + self._allowed_idle_s())):
            self._arm(min(due, now + self._idle_s))
            return
        session.close(self._reason(now))
        if self._is_lingering:
            self._forget(session)
        else:
            self._arm(now + _KEEP_CLOSED_S)

    def _allowed_idle_s(self) -> float:
        """Lingering must not cut short a command that may only be silent, such as the writing of an image."""
        session = self._session
        may_be_at_work = session.status.state is State.QUIET and session.dialogue.knows_a_prompt
        return session.policy.runtime.session_idle_timeout if may_be_at_work else self._idle_s

    def _reason(self, now: float) -> str:
        if now >= self._ends_at:
            return "max_lifetime"
        return "linger" if self._is_lingering else "idle_timeout"
