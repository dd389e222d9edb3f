"""The reply to a file: only the lines that drew output, by their numbers in it."""

from ntm.sessions.outcome import Outcome
from ntm.sessions.output.excerpt import MAX_LINES, Excerpt
from ntm.sessions.output.unread import Position
from ntm.sessions.session import Session


def file_report(outcome: Outcome, session: Session, position: Position) -> Excerpt:
    scrollback, start = session.scrollback, session.unread.start
    rows = _numbered(session, range(start + bool(session.unread.shown_tail), outcome.first_line))
    room, is_whole = session.policy.runtime.max_inline_output_bytes, True
    for number, echo_line, lines in outcome.drawn:
        if len(rows) > MAX_LINES or room < 0:
            is_whole = False
            break
        own = [(line, f"line {number}: {text}") for line, text in _numbered(session, range(echo_line, echo_line + 1))]
        own += _numbered(session, lines[: MAX_LINES + 1])
        rows, room = rows + own, room - sum(len(text) for _, text in own)
    tail = (position.tail or "").rstrip()
    rows += [(position.line, tail)] if tail and is_whole else []
    return Excerpt(
        range(max(start, scrollback.first), position.line + bool(tail)),
        [text for _, text in rows[:MAX_LINES]],
        is_whole=is_whole and len(rows) <= MAX_LINES,
        numbers=[line for line, _ in rows[:MAX_LINES]],
    )


def _numbered(session: Session, lines: range) -> list[tuple[int, str]]:
    """Without the blank ones."""
    pieces = session.scrollback.pieces(lines.start, min(lines.stop, lines.start + MAX_LINES + 1))
    return [(number, line) for first, text in pieces for number, line in enumerate(text.split("\n"), first) if line]
