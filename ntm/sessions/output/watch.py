"""Looks for `wait_for` in the masked output, and never in the echo."""

from ntm.dialogue.phases import Phase
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.session import Session

_MATCH_S = 0.05  # it runs on the loop, so one look at new output must be brief
_CONTEXT = 2000  # of earlier output, for a pattern that spans lines


class Watch:
    def __init__(self, session: Session, pattern: Pattern, start: int, shown: str = "") -> None:
        self._session, self._pattern, self._next = session, pattern, start
        self._earlier = ""
        self._start, self._shown = start, shown  # the part of that line which a reply has returned

    def has_matched(self) -> bool:
        dialogue, stream, scrollback = self._session.dialogue, self._session.stream, self._session.scrollback
        if dialogue.awaits_echo:
            return False
        if stream.echo_line >= self._next:
            self._next, self._earlier = stream.echo_line + 1, ""
        for first, text in scrollback.pieces(self._next, scrollback.next):
            text = text.removeprefix(self._shown) if first == self._start else text
            if self._pattern.find(self._earlier + text, _MATCH_S) >= 0:
                return True
            self._earlier = (self._earlier + text)[-_CONTEXT:]
            if len(self._earlier) == _CONTEXT:
                self._earlier = self._earlier.partition("\n")[2]
        self._next = scrollback.next
        tail = stream.tail.removeprefix(self._shown) if self._next == self._start else stream.tail
        if not tail.strip() or (dialogue.phase in (Phase.TYPING, Phase.ECHO) and stream.tail_is_echo):
            return False
        return self._pattern.find(self._earlier + tail, _MATCH_S) >= 0
