"""Plays a transcript to the terminal core, with no device and no clock.

`python -m tests.operator.replay FILE.cast` prints what test_transcripts.py expects in FILE.txt.
"""

import json
import sys
from dataclasses import dataclass, field
from pathlib import Path

from ntm.dialogue.dialogue import Size
from ntm.dialogue.state import State
from tests.support.wire import Wire


@dataclass
class Replayed:
    lines: list[str] = field(default_factory=list)
    inputs: list[tuple[str, str]] = field(default_factory=list)  # each with the state that it was typed in

    def __str__(self) -> str:
        return "\n".join([*(f"{state}: {text!r}" for state, text in self.inputs), "", *self.lines]) + "\n"


def replay(path: Path) -> Replayed:
    header, *events = map(json.loads, path.read_text().splitlines())
    wire, inputs = Wire(size=Size(header["width"], header["height"]), masks=False), []  # it is masked already
    for _, direction, text in events:
        if direction == "o":
            wire.say(text.encode())
            continue
        if direction == "r":
            wire.resize(*map(int, text.split("x")))
            continue
        inputs.append((str(state := wire.after(60)), text))  # the device was waiting, however soon the input came
        if state is State.PAGER and text == " " and not wire.is_guess:
            wire.turn()
        else:
            wire.type(text)
    wire.close()
    return Replayed(wire.lines, inputs)


if __name__ == "__main__":
    print(replay(Path(sys.argv[1])), end="")
