"""The one wait loop: until a reply ends, a pattern matches or the time runs out."""

from collections.abc import Callable

from ntm.dialogue.state import UNKNOWN_S, State, Status
from ntm.sessions.output.watch import Watch
from ntm.sessions.session import Session

_SETTLE_S = UNKNOWN_S + 0.5


async def wait(
    session: Session,
    timeout: float,
    *,
    watch: Watch | None = None,
    pager: bool = True,
    ends_at: Callable[[Status], bool] = lambda _: True,
) -> Status:
    deadline = session.now() + timeout
    while True:
        if (now := session.now()) >= deadline and timeout:
            session.link.read_waiting()  # this process may have been stopped while the reply came
        if watch and session.status.state is not State.CLOSED and await watch.has_matched():
            return Status(State.MATCHED)
        status = session.status
        if status.state is State.CLOSED or now >= deadline:
            return status
        if watch and watch.is_behind:
            continue
        if pager and status.is_certain(State.PAGER) and not session.turns.operator_has_keyboard:
            session.turn_page()
            continue
        goes_on = status.state is State.RUNNING or (watch and status.state is State.QUIET)
        if not goes_on and ends_at(status):
            return status
        await session.changed(deadline - session.now())


async def settle(session: Session, longest: float = _SETTLE_S) -> Status:
    """The present status, after any short silence that it still needs. Sends nothing."""
    deadline = session.now() + longest
    while session.status.state is State.RUNNING and session.now() < deadline and session.settles_at <= deadline:
        await session.changed(deadline - session.now())
    return session.status
