"""The part of a session's output that may go into a reply, before it is cut to fit."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from ntm.dialogue.state import State
from ntm.sessions.input import guard
from ntm.sessions.output.scrollback import Scrollback
from ntm.sessions.session import Session, next_tick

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
    scrollback, tail = session.scrollback, session.terminal.tail.rstrip()
    lines = range(max(start, scrollback.first), min(stop, scrollback.next + bool(tail)))
    pieces = (text[:-1].split("\n") for _, text in scrollback.pieces(lines.start, lines.stop))
    head = _bounded(pieces, session.terms.policy.runtime.max_inline_output_bytes)
    if scrollback.next in lines and len(head) == len(lines) - 1:
        head.append(tail)
    dropped = min(stop, scrollback.first) - start
    return Excerpt(lines, head, is_whole=len(head) == len(lines), keys={"dropped": dropped} if dropped > 0 else {})


@dataclass(frozen=True)
class Position:
    """How far a reply reaches. Only once that reply is certain to be returned does it count as read."""

    session: Session
    line: int
    tail: str | None  # None leaves the unfinished line for the next reply
    question: int | None

    @classmethod
    def of(cls, session: Session, state: State) -> "Position":
        terminal = session.terminal
        asks = state is not State.RUNNING and session.verdict().state in (State.QUESTION, State.SECRET)
        # Half a row of a table would mislead, and the rest is about to come.
        flows = state is State.RUNNING and session.now() - terminal.active_at < _FLOWING_S
        tail = None if flows and terminal.rules.kind(terminal.tail) != "progress" else terminal.tail
        return cls(session, session.scrollback.next, tail, guard.question_mark(session) if asks else None)

    def unread(self) -> Excerpt:
        session, scrollback = self.session, self.session.scrollback
        excerpt = from_line(session, session.unread_from, self.line + (self.tail is not None))
        shown = session.shown_tail.rstrip()
        if shown and excerpt.head and excerpt.lines[0] == session.unread_from and excerpt.head[0].startswith(shown):
            rest = excerpt.head[0][len(shown) :]
            if not rest and len(excerpt.lines) == 1 and (session.is_closed or self.line in excerpt.lines):
                return Excerpt()
            is_prompt = session.terminal.judge.prompts.is_known(shown)
            excerpt.head[0] = rest.removeprefix(" " if is_prompt else session.shown_tail[len(shown) :])
        if excerpt.is_whole:
            excerpt.end = excerpt.head
        else:
            texts = scrollback.pieces_backwards(excerpt.lines.start + 1, self.line)
            limit = session.terms.policy.runtime.max_inline_output_bytes
            excerpt.end = _bounded((text[:-1].split("\n")[::-1] for text in texts), limit)[::-1]
            excerpt.end += [session.terminal.tail.rstrip()] * (self.line in excerpt.lines)
        return excerpt

    def mark_read(self) -> None:
        session = self.session
        if self.line > session.unread_from or (self.line == session.unread_from and self.tail is not None):
            session.unread_from, session.shown_tail = self.line, self.tail or ""
        if self.question is not None and self.question != session.shown_input:
            session.shown_input, session.shown_tick = self.question, next_tick()


def digest(scrollback: Scrollback, lines: range) -> bytes:
    whole = hashlib.blake2b()
    for _, text in scrollback.pieces(lines.start, lines.stop):
        whole.update(text.encode())
    return whole.digest()
