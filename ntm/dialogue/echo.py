"""Follows the echo of a line through wraps, sideways scrolling, repaints and messages."""

import re
from typing import NamedTuple

from ntm.dialogue.prompts import Prompts

_NOT_ECHOED_AS_TYPED = re.compile(r"[\s?]+")  # blanks come and go, and ? brings help
_SCROLL_MARKS = re.compile(r"^(?:\$|<|\.\.\.)|\$$")
# A question is recognised as soon as it can be, so its default and its colon may come after the answer has left.
_REST_OF_QUESTION = re.compile(r"[ ?:]*[\[(]\w{1,3}[\])][?:]*| *[?:]+")
_TELLING = 3  # a message may end in fewer characters of the line by chance


def squeezed(text: str) -> str:
    return _NOT_ECHOED_AS_TYPED.sub("", text).lower()


def is_scrolled(text: str) -> bool:
    """Whether an editor has marked this input as wider than the screen."""
    return bool(_SCROLL_MARKS.search(text.strip()))


class Sighting(NamedTuple):
    """A part of the echo, from `start` to the end of a line."""

    start: int
    reaches: int  # how much of the input has been shown with it
    prompt: str  # the known one that it follows, if any

    @property
    def is_labelled(self) -> bool:
        """It follows a prompt, or whatever stood where typing began."""
        return self.start > 0


class Echo:
    def __init__(self, labels: list[str], prompts: Prompts, *, at_question: bool = False) -> None:
        """`labels` are the readings of what stands before the input."""
        self._labels = sorted(filter(None, set(map(str.strip, labels))), key=len, reverse=True)
        self._prompts, self._at_question = prompts, at_question
        self._due = ""
        self._reached = {0}  # several, since the end of a message may or may not be echo
        self._is_exact = False
        self.has_begun = False
        self.is_labelled = False
        self.prompt = ""
        self.is_faint = False  # only the last letter or two of a message completed it

    @property
    def is_complete(self) -> bool:
        return len(self._due) in self._reached

    @property
    def has_text(self) -> bool:
        return bool(self._due)

    def expect(self, text: str, *, exactly: bool) -> None:
        self._due, self._is_exact = squeezed(text), exactly

    def owed(self) -> "Echo":
        """Another line has been typed, whose echo must not pass for this one."""
        self._is_exact = True
        return self

    def start_again(self) -> None:
        """The device has printed something else, and will draw the line anew."""
        self._reached = {0}

    def forget(self) -> None:
        """What seemed to be its start was that of an earlier line's echo."""
        self._reached, self.has_begun, self.is_labelled, self.prompt = {0}, False, False, ""

    def label_length(self, line: str) -> int:
        text = line.lstrip()  # a message may have parted a label from its indent
        label = next(filter(text.startswith, self._labels), None)
        length = len(line) - len(text) + len(label) if label else 0
        if self._at_question and (rest := _REST_OF_QUESTION.match(line, length)) and (length or len(rest[0]) > 2):
            return rest.end()
        return max(length, self._prompts.length_in(line))

    def is_label(self, line: str) -> bool:
        """The line is the one at which typing began, perhaps with the rest of its punctuation."""
        return any(map(line.lstrip().startswith, self._labels))

    def is_bare(self, line: str) -> bool:
        """The line holds no more than what stood before the input."""
        return not line[self.label_length(line) :].strip()

    def find(self, line: str) -> Sighting | None:
        start = self.label_length(line) or self._prompts.mode_length_in(line)
        seen = squeezed(line[start:])
        if not seen or not self._due:
            return None
        prompt = line[: self._prompts.length_in(line) or self._prompts.mode_length_in(line)]
        for offset in (0,) if start else (*sorted(self._reached, reverse=True), 0):
            rest = self._due[offset:]
            if rest and (rest.startswith(seen) or (start and seen.startswith(rest) and not self._is_exact)):
                return Sighting(start, min(len(self._due), offset + len(seen)), prompt)
        reaches = self._scrolled_to(seen) or (start and not self._is_exact and self._altered_to(seen))
        return Sighting(start, reaches, prompt) if reaches else None

    def is_completed_by(self, line: str) -> bool:
        sighting = self.find(line)
        return sighting.reaches == len(self._due) if sighting else not self._due

    def is_completed_by_message(self, message: str) -> bool:
        return len(self._due) in self._reached_in(message)

    def take(self, sighting: Sighting) -> None:
        self._reached, self.has_begun, self.is_faint = {sighting.reaches}, True, False
        self.is_labelled |= sighting.is_labelled
        self.prompt = sighting.prompt or self.prompt

    def take_end_of(self, message: str) -> int:
        """A message with no line end has the next part of the echo on its line. Returns where that may start."""
        reached = self._reached_in(message)
        count = max(reached) - min(self._reached)
        if not reached - self._reached:
            return len(message)
        self.is_faint = count < _TELLING and len(self._due) in reached
        self._reached = reached
        self.has_begun |= count >= _TELLING
        start = len(message)
        while start and len(squeezed(message[start:])) < count:
            start -= 1
        return start

    def _reached_in(self, message: str) -> set[int]:
        seen, reached = squeezed(message), set(self._reached)
        for offset in self._reached:
            ends = range(offset + 1, min(len(self._due), offset + len(seen)) + 1)
            reached.update(end for end in ends if seen.endswith(self._due[offset:end]))
        return reached

    def _scrolled_to(self, seen: str) -> int:
        visible = _SCROLL_MARKS.sub("", seen)
        start = self._due.rfind(visible) if len(visible) < len(seen) and len(visible) >= _TELLING else -1
        if start < 0:
            return 0
        # After Enter, some editors scroll back to the start.
        return len(self._due) if seen.endswith("$") else start + len(visible)

    def _altered_to(self, seen: str) -> int:
        """Devices complete words while they echo. Some show a secret as stars, and some drop all that is not ASCII."""
        is_seven_bit = seen.isascii()
        due = [(index, letter) for index, letter in enumerate(self._due) if letter.isascii() or not is_seven_bit]
        if not due or seen[0] != due[0][1]:
            return 0
        matched = 0
        for character in seen:
            if matched < len(due) and character in (due[matched][1], "*"):
                matched += 1
        return due[matched][0] if matched < len(due) else len(self._due)
