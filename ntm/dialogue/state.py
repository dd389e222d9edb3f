"""Why a wait ends."""

from enum import StrEnum
from math import inf
from typing import NamedTuple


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


class Verdict(NamedTuple):
    """The session is in `state` once it has been silent for `silence_s`. Until then it is running."""

    state: State
    silence_s: float
    line: str = ""  # the prompt or question, unmasked


RUNNING = Verdict(State.RUNNING, inf)
