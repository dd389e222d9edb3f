"""The lines of many sessions as they come, for one window. It reads at its own pace, so it slows nothing."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from ntm.dialogue.state import ASKING
from ntm.service.backlogs import LineBacklog
from ntm.sessions.session import Life, Session

_RECENT_LINES = 10
_MAY_COME_BACK = ("connection_ended", "connect_failed", "cancelled")


class News(NamedTuple):
    id: str
    lines: str = ""
    note: str = ""  # ntm's own words


Tell = Callable[[News], Awaitable[None]]


class Feed:
    def __init__(self, sessions: list[Session], on_start: list[Callable[[Session], None]], *, is_group: bool) -> None:
        """Sessions that start later join in: all of them, or for a group, its members when they are reopened."""
        self._only, self._on_start = {session.id for session in sessions} if is_group else None, on_start
        self._joining: asyncio.Queue[tuple[Session, int] | None] = asyncio.Queue()
        self._followers: dict[str, asyncio.Task[None]] = {}
        for session in sessions:
            self._joining.put_nowait((session, max(session.scrollback.first, session.scrollback.next - _RECENT_LINES)))

    async def run(self, tell: Tell) -> None:
        """For a group, it ends once no member is likely to be reopened."""
        self._on_start.append(self._join)
        try:
            async with asyncio.TaskGroup() as tasks:
                while joining := await self._joining.get():
                    session, position = joining
                    session.record.add_if_possible("attach", "ok", "operator")
                    earlier = self._followers.get(session.id)
                    self._followers[session.id] = tasks.create_task(
                        self._follow_after(earlier, session, position, tell)
                    )
                    await asyncio.sleep(0)
        finally:
            self._on_start.remove(self._join)

    def _join(self, session: Session) -> None:
        if self._only is None or session.id in self._only:
            self._joining.put_nowait((session, session.first_line))

    async def _follow_after(
        self, earlier: asyncio.Task[None] | None, session: Session, position: int, tell: Tell
    ) -> None:
        if earlier:
            await earlier  # the login before a reopening
        await _follow(session, position, tell)
        if self._followers[session.id] is asyncio.current_task():
            del self._followers[session.id]
        if self._only and session.close_reason not in _MAY_COME_BACK:
            self._only.discard(session.id)
            if not self._only:
                self._joining.put_nowait(None)


async def _follow(session: Session, position: int, tell: Tell) -> None:
    backlog, question = LineBacklog(session, position), ""
    await tell(News(session.id, note=str(session.route)))
    while True:
        if not backlog.is_empty:
            lines, _, missed, _ = backlog.take()
            question = ""
            if missed:
                await tell(
                    News(session.id, note=f"this watcher fell behind, and missed lines {missed[0]}-{missed[-1]}")
                )
            await tell(News(session.id, lines))
            await asyncio.sleep(0)  # a flood must leave the others their turn
        elif session.life is Life.CLOSED:
            await tell(News(session.id, note=f"closed: {session.close_reason}"))
            return
        elif session.status.state in ASKING and question != session.stream.tail:
            question = session.stream.tail  # its line is finished only by the answer
            await tell(News(session.id, note=f"waits at: {question.strip()}"))
        else:
            await session.changed()
