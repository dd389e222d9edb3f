"""How long a call may wait, and how long a session may live."""

import asyncio
from collections.abc import Callable

from ntm.dialogue.state import State
from ntm.errors import NtmError
from ntm.policy.settings import Policy
from ntm.sessions.session import Session

_KEEP_CLOSED_S = 3600


def bounded_timeout(given: float | None, policy: Policy) -> float:
    limit = max(policy.runtime.max_read_timeout, policy.runtime.io_timeout)
    if given is not None and given > limit:
        raise NtmError(
            "limit_exceeded",
            f"timeout is in seconds, and at most {limit:g}. To wait longer, follow with terminal_read.",
        )
    return policy.runtime.io_timeout if given is None else given


class Expiry:
    """One timer that closes a session when it is idle or old, and then has it forgotten."""

    def __init__(self, session: Session, forget: Callable[[Session], None]) -> None:
        self._session, self._forget = session, forget
        runtime = session.terms.policy.runtime
        self._idle_s, self._ends_at = runtime.session_idle_timeout, session.opened_at + runtime.session_max_lifetime
        self._arm(min(self._ends_at, session.used_at + self._idle_s))

    def cancel(self) -> None:
        self._timer.cancel()

    def _arm(self, when: float) -> None:
        self._timer = asyncio.get_running_loop().call_at(when, self._check)

    def _check(self) -> None:
        session, now = self._session, self._session.now()
        if session.is_closed:
            if now >= session.used_at + _KEEP_CLOSED_S:
                self._forget(session)
            else:
                self._arm(session.used_at + _KEEP_CLOSED_S)
            return
        if not session.terminal.exchange.finished:
            session.used_at = max(session.used_at, session.terminal.active_at)  # a command ran on until then
        if session.calls or session.operator_has_keyboard or session.state() is State.RUNNING:
            session.used_at = now
        if now >= self._ends_at or now >= session.used_at + self._idle_s:
            session.close("max_lifetime" if now >= self._ends_at else "idle_timeout")
            self._arm(now + _KEEP_CLOSED_S)
        else:
            self._arm(min(self._ends_at, session.used_at + self._idle_s))
