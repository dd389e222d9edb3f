"""What became of each line: whether it was refused or drew unknown text, and where its output stands."""

from collections.abc import Sequence
from typing import NamedTuple

from ntm.dialogue.state import State
from ntm.dialogue.views import EnteredLine
from ntm.masking.masker import Masker
from ntm.sessions.output.patterns import Pattern

_MAX_REMEMBERED_COMMANDS = 256
_MATCH_S = 0.05


class Listing(NamedTuple):
    lines: range  # that a finished command printed
    earlier_lines: range | None  # the same, when it last ran


class Result(NamedTuple):
    rejected: Sequence[int] = ()  # by their places in the paste
    unexpected: Sequence[int] = ()
    warnings: Sequence[str] = ()
    listing: Listing | None = None


class Expectation(NamedTuple):
    """What a write has said of one of its lines."""

    place: int = 1
    fails_safe: bool = False  # unknown output counts against it
    allow_output: Pattern | None = None

    def is_surprised_by(self, lines: list[str]) -> bool:
        if not (self.fails_safe and lines):
            return False
        return not self.allow_output or any(self.allow_output.find(line, _MATCH_S) < 0 for line in lines)


class Results:
    def __init__(self, masker: Masker) -> None:
        self._masker = masker
        self._expected, self._expected_of = Expectation(), 0  # the latest line, by its number in the dialogue
        self._reported = 0  # the number of the latest line whose result has been told
        self._late_refusal_reported = 0
        self._outputs: dict[str, range] = {}  # by command, for `diff`

    def expect(self, number: int, expectation: Expectation) -> None:
        self._expected, self._expected_of = expectation, number

    def take(self, line: EnteredLine, output: range) -> Result:
        if line.number <= self._reported:
            return Result()
        expected = self._expected if line.number == self._expected_of else Expectation()
        rejected, warnings = [], ["help_in_line"] if line.is_cut_by_help else []
        if line.follows_refusal and line.number > self._late_refusal_reported:
            self._late_refusal_reported = line.number
            if expected.place > 1:
                rejected.append(expected.place - 1)
            else:
                warnings.append("earlier_line_rejected")
        if line.is_refused:
            self._reported = line.number
            return Result([*rejected, expected.place], (), warnings)
        if not line.is_finished:
            return Result(rejected, (), warnings)
        self._reported = line.number
        # The model's patterns see masked text only, or they could be used to test guesses at a secret.
        is_unexpected = expected.is_surprised_by([self._masker.text(text) for text in line.unknown_lines])
        unexpected = [expected.place] if is_unexpected else []
        return Result(rejected, unexpected, warnings, self._keep(line, expected.place, output))

    def _keep(self, line: EnteredLine, place: int, output: range) -> Listing | None:
        # An answer or a secret is no command, and a paste's changes must not push the listings out.
        if line.began_at.state is not State.PROMPT or (place > 1 and not line.is_read):
            return None
        command = " ".join(line.display.split())
        listing = Listing(output, self._outputs.pop(command, None))
        self._outputs[command] = output
        if len(self._outputs) > _MAX_REMEMBERED_COMMANDS:
            del self._outputs[next(iter(self._outputs))]
        return listing
