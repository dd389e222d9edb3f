"""The model's place in a session's output, and what it has been shown."""

import itertools
from typing import NamedTuple

from ntm.dialogue.state import State, Status

next_moment = itertools.count(1).__next__  # orders calls and replies


class Sight(NamedTuple):
    """Tells one prompt or question from the next, also when they read the same."""

    inputs: int
    state: State
    words: str

    @classmethod
    def of(cls, status: Status, inputs: int) -> "Sight":
        # Its last punctuation may come later than the rest, and a message may have cut it at a blank.
        return cls(inputs, status.state, "".join(filter(str.isalnum, status.line)))


class Position(NamedTuple):
    """How far a reply reaches. Only once that reply is certain to be returned does it count as read."""

    line: int
    tail: str | None  # None leaves the unfinished line for the next reply
    sight: Sight


class Unread:
    def __init__(self) -> None:
        self.start = 1
        self.shown_tail = ""  # the part of that line which a reply has returned
        self._shown: dict[Sight, int] = {}  # since the latest input, each with the moment of its first reply

    def mark_read(self, position: Position) -> None:
        if position.line > self.start or (position.line == self.start and position.tail is not None):
            self.start, self.shown_tail = position.line, position.tail or ""
        if position.sight not in self._shown:
            self._shown = {sight: at for sight, at in self._shown.items() if sight.inputs >= position.sight.inputs}
            self._shown[position.sight] = next_moment()

    def rewind(self, start: int, shown_tail: str) -> None:
        """The replies since then never reached the model."""
        self.start, self.shown_tail = start, shown_tail
        self._shown = {}

    def skip_to(self, line: int) -> range:
        """Returns the lines that are passed over."""
        skipped = range(self.start, line)
        if skipped:
            self.start, self.shown_tail = line, ""
        return skipped

    def has_shown(self, sight: Sight, *, before: int) -> bool:
        """A call that was made before a question was shown cannot be its answer, even if it runs afterwards."""
        return self._shown.get(sight, before) < before
