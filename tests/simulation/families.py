"""How the simulated families word things."""

from dataclasses import dataclass
from enum import Enum, auto


class Echo(Enum):
    PLAIN = auto()
    SCROLLED = auto()  # a long line moves sideways
    REPAINTED = auto()  # the whole line is drawn for each key, and once more after Enter
    ABSENT = auto()


@dataclass(frozen=True)
class Question:
    text: str
    takes_one_key: bool


@dataclass(frozen=True)
class Family:
    prompts: tuple[str, ...]  # one for each mode; NAME stands for the device's name
    marker: str
    erasure: str
    refusal: str
    log: str  # TOKEN stands for what makes each message unique
    questions: tuple[Question, ...]
    echoes: tuple[Echo, ...] = (Echo.PLAIN,)
    clear_key: str = "\x15"
    alarm: str = ""


@dataclass(frozen=True)
class Offer:
    """A marker that names a key for all the rest."""

    marker: str
    key: str  # it is taken in either case


OFFERS = (
    Offer("All: a, More: <space>,  Quit: q or CTRL+Z, One line: <return> ", "a"),
    Offer("CTRL+C ESC q Quit SPACE n Next Page ENTER Next Entry a All", "a"),
    Offer("More? Enter - next line; Space - next page; Q - quit; R - show the rest.", "r"),
    Offer("-- more --, next page: Space, continue: c, quit: ESC", "c"),
    Offer("--More-- (<space> = next page, <CR> = one line, C = continuous, Q = quit)", "c"),
)
UNLISTED_QUESTION = "Are you sure? (y/n) "
_IOS_LOG = "*Mar  1 10:00:01.123: %LINK-3-UPDOWN: port TOKEN went down"
FAMILIES = {
    "ios": Family(
        ("NAME#", "NAME(config)#", "NAME(config-if)#"),
        " --More-- ",
        "\b" * 9 + " " * 8 + "\b" * 9,
        "      ^\r\n% Invalid input detected at '^' marker.\r\n\r\n",
        _IOS_LOG,
        (Question("Proceed? [confirm]", True), Question("Save? [yes/no]: ", False)),
        (Echo.PLAIN, Echo.SCROLLED),
    ),
    "vrp": Family(
        ("<NAME>", "[NAME]", "[~NAME-aaa]"),
        "  ---- More ----",
        "\x1b[16D" + " " * 16 + "\x1b[16D",
        "      ^\r\nError: Unrecognized command found at '^' position.\r\n",
        "Jan  2 2027 10:00:01+03:00 core %%01IFNET/4/LINK_STATE(l)[0]:port TOKEN went down",
        (Question("Warning: This stops the port. Continue? [Y/N]:", False),),
        clear_key="\x18",
    ),
    "olt": Family(
        ("NAME#", "NAME(config)#", "NAME(config-if-gpon-0/1)#"),
        "---- More ( Press 'Q' to break ) ----",
        "\x1b[37D" + " " * 37 + "\x1b[37D",
        "  Failure: The ONT does not exist\r\n",
        _IOS_LOG,
        (Question("  Are you sure to reset the ONT? (y/n)[n]:", False),),
        alarm="  ! 1 [2027-01-02 10:00:01+03:00]:\r\n  ALARM 40211 FAULT WARNING 0x2e112007\r\n"
        "  ALARM NAME  : fibre TOKEN is broken\r\n  --- END",
    ),
    "junos": Family(
        ("ops@NAME> ", "ops@NAME# "),
        "---(more)---",
        "\r" + " " * 40 + "\r",
        "      ^\r\nsyntax error.\r\n",
        "Jan  2 10:00:01 core mib2d[7]: port TOKEN went down",
        (Question("Go on? [yes,no] (no) ", False),),
    ),
    "routeros": Family(
        ("[ops@NAME] > ", "[ops@NAME] /ip> "),
        "-- [Q quit|D dump|down]",
        "\r\x1b[K",
        "bad command name item (line 1 column 2)\r\n",
        "10:00:01 echo: port TOKEN went down",
        (Question("Dangerous! Reset anyway, yes? [y/N]: \r\n", True),),
        (Echo.PLAIN, Echo.REPAINTED),
        clear_key="\x03",
    ),
    "unlisted": Family(
        ("NAME> ", "NAME# "),
        "--More--",
        "\r\x1b[K",
        "Unknown command\r\n",
        "2027-01-02 10:00:01 port TOKEN went down",
        (),
        (Echo.PLAIN, Echo.ABSENT),
    ),
}
