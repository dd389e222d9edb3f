"""What one watcher has yet to be sent: plain lines for a pipe, or drawings for a terminal."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from ntm.screen.pictures import Drawing, Frame
from ntm.sessions.session import Session

_RECENT_LINES = 200
# A watcher further behind skips ahead, since it is there to see the present.
_MAX_LAG_LINES, _MAX_LAG_CHARACTERS = 20_000, 2_000_000
_BATCH_CHARACTERS = 1 << 17
_OVERHEAD = 40  # of a drawing or a run, counted as characters


class Batch(NamedTuple):
    lines: str = ""
    drawings: Sequence[Drawing] = ()
    missed: range = range(0)
    size: int = 0


def _recent_start(session: Session) -> int:
    return max(session.scrollback.first, session.scrollback.next - _RECENT_LINES)


class LineBacklog:
    def __init__(self, session: Session, position: int | None = None) -> None:
        self._session, self._position = session, position or _recent_start(session)

    @property
    def is_empty(self) -> bool:
        return self._position >= self._stop

    @property
    def _stop(self) -> int:
        """A later login goes on in the same scrollback."""
        return self._session.stream.line_count + 1

    def take(self) -> Batch:
        scrollback, missed = self._session.scrollback, range(0)
        if self._stop - self._position > _MAX_LAG_LINES or self._position < scrollback.first:
            missed = range(self._position, min(self._stop, _recent_start(self._session)))
            self._position = missed.stop
        _, lines = next(scrollback.pieces(self._position, self._stop), (0, ""))
        self._position += lines.count("\n")
        return Batch(lines, missed=missed, size=len(lines))

    def close(self) -> None:
        pass


class _Waiting(NamedTuple):
    drawing: Drawing
    size: int
    next_line: int  # of the scrollback


class DrawingBacklog:
    def __init__(self, session: Session) -> None:
        self._session, self._broadcast = session, session.replay.broadcast
        self._waiting: deque[_Waiting] = deque()
        self._size, self._position = 0, session.scrollback.next
        for _, lines in session.scrollback.pieces(_recent_start(session), session.first_line):  # of an earlier login
            self._add(lines)
        self._catch_up()
        self._broadcast.watchers.append(self._add)

    @property
    def is_empty(self) -> bool:
        return not self._size

    def take(self) -> Batch:
        missed = range(0)
        if self._size > _MAX_LAG_CHARACTERS:
            missed, self._size = range(self._position, _recent_start(self._session)), 0
            self._add("\r\x1b[0m\x1b[J")
            self._catch_up()
        drawings, taken = [], 0
        while self._waiting and taken < _BATCH_CHARACTERS:
            drawing, size, self._position = self._waiting.popleft()
            drawings.append(drawing)
            taken += size
        self._size -= taken
        return Batch(drawings=drawings, missed=missed, size=taken)

    def close(self) -> None:
        self._broadcast.watchers.remove(self._add)

    def _catch_up(self) -> None:
        for drawing in self._broadcast.opening(_RECENT_LINES):
            self._add(drawing)

    def _add(self, drawing: Drawing) -> None:
        self._size += (size := _size_of(drawing))
        if self._size > _MAX_LAG_CHARACTERS:
            self._waiting.clear()
        else:
            self._waiting.append(_Waiting(drawing, size, self._session.scrollback.next))


def _size_of(drawing: Drawing) -> int:
    if not isinstance(drawing, Frame):
        return _OVERHEAD + (len(drawing) if isinstance(drawing, str) else 0)
    rows = [*drawing.history, *(row for _, row in drawing.changes)]
    size = _OVERHEAD + sum(_OVERHEAD + len(text) for row in rows for text, _ in row.runs)
    return min(size, _MAX_LAG_CHARACTERS // 2)  # or a watcher could never catch up with a huge screen
