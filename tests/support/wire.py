"""The terminal core with a clock that the test moves, fed whole, byte by byte or at random splits."""

import random

from ntm.dialects.files import load_rulebook
from ntm.dialogue.state import State
from ntm.masking.masker import Masker
from ntm.masking.vault import Vault
from ntm.sessions.terminal import Terminal

SPLITS = ["whole", "bytes", 1, 2, 3]  # a number seeds random splits


class Wire:
    def __init__(self, split: str | int = "whole", *, stored: tuple[str, ...] = (), encoding: str = "utf-8") -> None:
        self._split, self._random = split, random.Random(split)
        self.vault, rules = Vault(), load_rulebook()
        for value in stored:
            self.vault.add_stored(value)
        self._text: list[str] = []
        self.terminal = Terminal(rules, Masker(rules.masks, self.vault, "sw1"), self._text.append, encoding=encoding)
        self.shown: list[str] = []  # everything that a watcher, a transcript or a reply could have held
        self.terminal.replay.listener = self._replayed
        self.replay = ""
        self.now = 0.0
        self.sent = ""  # by ntm itself
        self._start = 0

    def _replayed(self, text: str) -> None:
        self.replay += text

    def say(self, data: str | bytes) -> None:
        """The state is asked for after each read, as the wait loop does."""
        data = data.encode("latin-1") if isinstance(data, str) else data
        while data:
            size = {"whole": len(data), "bytes": 1}.get(self._split) or self._random.choice([1, 2, 3, 7, 30, 200])
            self.now += 0.001 if self._split == "bytes" else 0.00001
            self.sent += self.terminal.feed(data[:size], self.now)
            self.terminal.state(self.now)
            self.shown.append(self.terminal.tail)
            data = data[size:]

    def type(self, text: str, **arguments) -> None:
        self._start = len(self.lines)
        self.terminal.typed(text, self.now, **arguments)

    def after(self, seconds: float) -> State:
        self.now += seconds
        return self.terminal.state(self.now)

    def soon(self) -> State:
        """The state once the short silences have passed."""
        return self.after(0.15)

    def turn(self) -> str:
        assert self.after(0.7) is State.PAGER
        self.sent += (key := self.terminal.turn_page(self.now))
        return key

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
    def everything(self) -> str:
        return "\n".join([*self.lines, *self.shown, self.replay, self.terminal.replay.snapshot()()])
