"""Plays a transcript to the terminal core, with no device and no clock.

`python -m tests.operator.replay FILE.cast` prints what test_transcripts.py expects in FILE.txt.
"""

import json
import sys
from dataclasses import dataclass, field
from pathlib import Path

from ntm.dialects.files import load_rulebook
from ntm.dialogue.state import State
from ntm.masking.masker import Masker
from ntm.masking.vault import Vault
from ntm.sessions.terminal import Terminal


@dataclass
class Replayed:
    lines: list[str] = field(default_factory=list)
    inputs: list[tuple[str, str]] = field(default_factory=list)  # each with the state that it was typed in

    def __str__(self) -> str:
        return "\n".join([*(f"{state}: {text!r}" for state, text in self.inputs), "", *self.lines]) + "\n"


def replay(path: Path) -> Replayed:
    header, *events = map(json.loads, path.read_text().splitlines())
    rules, result = load_rulebook(), Replayed()
    masker = Masker(rules.masks, Vault(), "replay", device_secrets=False)  # it is masked already
    size = {"columns": header["width"], "rows": header["height"]}
    terminal = Terminal(rules, masker, lambda lines: result.lines.extend(lines.split("\n")[:-1]), **size)
    for now, direction, text in events:
        if direction == "o":
            terminal.feed(text.encode(), now)
            continue
        # The device was waiting, however soon the input came.
        state = terminal.state(now + 60)
        result.inputs.append((str(state), text))
        if state is State.PAGER and text == " ":
            terminal.turn_page(now)
        else:
            terminal.typed(text, now)
    terminal.close()
    return result


if __name__ == "__main__":
    print(replay(Path(sys.argv[1])), end="")
