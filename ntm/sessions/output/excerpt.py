"""The part of a session's output that may go into a reply, before it is cut to fit."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from ntm.dialogue.state import State, Status
from ntm.pacing import paced
from ntm.sessions.output.scrollback import Scrollback
from ntm.sessions.output.unread import Position, Sight
from ntm.sessions.session import Session

MAX_LINES = 1500
_FLOWING_S = 0.1


@dataclass
class Excerpt:
    lines: range = range(0)  # the line numbers that it stands for
    head: list[str] = field(default_factory=list)  # its first lines; all of them, if `is_whole`
    end: list[str] = field(default_factory=list)  # its last lines, if a cut should keep them
    is_whole: bool = True
    numbers: list[int] | None = None  # of the head's lines, when those are a selection
    keys: dict[str, object] = field(default_factory=dict)

    @classmethod
    def of_rows(cls, rows: list[str]) -> "Excerpt":
        """Text that is not in the scrollback, and so has no line numbers."""
        return cls(head=rows)


def _bounded(pieces: Iterable[list[str]], max_bytes: int) -> list[str]:
    lines: list[str] = []
    size = 0
    for piece in pieces:
        lines += piece[: MAX_LINES - len(lines)]
        size += sum(map(len, piece)) + len(piece)
        if size > max_bytes or len(lines) == MAX_LINES:
            break
    return lines


def from_line(session: Session, start: int, stop: int) -> Excerpt:
    """Lines start to stop - 1, the unfinished one included."""
    unfinished = session.scrollback.next
    tail = session.stream.tail.rstrip() if start <= unfinished < stop else ""
    return _lines(session, start, min(stop, unfinished), tail)


def _lines(session: Session, start: int, stop: int, tail: str) -> Excerpt:
    """`tail` is what there was of line `stop`."""
    scrollback = session.scrollback
    lines = range(max(start, min(stop, scrollback.first)), stop + bool(tail))
    pieces = (text[:-1].split("\n") for _, text in scrollback.pieces(lines.start, stop))
    head = _bounded(pieces, session.policy.runtime.max_inline_output_bytes)
    if tail and len(head) == len(lines) - 1:
        head.append(tail)
    dropped = min(stop, scrollback.first) - start
    return Excerpt(lines, head, is_whole=len(head) == len(lines), keys={"dropped": dropped} if dropped > 0 else {})


def has_unread(session: Session) -> bool:
    unread = session.unread
    return unread.start < session.scrollback.next or session.stream.tail.rstrip() != unread.shown_tail.rstrip()


def position_of(session: Session, status: Status) -> Position:
    tail = session.stream.tail
    # Half a row of a table would mislead, and the rest is about to come.
    flows = status.state is State.RUNNING and session.now() - session.active_at < _FLOWING_S
    sight = Sight.of(session.status if status.state is State.MATCHED else status, session.inputs)
    return Position(session.scrollback.next, None if flows and session.rules.kind(tail) != "progress" else tail, sight)


def unread_up_to(session: Session, position: Position) -> Excerpt:
    unread, tail = session.unread, (position.tail or "").rstrip()
    excerpt = _lines(session, unread.start, position.line, tail if unread.start <= position.line else "")
    has_tail, shown = position.line in excerpt.lines, unread.shown_tail.rstrip()
    if excerpt.head and not excerpt.head[0].startswith(shown) and (marker := session.rules.marker(shown)):
        shown = shown[: marker.start].rstrip()  # the marker has been taken out since
    elif excerpt.head and shown.startswith(excerpt.head[0]) and session.rules.is_log(excerpt.head[0]):
        shown = excerpt.head[0]  # so has the start of one, which stood on a message with no line end
    if shown and excerpt.head and excerpt.lines[0] == unread.start and excerpt.head[0].startswith(shown):
        rest = excerpt.head[0][len(shown) :]
        if not rest and len(excerpt.lines) == 1 and (has_tail or not session.is_live):
            return Excerpt()
        gap = " " if session.dialogue.is_known_prompt(shown) else unread.shown_tail.removeprefix(shown)
        excerpt.head[0] = rest.removeprefix(gap)
    if excerpt.is_whole:
        excerpt.end = excerpt.head
    else:
        texts = session.scrollback.pieces_backwards(excerpt.lines.start + 1, position.line)
        limit = session.policy.runtime.max_inline_output_bytes
        excerpt.end = _bounded((text[:-1].split("\n")[::-1] for text in texts), limit)[::-1]
        excerpt.end += [tail] if has_tail else []
    return excerpt


async def digest(scrollback: Scrollback, lines: range) -> bytes:
    whole = hashlib.blake2b()
    async for _, text in paced(scrollback.pieces(lines.start, lines.stop)):
        whole.update(text.encode())
    return whole.digest()
