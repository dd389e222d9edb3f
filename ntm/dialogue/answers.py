"""Whether a question takes one key or a line, which decides whether an answer may have an Enter."""

import re
from collections.abc import Callable
from enum import Enum, auto

from ntm.dialects.permits import Permits
from ntm.dialects.rulebook import Rulebook
from ntm.dialogue.messages import Passage

_PARTICULARS = re.compile(r"\d+|\W+")
_REACTS_WITHIN_S = 1.0
_LAST_CHARACTERS = 1000


class Manner(Enum):
    ONE_KEY = auto()
    LINE = auto()
    UNKNOWN = auto()


class LineQuestions:
    """Those that have been seen to need Enter. The sessions of a group share them."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def __contains__(self, question: str) -> bool:
        return _PARTICULARS.sub("", question) in self._seen

    def add(self, question: str) -> None:
        self._seen.add(_PARTICULARS.sub("", question))

    def discard(self, question: str) -> None:
        self._seen.discard(_PARTICULARS.sub("", question))


def manner_of(question: str, rules: Rulebook, permits: Permits, seen: LineQuestions) -> Manner:
    if rules.is_one_key(question):
        return Manner.ONE_KEY
    if rules.kind(question) == "username" or permits.is_line_question(question) or question in seen:
        return Manner.LINE
    return Manner.UNKNOWN


class Lesson:
    """A question that stood still after a key, and was then sent Enter.

    It needed that Enter if it reacted at once, and if no prompt or question then passed by itself,
    as one does that gets a spare Enter.
    """

    def __init__(self, question: str, entered_at: float, seen: LineQuestions) -> None:
        self._question, self._seen = question, seen
        self._due_at = entered_at + _REACTS_WITHIN_S
        self._holds: bool | None = None

    def note(self, passage: Passage, now: float, is_prompt_or_question: Callable[[str], bool]) -> None:
        lines = [] if passage.messages else passage.text[-_LAST_CHARACTERS:].split("\n")
        if self._holds is None:
            self._holds, lines = now <= self._due_at, lines[1:]  # the first is the question's own
        if any(map(is_prompt_or_question, lines)):
            self._holds = False
            self._seen.discard(self._question)

    def note_ending(self) -> None:
        if self._holds:
            self._seen.add(self._question)
