"""The phases of a dialogue, and the moves between them."""

from enum import Enum, auto


class Phase(Enum):
    REPLY = auto()  # the device speaks: its greeting, or the output of a line
    READY = auto()  # it has certainly come back to a prompt
    TYPING = auto()  # a line has been begun, and has had no Enter
    ECHO = auto()  # a line has been entered, and its echo is due


class Move(Enum):
    KEY = auto()  # input without Enter, where the device waits
    ENTER = auto()
    WITHDRAWN = auto()  # the end of a line was taken back before it left
    TAKEN = auto()  # the device has echoed the line, or has acted on a key
    PROMPTED = auto()
    RESUMED = auto()  # the prompt was only quoted: its line went on


_TYPED = {Move.KEY: Phase.TYPING, Move.ENTER: Phase.ECHO}
MOVES: dict[Phase, dict[Move, Phase]] = {
    Phase.REPLY: {**_TYPED, Move.PROMPTED: Phase.READY},
    Phase.READY: {**_TYPED, Move.PROMPTED: Phase.READY, Move.RESUMED: Phase.REPLY},
    Phase.TYPING: {**_TYPED, Move.TAKEN: Phase.REPLY, Move.PROMPTED: Phase.READY},
    Phase.ECHO: {**_TYPED, Move.WITHDRAWN: Phase.TYPING, Move.TAKEN: Phase.REPLY, Move.PROMPTED: Phase.READY},
}
