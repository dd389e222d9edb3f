"""What goes into a dialogue beside the device's text, and what comes out. All text here is unmasked."""

from enum import Enum, auto
from typing import NamedTuple


class Stroke(NamedTuple):
    """Text with or without Enter, or one key."""

    text: str
    display: str | None = None  # the same, with stand-ins for the secrets that ntm put in


class PageTurn(NamedTuple):
    """ntm has sent the key that `Dialogue.page_key` named."""


class Drained(NamedTuple):
    """Input that had to wait has now left, so silence counts from here."""


class Withdrawn(NamedTuple):
    """So many characters at the end of the input never left."""

    length: int


Input = Stroke | PageTurn | Drained | Withdrawn


class Role(Enum):
    """What the unfinished line is."""

    OUTPUT = auto()
    MESSAGE = auto()
    WHOLE = auto()  # a prompt or a question, to which the device adds nothing
    ECHO = auto()
    REST_OF_ECHO = auto()  # below a wrap or a message


class CursorLine(NamedTuple):
    text: str  # what a reader would take for the unfinished line
    drawn: str  # what stands under the cursor; it differs while a pager's line is held
    cursor: int
    role: Role


class Typed(NamedTuple):
    """The line that is being typed, or has just been entered."""

    label: str  # the prompt or question before it
    text: str
    display: str
    is_new: bool
    is_entered: bool
    is_secret: bool


class TypedAhead(NamedTuple):
    """Text that the device will echo once it is free."""

    text: str


class Printed(NamedTuple):
    lines: str
    message_start: int | None = None  # for log lines and alarms: where they begin, after any text that they cut


class Echoed(NamedTuple):
    """A finished line in which `line[start:end]` repeats input."""

    line: str
    start: int
    end: int
    is_first: bool


class EchoEnded(NamedTuple):
    pass


class Rested(NamedTuple):
    """The device stands at a prompt or a question, so nothing continues the lines above."""

    is_certain: bool


class Drawn(NamedTuple):
    """The screen has changed. `piece` is the device's text that did it, and `lines` are those it finished."""

    line: CursorLine
    piece: str = ""
    lines: str = ""
    overwrote: bool = False
    is_jump: bool = False  # the piece only moves the cursor


class Queried(NamedTuple):
    """The device asked the terminal something, and waits for this answer."""

    answer: str


Event = Typed | TypedAhead | Printed | Echoed | EchoEnded | Rested | Drawn | Queried
