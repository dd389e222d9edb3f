"""An operator's place at one session. It reads at its own pace, so it slows nothing."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import closing
from typing import Literal, NamedTuple

from ntm.errors import NtmError
from ntm.screen.pictures import Drawing
from ntm.service.backlogs import DrawingBacklog, LineBacklog
from ntm.sessions.input.keyboard import Keyboard
from ntm.sessions.session import Session

_FRAME_S, _FRAME_CHARACTERS = 0.01, 1000  # bulk output is gathered, so that a watcher costs little


class Present(NamedTuple):
    state: str
    guessed: bool
    keyboard: Literal["you", "other", "model"]
    tail: str
    back: int  # how far the cursor is from the end of the tail
    closed: str | None


class Update(NamedTuple):
    present: Present
    lines: str = ""
    drawings: Sequence[Drawing] = ()
    missed: range = range(0)
    notice: str = ""


class Seat:
    def __init__(self, session: Session) -> None:
        session.record.add_if_possible("attach", "ok", "operator")
        self._session = session
        self._keyboard: Keyboard | None = None
        self._notices: deque[str] = deque(maxlen=8)

    def updates(self) -> AsyncGenerator[Update, None]:
        """With plain lines. It ends when the session has closed and all its lines are through."""
        return self._follow(LineBacklog)

    def drawings(self) -> AsyncGenerator[Update, None]:
        """The same with drawings."""
        return self._follow(DrawingBacklog)

    def take_keyboard(self) -> None:
        try:
            self._keyboard = self._keyboard or Keyboard(self._session, self._tell)
        except NtmError as error:
            self._tell(error.message)

    def type(self, text: str) -> None:
        if self._keyboard:
            self._keyboard.type(text)

    def resize(self, columns: int, rows: int) -> None:
        if self._keyboard:
            self._keyboard.resize(columns, rows)

    async def give_back(self) -> None:
        try:
            if self._keyboard:
                await self._keyboard.release()
        finally:
            self._keyboard = None

    def _tell(self, notice: str) -> None:
        self._notices.append(notice)
        self._session.notify()

    async def _follow(self, start: Callable[[Session], LineBacklog | DrawingBacklog]) -> AsyncGenerator[Update, None]:
        shown = None
        with closing(start(self._session)) as backlog:
            while True:
                batch, present = backlog.take(), self._present()
                if not backlog.is_empty:
                    present = present._replace(tail="", back=0, closed=None)
                is_news = batch.size or batch.missed or self._notices or present != shown
                if not is_news:
                    await self._session.changed()
                    continue
                notice = self._notices.popleft() if self._notices else ""
                yield Update(shown := present, batch.lines, batch.drawings, batch.missed, notice)
                if present.closed:
                    return
                is_flowing = backlog.is_empty and batch.size > _FRAME_CHARACTERS
                await asyncio.sleep(_FRAME_S if is_flowing else 0)

    def _present(self) -> Present:
        session, stream = self._session, self._session.stream
        holder: Literal["you", "other", "model"] = "model"
        if session.turns.operator_has_keyboard:
            holder = "you" if self._keyboard else "other"
        state, guessed, _ = session.status
        return Present(state, guessed, holder, stream.tail, stream.cursor_back, session.close_reason or None)
