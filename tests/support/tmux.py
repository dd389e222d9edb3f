"""A tmux server of a test's own, as a real terminal to look at."""

import shlex
import subprocess
from collections.abc import Callable
from pathlib import Path

from tests.support.client import eventually


class Tmux:
    def __init__(self, folder: Path, environment: dict[str, str]) -> None:
        self._command = ["tmux", "-u", "-f", "/dev/null", "-S", str(folder / "tmux.sock")]
        self._environment = environment | {"LANG": "C.UTF-8", "SHELL": "/bin/sh"}
        self._count = 0

    def run(self, *arguments: object, check: bool = True) -> str:
        argv = [*self._command, *map(str, arguments)]
        return subprocess.run(argv, env=self._environment, check=check, capture_output=True, text=True).stdout

    def open(self, *argv: object, columns: int = 80, rows: int = 24) -> "Pane":
        """The window outlasts the program."""
        self._count += 1
        command = f"{shlex.join(map(str, argv))}; exec cat"
        options = ["set", "-g", "status", "off", ";", "set", "-s", "escape-time", 0, ";"]
        self.run(*options, "new-session", "-d", "-s", f"s{self._count}", "-x", columns, "-y", rows, command)
        return Pane(self, f"s{self._count}:")

    def close(self) -> None:
        self.run("kill-server", check=False)


class Pane:
    def __init__(self, tmux: Tmux, name: str) -> None:
        self._tmux, self._name = tmux, name

    def _run(self, command: str, *arguments: object) -> str:
        return self._tmux.run(command, "-t", self._name, *arguments)

    @property
    def rows(self) -> list[str]:
        return self._run("capture-pane", "-p").split("\n")[:-1]

    @property
    def styled_rows(self) -> list[str]:
        return self._run("capture-pane", "-p", "-e").split("\n")[:-1]

    @property
    def text(self) -> str:
        return "\n".join(self.rows)

    @property
    def all_lines(self) -> list[str]:
        """With the history, and with wrapped lines joined."""
        return [line.rstrip() for line in self._run("capture-pane", "-p", "-J", "-S", "-").split("\n")]

    @property
    def cursor(self) -> tuple[int, int]:
        row, column = self.tell("#{cursor_y} #{cursor_x}").split()
        return int(row), int(column)

    def tell(self, variables: str) -> str:
        return self._run("display-message", "-p", variables).strip()

    def press(self, *keys: str) -> None:
        """By tmux's names. Anything else is typed as text."""
        self._run("send-keys", *keys)

    def resize(self, columns: int, rows: int) -> None:
        self._run("resize-window", "-x", columns, "-y", rows)

    async def until(self, condition: Callable[[], object], *others: "Pane") -> None:
        try:
            await eventually(condition)
        except TimeoutError:
            screens = ["\n".join([*pane.styled_rows, str(pane.cursor)]) for pane in (self, *others)]
            raise AssertionError("The screen shows:\n" + "\nand the other:\n".join(screens)) from None

    async def shows(self, text: str) -> None:
        await self.until(lambda: text in self.text)
