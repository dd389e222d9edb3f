"""The one wait loop: until a reply ends, a pattern matches or the time runs out."""

from collections.abc import Callable
from math import inf

from ntm.dialogue.judge import UNKNOWN_S
from ntm.dialogue.state import State
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.session import Session

_MATCH_S = 0.05  # `wait_for` runs on the loop, so one look at new output must be brief
_SILENT_LOGIN_CHECK_S = 0.25
_CONTEXT = 2000  # of earlier output, for a pattern that spans lines


class Watch:
    """Looks for `wait_for` in the masked output, and never in the echo."""

    def __init__(self, session: Session, pattern: Pattern, start: int, shown: str = "") -> None:
        self._session, self._pattern, self._next = session, pattern, start
        self._earlier = ""
        self._start, self._shown = start, shown  # the part of that line which a reply has returned

    def has_matched(self) -> bool:
        terminal, scrollback = self._session.terminal, self._session.scrollback
        exchange = terminal.exchange
        echo_is_due = exchange.awaits_echo and exchange.text and not (exchange.new_lines and not exchange.echoed)
        if echo_is_due and terminal.judge.device_echoes is not False:
            return False
        if terminal.echo_line >= self._next:
            self._next, self._earlier = terminal.echo_line + 1, ""
        for first, text in scrollback.pieces(self._next, scrollback.next):
            text = text.removeprefix(self._shown) if first == self._start else text
            if self._pattern.find(self._earlier + text, _MATCH_S) >= 0:
                return True
            self._earlier = (self._earlier + text)[-_CONTEXT:]
            if len(self._earlier) == _CONTEXT:
                self._earlier = self._earlier.partition("\n")[2]
        self._next = scrollback.next
        tail = terminal.tail.removeprefix(self._shown) if self._next == self._start else terminal.tail
        if not tail.strip() or (exchange.shows_input(terminal.tail) and not exchange.echoed):
            return False
        return self._pattern.find(self._earlier + tail, _MATCH_S) >= 0


async def wait(
    session: Session,
    timeout: float,
    *,
    watch: Watch | None = None,
    pager: bool = True,
    ends_at: Callable[[State], bool] = lambda _: True,
) -> State:
    deadline = session.now() + timeout
    while True:
        session.link.check_connected()
        state, now = session.state(), session.now()
        if watch and watch.has_matched() and state is not State.CLOSED:
            return State.MATCHED
        if state is State.CLOSED or now >= deadline:
            return state
        if state is State.PAGER and pager and not session.operator_has_keyboard:
            session.turn_page()
            continue
        if state is not State.RUNNING and ends_at(state) and not (watch and state is State.QUIET):
            return state
        settles_at = session.terminal.active_at + session.verdict().silence_s if state is State.RUNNING else inf
        if not session.link.is_connected:
            settles_at = now + _SILENT_LOGIN_CHECK_S  # ssh gives no sign when a silent device lets it in
        await session.changed(max(0, min(settles_at, deadline) - now))


async def settle(session: Session, longest: float = UNKNOWN_S + 0.5) -> State:
    """The present state, after any short silence that it still needs. Sends nothing."""
    deadline = session.now() + longest
    while (state := session.state()) is State.RUNNING:
        settles_at = session.terminal.active_at + session.verdict().silence_s
        if settles_at > deadline or session.now() >= deadline:
            break
        await session.changed(max(0, settles_at - session.now()))
    return state
