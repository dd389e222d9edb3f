"""terminal_read's wait, which types nothing but pager keys."""

from ntm.dialogue.state import State
from ntm.sessions.outcome import Outcome
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.session import Session
from ntm.sessions.timeouts import bounded_timeout
from ntm.sessions.waiting import Watch, wait


async def read(session: Session, timeout: float | None, wait_for: Pattern | None, *, pager: bool) -> Outcome:
    longest = bounded_timeout(timeout, session.terms.policy)
    deadline = session.now() + longest
    # A write in progress has the first claim on its own reply.
    while session.turn.locked() and session.now() < deadline:
        await session.changed(deadline - session.now())
    began_at = session.state()
    wants_news = began_at not in (State.RUNNING, State.PAGER) and (timeout is not None or wait_for is not None)

    def ends_at(state: State) -> bool:
        if session.turn.locked():
            return False
        if not wants_news:
            return True
        return session.has_unread and (wait_for is None or state in (State.QUESTION, State.SECRET))

    watch = Watch(session, wait_for, session.unread_from, session.shown_tail.rstrip()) if wait_for else None
    state = await wait(session, deadline - session.now(), watch=watch, pager=pager, ends_at=ends_at)
    return Outcome(session, state) if session.turn.locked() else Outcome(session).note(state)
