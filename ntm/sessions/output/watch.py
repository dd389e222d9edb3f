"""Looks for `wait_for` in the masked output, and never in the echo."""

from ntm.dialogue.phases import Phase
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.session import Session

_CONTEXT = 2000  # of earlier output, for a pattern that spans lines


class Watch:
    def __init__(self, session: Session, pattern: Pattern, start: int, shown: str = "") -> None:
        self._session, self._pattern, self._next = session, pattern, start
        self._earlier = ""
        self._looked_at = 0, ""
        self._start, self._shown = start, shown  # the part of that line which a reply has returned

    @property
    def is_behind(self) -> bool:
        """More has come while the last look was in a thread."""
        return self._looked_at != (self._session.scrollback.next, self._session.stream.tail)

    async def has_matched(self) -> bool:
        dialogue, stream, scrollback = self._session.dialogue, self._session.stream, self._session.scrollback
        self._looked_at = stop, tail = scrollback.next, stream.tail
        if dialogue.awaits_echo:
            return False
        if stream.echo_line >= self._next:
            self._next, self._earlier = stream.echo_line + 1, ""
        tail_is_input = dialogue.phase in (Phase.TYPING, Phase.ECHO) and stream.tail_is_echo
        for first, text in scrollback.pieces(self._next, stop):
            text = text.removeprefix(self._shown) if first == self._start else text
            if await self._pattern.is_in(self._earlier + text):
                return True
            self._earlier = (self._earlier + text)[-_CONTEXT:]
            if len(self._earlier) == _CONTEXT:
                self._earlier = self._earlier.partition("\n")[2]
        self._next = stop
        tail = tail.removeprefix(self._shown) if stop == self._start else tail
        if not tail.strip() or tail_is_input:
            return False
        return await self._pattern.is_in(self._earlier + tail)
