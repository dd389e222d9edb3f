"""terminal_read's wait, which types nothing but pager keys."""

import asyncio

from ntm.dialogue.phases import Phase
from ntm.dialogue.state import ASKING, State, Status
from ntm.sessions.outcome import Outcome
from ntm.sessions.output.excerpt import has_unread
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.output.watch import Watch
from ntm.sessions.session import Session
from ntm.sessions.waiting import wait


async def read(
    session: Session, timeout: float | None, wait_for: Pattern | None, *, pager: bool, waits_for_news: bool = True
) -> Outcome:
    turns, unread = session.turns, session.unread
    deadline = session.now() + session.approval.bounded_timeout(timeout)
    # A write in progress has the first claim on its own reply.
    while turns.is_taken and session.now() < deadline:
        await session.changed(deadline - session.now())
    is_running = session.status.state is State.RUNNING and session.dialogue.phase is not Phase.READY
    is_under_way = is_running or session.status.is_certain(State.PAGER)
    asks_to_wait = timeout is not None or wait_for is not None
    wants_news = waits_for_news and asks_to_wait and not is_under_way

    def ends_at(status: Status) -> bool:
        if turns.is_taken:
            return False
        if not wants_news:
            return True
        return has_unread(session) and (wait_for is None or status.state in ASKING)

    watch = Watch(session, wait_for, unread.start, unread.shown_tail.rstrip()) if wait_for else None
    status = await wait(session, max(0, deadline - session.now()), watch=watch, pager=pager, ends_at=ends_at)
    if status.is_certain(*ASKING):
        await asyncio.sleep(0)  # a login that goes on was woken with this call, and may take the question
        status = await wait(session, max(0, deadline - session.now()), watch=watch, pager=pager, ends_at=ends_at)
    outcome = Outcome().stands_at(session, status)
    return outcome if turns.is_taken else outcome.take_result(session, status)
