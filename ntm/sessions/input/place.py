"""Where typed text would land."""

from enum import Enum, auto

from ntm.dialogue.phases import Phase
from ntm.dialogue.state import State, Status
from ntm.sessions.session import Session


class Place(Enum):
    COMMAND = auto()  # also wherever ntm cannot be sure that it is something milder
    ANSWER = auto()
    GUESSED_ANSWER = auto()
    SECRET = auto()
    FREE_TEXT = auto()
    PAGER = auto()


def place_of(session: Session, status: Status) -> Place:
    dialogue = session.dialogue
    if status.state is State.INPUT:
        if dialogue.phase is not Phase.TYPING:
            return Place.COMMAND if dialogue.prompt_length(status.line) else Place.FREE_TEXT
        status = dialogue.pending_line().began_at
    if State.SECRET in (status.state, session.coming_status.state):
        return Place.SECRET
    if status.state is State.QUESTION:
        return Place.GUESSED_ANSWER if status.guessed else Place.ANSWER
    return Place.PAGER if status.state is State.PAGER else Place.COMMAND
