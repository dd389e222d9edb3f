"""What one call asks to have typed."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ntm import keys
from ntm.errors import NtmError
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.output.unread import next_moment

BREAK = "break"


class Origin(NamedTuple):
    """The file that the lines are from."""

    name: str
    skipped_lines: int


@dataclass(frozen=True)
class Write:
    lines: list[str]
    enter: bool = True  # after the last line
    key: str | None = None  # the bytes of a key, or BREAK, in place of lines
    timeout: float | None = None
    wait_for: Pattern | None = None
    pager: bool = True
    stop_on_error: bool = True
    force: bool = False
    approved: bool = False
    allow_plaintext: bool = False
    allow_output: Pattern | None = None
    is_for_fleet: bool = False
    needs_certain_prompt: bool = False
    origin: Origin | None = None
    called_at: int = field(default_factory=next_moment)

    @property
    def skipped_lines(self) -> int:
        return self.origin.skipped_lines if self.origin else 0

    @property
    def runs_a_line(self) -> bool:
        return self.enter or len(self.lines) > 1

    @property
    def needs_prompt(self) -> bool:
        """On a fleet, a line cannot be meant for each member's own question."""
        return self.is_for_fleet and not (self.force or self.is_one_key)

    @property
    def fails_safe(self) -> bool:
        """Something is to follow a change without the model having read its reply."""
        return self.is_for_fleet or len(self.lines) > 1 or bool(self.origin)

    @property
    def is_one_key(self) -> bool:
        """A printable key. It is judged as text is, but waits behind no other call."""
        return not self.runs_a_line and [len(line) for line in self.lines] == [1]


def split_lines(data: str) -> tuple[list[str], bool]:
    """The lines of a paste, and whether it ends in a line break."""
    lines = re.split(r"\r\n|\r|\n", data.removeprefix("\ufeff"))
    if any(keys.RUNS_LINE.intersection(line) for line in lines):
        raise NtmError(
            "invalid_argument", "data holds Ctrl-Z or Ctrl-O, which run the line. Send such a key with `key`."
        )
    ends_in_break = len(lines) > 1 and not lines[-1]
    return lines[:-1] if ends_in_break else lines, ends_in_break
