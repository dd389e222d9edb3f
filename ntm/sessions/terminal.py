"""A dialogue and the masked stream of its text. It has no I/O and no clock."""

import codecs
from collections.abc import Sequence

from ntm.dialects.rulebook import Rulebook
from ntm.dialogue.answers import LineQuestions
from ntm.dialogue.dialogue import Dialogue, Size
from ntm.dialogue.events import Event, Input, Queried
from ntm.sessions.output.stream import MaskedStream


class Terminal:
    def __init__(
        self, rules: Rulebook, stream: MaskedStream, size: Size, encoding: str, line_questions: LineQuestions
    ) -> None:
        self._rules, self._stream, self.size, self._line_questions = rules, stream, size, line_questions
        self._decode = codecs.getincrementaldecoder(encoding)("backslashreplace").decode
        self.dialogue = Dialogue(rules, size, line_questions, 0)

    def connected(self, now: float, *, has_logged_in: bool) -> None:
        """What ssh and its helpers have said is no part of the dialogue with the device."""
        self.end_line(now)
        self.dialogue = Dialogue(self._rules, self.size, self._line_questions, now, has_logged_in=has_logged_in)

    def received(self, data: bytes, now: float, *, goes_on: bool = False) -> str:
        """Returns the answers to any terminal queries in the data."""
        events = self.dialogue.received(self._decode(data), now, goes_on=goes_on)
        self._show(events)
        return "".join(event.answer for event in events if type(event) is Queried)

    def sent(self, what: Input, now: float, secrets: Sequence[str] = ()) -> None:
        self._show(self.dialogue.sent(what, now))
        self._stream.hide(secrets)

    def resize(self, size: Size) -> None:
        self.size = size
        self.dialogue.resized(size)
        self._stream.resize(*size)

    def tick(self, now: float) -> None:
        self._show(self.dialogue.tick(now))

    def say(self, text: str, now: float) -> None:
        """Shows ntm's own words on a line of their own."""
        self.end_line(now)
        self._show(self.dialogue.received(text, now))

    def end_line(self, now: float) -> None:
        if self._stream.has_unfinished_line:
            self._show(self.dialogue.received("\r\n", now))

    def close(self, last_words: str, now: float) -> None:
        self._show(self.dialogue.received(self._decode(b"", True), now))
        self._show(self.dialogue.ended(now))
        self._stream.finish(last_words, self.dialogue.prompt_length)

    def _show(self, events: list[Event]) -> None:
        if events:
            self._stream.take(events, self.dialogue.prompt_length)
