"""What a device waits for, and how sure that is."""

from enum import StrEnum
from math import inf
from typing import NamedTuple

# How long a line must stand unchanged.
CLEAR_S = 0.025  # a clear shape where one is expected
EDIT_S = 0.1  # a line that a key has changed, or that may be drawn again
PAUSE_S = 0.5  # a clear shape in an unusual place
ANSWER_S = 0.6  # a key that a question has echoed, and may yet act on
DOUBT_S = 1.0  # a shape that output can have too
UNKNOWN_S = 2.0
LOGIN_S = 5.0  # authorisation servers and shell start-up are slow, and print nothing


class State(StrEnum):
    PROMPT = "prompt"
    QUESTION = "question"
    SECRET = "secret"
    PAGER = "pager"
    INPUT = "input"
    MATCHED = "matched"
    RUNNING = "running"
    QUIET = "quiet"
    CLOSED = "closed"


ASKING = (State.QUESTION, State.SECRET)
AT_REST = (State.PROMPT, *ASKING)


class Status(NamedTuple):
    state: State
    guessed: bool = False  # it rests on silence and an unproven shape, so it licenses no step of ntm's own
    line: str = ""  # the prompt or question, unmasked

    def is_certain(self, *states: State) -> bool:
        return self.state in states and not self.guessed


class Verdict(NamedTuple):
    """The session has this status once the line has stood for `silence_s`. Until then it is running."""

    status: Status
    silence_s: float
    rule: str = ""  # the name of the rule that fired

    def doubted(self, silence_s: float) -> "Verdict":
        if self.status.state is State.RUNNING:
            return self
        return Verdict(self.status._replace(guessed=True), max(self.silence_s, silence_s), self.rule)

    def held(self, silence_s: float) -> "Verdict":
        return self._replace(silence_s=max(self.silence_s, silence_s))


def certain(state: State, line: str = "", after_s: float = 0) -> Verdict:
    return Verdict(Status(state, False, line), after_s)


def guess(state: State, line: str, after_s: float) -> Verdict:
    return Verdict(Status(state, True, line), after_s)


RUNNING = Status(State.RUNNING)
NOT_YET = Verdict(RUNNING, inf)
