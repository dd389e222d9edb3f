"""The lines of many sessions as they come, for one window. It reads at its own pace, so it slows nothing."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from ntm.dialogue.state import ASKING
from ntm.sessions.session import Life, Session

_RECENT_LINES = 10
_MAX_LAG_LINES = 20_000


class News(NamedTuple):
    id: str
    lines: str = ""
    note: str = ""  # ntm's own words


Tell = Callable[[News], Awaitable[None]]


class Feed:
    def __init__(
        self, sessions: list[Session], only: set[str] | None, on_start: list[Callable[[Session], None]]
    ) -> None:
        """Sessions that start later join in: all of them, or those with one of the `only` ids."""
        self._only, self._on_start = only, on_start
        self._joining: asyncio.Queue[tuple[Session, int]] = asyncio.Queue()
        for session in sessions:
            self._add(session, max(session.scrollback.first, session.scrollback.next - _RECENT_LINES))

    async def run(self, tell: Tell) -> None:
        self._on_start.append(self._join)
        try:
            async with asyncio.TaskGroup() as tasks:
                while True:
                    tasks.create_task(_follow(*await self._joining.get(), tell))
        finally:
            self._on_start.remove(self._join)

    def _join(self, session: Session) -> None:
        if self._only is None or session.id in self._only:
            self._add(session, session.first_line)

    def _add(self, session: Session, position: int) -> None:
        session.record.add_if_possible("attach", "ok", "operator")
        self._joining.put_nowait((session, position))


async def _follow(session: Session, position: int, tell: Tell) -> None:
    scrollback, question = session.scrollback, ""
    await tell(News(session.id, note=str(session.route)))
    while True:
        if position < (start := max(scrollback.first, scrollback.next - _MAX_LAG_LINES)):
            missed, position = f"this watcher fell behind, and missed lines {position}-{start - 1}", start
            await tell(News(session.id, note=missed))
        elif position < scrollback.next:
            _, lines = next(scrollback.pieces(position, scrollback.next))
            position, question = position + lines.count("\n"), ""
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
