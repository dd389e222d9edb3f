"""A terminal with a clock that the test moves, fed whole, byte by byte or at random splits."""

import random
from collections.abc import Sequence

from ntm.dialects.files import load_rulebook
from ntm.dialogue.answers import LineQuestions
from ntm.dialogue.dialogue import Dialogue, Size
from ntm.dialogue.events import PageTurn, Stroke
from ntm.dialogue.state import State
from ntm.masking.masker import Masker
from ntm.masking.rules import mask_rules_of
from ntm.masking.vault import Vault
from ntm.screen.pictures import Drawing, Frame
from ntm.screen.replay import Replay
from ntm.sessions.output.stream import MaskedStream
from ntm.sessions.terminal import Terminal

SPLITS = ["whole", "bytes", 1, 2, 3]  # a number seeds random splits


class Wire:
    def __init__(
        self,
        split: str | int = "whole",
        *,
        stored: tuple[str, ...] = (),
        encoding: str = "utf-8",
        size: Size | None = None,
        masks: bool = True,
    ) -> None:
        self._split, self._random = split, random.Random(split)
        self.vault, rules, size = Vault(), load_rulebook(), size or Size()
        for value in stored:
            self.vault.add_stored(value)
        self._text: list[str] = []
        self._replayed: list[str] = []
        self.masker = Masker(mask_rules_of(rules), self.vault, "sw1", device_secrets=masks)
        self._replay = Replay(*size, self._replayed.append)
        self.drawings: list[Drawing] = []
        self._replay.broadcast.watchers.append(self.drawings.append)
        self._stream = MaskedStream(rules, self.masker, self._replay, self._keep)
        self._terminal = Terminal(rules, self._stream, size, encoding, LineQuestions())
        self.shown: list[str] = []  # everything that a watcher, a transcript or a reply could have held
        self.now = 0.0
        self.sent = ""  # by ntm itself
        self._start = 0

    def _keep(self, lines: str) -> int:
        self._text.append(lines)
        return lines.count("\n")

    @property
    def dialogue(self) -> Dialogue:
        return self._terminal.dialogue

    @property
    def tail(self) -> str:
        return self._stream.tail

    @property
    def replay(self) -> str:
        return "".join(self._replayed)

    @property
    def is_guess(self) -> bool:
        return self.dialogue.status.guessed

    @property
    def is_refused(self) -> bool:
        line = self.dialogue.entered_line()
        return bool(line and line.is_refused)

    def say(self, data: str | bytes) -> None:
        data = data.encode("latin-1") if isinstance(data, str) else data
        while data:
            size = {"whole": len(data), "bytes": 1}.get(self._split) or self._random.choice([1, 2, 3, 7, 30, 200])
            self.now += 0.001 if self._split == "bytes" else 0.00001
            self.sent += self._terminal.received(data[:size], self.now)
            self.shown.append(self.tail)
            data = data[size:]

    def type(self, text: str, display: str | None = None, secrets: Sequence[str] = ()) -> None:
        self._start = len(self.lines)
        self._terminal.sent(Stroke(text, display), self.now, secrets)

    def after(self, seconds: float) -> State:
        self.now += seconds
        self._terminal.tick(self.now)
        self.shown.append(self.tail)
        return self.dialogue.status.state

    def soon(self) -> State:
        """The state once the short silences have passed."""
        return self.after(0.15)

    def turn(self) -> str:
        assert self.after(0.7) is State.PAGER and not self.is_guess
        self.sent += (key := self.dialogue.page_key)
        self._terminal.sent(PageTurn(), self.now)
        return key

    def resize(self, columns: int, rows: int) -> None:
        self._terminal.resize(Size(columns, rows))

    def close(self) -> None:
        self._terminal.close("", self.now)

    def at(self, prompt: str) -> "Wire":
        self.say(prompt)
        assert self.soon() is State.PROMPT
        return self

    def run(self, command: str, reply: str | bytes) -> State:
        self.type(f"{command}\r")
        self.say(reply)
        return self.soon()

    @property
    def lines(self) -> list[str]:
        return "".join(self._text).split("\n")[:-1]

    @property
    def output(self) -> list[str]:
        """The lines after the latest echo."""
        return self.lines[self._start + 1 :]

    @property
    def screen(self) -> str:
        return self._replay.snapshot()()

    @property
    def opening(self) -> list[Drawing]:
        """What a watcher would be sent who came now."""
        return self._replay.broadcast.opening(200)

    @property
    def watched(self) -> str:
        """All text that a watcher was sent."""
        frames = [drawing for drawing in self.drawings if isinstance(drawing, Frame)]
        rows = [row.text for frame in frames for row in [*frame.history, *(row for _, row in frame.changes)]]
        return "\n".join(["".join(drawing for drawing in self.drawings if isinstance(drawing, str)), *rows])

    @property
    def everything(self) -> str:
        return "\n".join([*self.lines, *self.shown, self.replay, self.screen, self.watched])
