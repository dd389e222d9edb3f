"""The last lines of the exchange, as they would stand if no message had come between."""

from collections import deque

from ntm.dialogue.messages import Passage
from ntm.screen.pieces import MAX_PIECES, rejoined

_RECENT_LINES = 4


class Trail:
    def __init__(self) -> None:
        self.recent: deque[str] = deque(maxlen=_RECENT_LINES)  # none is blank
        self.messages = 0  # since the last of them
        self.last_followed_message = False
        self.has_block = False
        self.follows_blank = False  # a blank line has come since the last of them
        self._pieces: list[str] = []  # the last of them, after those that only messages part from it

    def note(self, passage: Passage) -> None:
        if not passage.messages:
            self._note_lines(passage.text)
            return
        self._note_lines(passage.before and passage.before + "\n")
        self.messages += passage.messages
        self.has_block |= passage.is_block
        self._note_lines(passage.after and passage.after + "\n")

    def last_line(self) -> list[str]:
        """Each reading of the last finished line."""
        return rejoined(self._pieces)

    def ending_in(self, text: str) -> list[str]:
        """Each reading of a line whose latest part is `text`."""
        return rejoined([*self._pieces, text]) if self.messages else [text]

    def _note_lines(self, lines: str) -> None:
        body = lines.rstrip()
        if body:
            last = body.rsplit("\n", _RECENT_LINES)
            earlier = self._pieces if self.messages and len(last) == 1 else []
            self._pieces = [*earlier[1 - MAX_PIECES :], last[-1]]
            self.recent.extend(filter(None, last[-_RECENT_LINES:]))
            self.last_followed_message = bool(self.messages) and len(last) == 1
            self.messages, self.follows_blank = 0, False
        if lines.count("\n", len(body)) > bool(body):
            self.follows_blank = True
