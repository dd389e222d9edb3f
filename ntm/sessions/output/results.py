"""What became of each line: whether it was refused, and where its output stands."""

from collections.abc import Sequence
from typing import NamedTuple

from ntm.dialects.commands import CommandClass
from ntm.dialects.rulebook import Rulebook
from ntm.dialogue.state import State
from ntm.dialogue.views import EnteredLine

_MAX_REMEMBERED_COMMANDS = 256


class Listing(NamedTuple):
    lines: range  # that a finished command printed
    earlier_lines: range | None  # the same, when it last ran


class Result(NamedTuple):
    rejected: Sequence[int] = ()  # by their places in the paste
    warnings: Sequence[str] = ()
    listing: Listing | None = None


class Results:
    def __init__(self) -> None:
        self._places: dict[int, int] = {}  # of the latest line, by its number in the dialogue
        self._reported = 0  # the number of the latest line whose result has been told
        self._late_refusal_reported = 0
        self._outputs: dict[str, range] = {}  # by command, for `diff`

    def note_place(self, number: int, place: int) -> None:
        self._places = {number: place}

    def take(self, line: EnteredLine, output: range, rules: Rulebook) -> Result:
        if line.number <= self._reported:
            return Result()
        place = self._places.get(line.number, 1)
        rejected, warnings = [], ["help_in_line"] if line.is_cut_by_help else []
        if line.follows_refusal and line.number > self._late_refusal_reported:
            self._late_refusal_reported = line.number
            if place > 1:
                rejected.append(place - 1)
            else:
                warnings.append("earlier_line_rejected")
        if line.is_refused or line.is_finished:
            self._reported = line.number
        if line.is_refused:
            return Result([*rejected, place], warnings)
        return Result(rejected, warnings, self._keep(line, place, output, rules) if line.is_finished else None)

    def _keep(self, line: EnteredLine, place: int, output: range, rules: Rulebook) -> Listing | None:
        command = " ".join(line.display.split())
        # An answer or a secret is no command, and a paste's changes must not push the listings out.
        is_pasted_change = place > 1 and rules.commands.classify(command) is not CommandClass.READ
        if line.began_at.state is not State.PROMPT or is_pasted_change:
            return None
        listing = Listing(output, self._outputs.pop(command, None))
        self._outputs[command] = output
        if len(self._outputs) > _MAX_REMEMBERED_COMMANDS:
            del self._outputs[next(iter(self._outputs))]
        return listing
