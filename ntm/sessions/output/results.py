"""What became of each line: whether it was refused or drew unknown text, and where its output stands."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ntm.dialogue.state import State
from ntm.dialogue.toll import Toll
from ntm.dialogue.views import EnteredLine
from ntm.masking.masker import Masker
from ntm.sessions.output.patterns import Pattern

_MAX_REMEMBERED_COMMANDS = 256
_MATCH_S = 0.05
_COSTLY_PAGING_S = 1.0


class Listing(NamedTuple):
    command: str  # masked
    lines: range  # that it printed
    earlier_lines: range | None  # the same, when it last ran
    visited: str  # the device behind a typed login at which it ran, if any


class Result(NamedTuple):
    rejected: Sequence[int] = ()  # by their places in the paste
    unexpected: Sequence[int] = ()
    warnings: Sequence[str] = ()
    listing: Listing | None = None
    outcome: str = ""  # for the audit, once the line has ended


class Expectation(NamedTuple):
    """What a write has said of one of its lines."""

    place: int = 1
    fails_safe: bool = False  # unknown output counts against it
    allow_output: Pattern | None = None
    skipped_lines: int = 0  # of a file, before the paste's first

    def is_surprised_by(self, lines: list[str]) -> bool:
        if not (self.fails_safe and lines):
            return False
        return not self.allow_output or any(self.allow_output.find(line, _MATCH_S) < 0 for line in lines)


class Results:
    def __init__(self, masker: Masker, spelled_out: Callable[[str], str], earlier: "Results | None" = None) -> None:
        """It keeps the outputs of an `earlier` one, if the session is opened again."""
        self._spelled_out = spelled_out
        self._asking = ""  # the read whose question is open
        self._masker = masker
        self._expected, self._expected_of = Expectation(), 0  # the latest line, by its number in the dialogue
        self._reported = 0  # the number of the latest line whose result has been told
        self._late_refusal_reported = 0
        self._paging_reported = Toll()
        self._outputs: dict[tuple[str, str], range] = earlier._outputs if earlier else {}  # by device and command

    def expect(self, number: int, expectation: Expectation) -> None:
        self._expected, self._expected_of = expectation, number

    def take(self, line: EnteredLine, output: range, visited: str) -> Result:
        if line.number <= self._reported:
            return Result()
        expected = self._expected if line.number == self._expected_of else Expectation()
        number = expected.skipped_lines + expected.place
        rejected, warnings = [], ["help_in_line"] if line.is_cut_by_help else []
        if line.follows_refusal and line.number > self._late_refusal_reported:
            self._late_refusal_reported = line.number
            if expected.place > 1:
                rejected.append(number - 1)
            else:
                warnings.append("earlier_line_rejected")
        if line.is_refused:
            self._reported = line.number
            return Result([*rejected, number], (), warnings, outcome="rejected")
        if line.began_at.state is State.PROMPT:
            self._asking = line.display if line.is_read and not line.is_finished else ""
        if not line.is_finished:
            return Result(rejected, (), warnings)
        self._reported = line.number
        # The model's patterns see masked text only, or they could be used to test guesses at a secret.
        is_unexpected = expected.is_surprised_by([self._masker.text(text) for text in line.unknown_lines])
        listing = self._keep(line, expected.place, output, visited)
        if is_unexpected:
            return Result(rejected, [number], warnings, listing, "unexpected")
        return Result(rejected, (), warnings, listing, "ok")

    def take_costly_pages(self, paging: Toll) -> int:
        """The pages turned since the last reply, if turning paging off would have paid; otherwise 0."""
        new, self._paging_reported = paging.since(self._paging_reported), paging
        return new.pages if new.seconds > _COSTLY_PAGING_S else 0

    def _keep(self, line: EnteredLine, place: int, output: range, visited: str) -> Listing | None:
        if line.began_at.state is State.QUESTION and self._asking:
            typed, self._asking = f"{self._asking} {line.display}", ""  # it asked for its parameters
        elif line.began_at.state is State.PROMPT and (place == 1 or line.is_read or line.has_own_output):
            typed = line.display  # a paste's changes must not push the listings out
        else:
            return None
        command = " ".join(self._masker.text(typed).split())
        key = visited, self._spelled_out(command)
        if line.is_cut_by_help or line.is_cut_short:
            return None
        earlier = self._outputs.pop(key, None)
        self._outputs[key] = output
        if len(self._outputs) > _MAX_REMEMBERED_COMMANDS:
            del self._outputs[next(iter(self._outputs))]
        return Listing(command, output, earlier, visited)
