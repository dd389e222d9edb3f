"""An operator's place at one session. It reads the scrollback at its own pace, so it slows nothing."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from typing import Literal, NamedTuple

from ntm.errors import NtmError
from ntm.sessions.input.keyboard import Keyboard
from ntm.sessions.session import Session

_RECENT_LINES = 200
_FRAME_S, _FRAME_CHARACTERS = 0.01, 1000  # bulk output is gathered, so that a watcher costs little
_MAX_LAG_LINES = 20_000  # a watcher further behind skips ahead, since it is there to see the present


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
    missed: range = range(0)
    notice: str = ""


class Seat:
    def __init__(self, session: Session) -> None:
        session.record.add_if_possible("attach", "ok", "operator")
        self._session = session
        self._keyboard: Keyboard | None = None
        self._notices: deque[str] = deque(maxlen=8)

    async def updates(self) -> AsyncIterator[Update]:
        """Ends when the session has closed and all its lines are through."""
        session, scrollback = self._session, self._session.scrollback
        position, shown = self._recent_start(), None
        while True:
            missed = range(0)
            if scrollback.next - position > _MAX_LAG_LINES or position < scrollback.first:
                missed, position = range(position, self._recent_start()), self._recent_start()
            _, lines = next(scrollback.pieces(position, scrollback.next), (0, ""))
            position += lines.count("\n")
            present = self._present()
            if position < scrollback.next:
                present = present._replace(tail="", back=0, closed=None)
            if not (lines or missed or self._notices or present != shown):
                await session.changed()
                continue
            yield Update(shown := present, lines, missed, self._notices.popleft() if self._notices else "")
            if present.closed:
                return
            is_flowing = position == scrollback.next and len(lines) > _FRAME_CHARACTERS
            await asyncio.sleep(_FRAME_S if is_flowing else 0)

    def take_keyboard(self) -> None:
        try:
            self._keyboard = self._keyboard or Keyboard(self._session, self._tell)
        except NtmError as error:
            self._tell(error.message)

    def type(self, text: str) -> None:
        if self._keyboard:
            self._keyboard.type(text)

    async def give_back(self) -> None:
        try:
            if self._keyboard:
                await self._keyboard.release()
        finally:
            self._keyboard = None

    def _tell(self, notice: str) -> None:
        self._notices.append(notice)
        self._session.notify()

    def _recent_start(self) -> int:
        scrollback = self._session.scrollback
        return max(scrollback.first, scrollback.next - _RECENT_LINES)

    def _present(self) -> Present:
        session, stream = self._session, self._session.stream
        holder: Literal["you", "other", "model"] = "model"
        if session.turns.operator_has_keyboard:
            holder = "you" if self._keyboard else "other"
        state, guessed, _ = session.status
        return Present(state, guessed, holder, stream.tail, stream.cursor_back, session.close_reason or None)
