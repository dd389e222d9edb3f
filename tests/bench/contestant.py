"""What a contestant must do, and the floor: a bare ssh in a PTY."""

import time
from collections.abc import Sequence
from pathlib import Path

from ntm.demo.switch import PASSWORD, USER
from tests.bench.channels import Mcp, Pty
from tests.bench.measure import compare, require
from tests.bench.outputs import PROMPT
from tests.bench.rig import Rig


class Contestant:
    """Holds one session at a time. Times are in seconds."""

    keeps_session = True
    sets_length = False  # turns the pager off by itself

    def __init__(self, rig: Rig) -> None:
        self.rig, self.home = rig, rig.home()

    def start(self) -> None:
        pass

    def login(self) -> float:
        raise NotImplementedError

    def run(self, command: str) -> tuple[float, list[str]]:
        """The time until the reply has ended, and its lines. Lines kept but not returned are fetched off the clock."""
        raise NotImplementedError

    def logout(self) -> None:
        pass

    def close(self) -> None:
        pass

    def enter(self) -> None:
        """Logs in and turns the pager off."""
        if self.keeps_session:
            self.login()
            if not self.sets_length:
                self.checked("terminal length 0", [])

    def checked(self, command: str, expected: list[str]) -> float:
        seconds, lines = self.run(command)
        compare(lines, expected)
        return seconds

    def ssh_command(self) -> list[str]:
        options = {
            "IgnoreUnknown": "ObscureKeystrokeTiming",
            "ObscureKeystrokeTiming": "no",  # it adds 20 ms to each command
            "StrictHostKeyChecking": "accept-new",
            "UserKnownHostsFile": self.home.path / "known_hosts",
            "PubkeyAuthentication": "no",
        }
        words = [f"-o{name}={value}" for name, value in options.items()]
        return ["ssh", "-F", "/dev/null", "-tt", *words, "-p", str(self.rig.device.ssh), f"{USER}@127.0.0.1"]


def between(command: str, text: str) -> list[str]:
    """The lines of a terminal's text, without the echo and the prompt."""
    lines = text.replace("\r", "").split("\n")
    return lines[lines[0].endswith(command) : -1 if lines[-1] == PROMPT else None]


class Server(Contestant):
    """An MCP server on stdio."""

    tool: str  # one that it must list
    mcp: Mcp | None = None

    def argv(self) -> Sequence[str | Path]:
        raise NotImplementedError

    def start(self) -> None:
        self.mcp = Mcp(self.argv(), self.home.environment, self.home.path)
        require(self.tool in (tools := self.mcp.greet()), tools)

    def close(self) -> None:
        if self.mcp:
            self.mcp.close()
            self.mcp = None


class Floor(Contestant):
    _pty: Pty | None = None

    def login(self) -> float:
        argv, began = self.ssh_command(), time.perf_counter()
        self._pty = Pty(argv, self.home.environment)
        self._pty.until("assword:")
        self._pty.type(f"{PASSWORD}\r")
        self._pty.until(PROMPT)
        return time.perf_counter() - began

    def run(self, command: str) -> tuple[float, list[str]]:
        began = time.perf_counter()
        self._pty.type(f"{command}\r")
        pieces = self._pty.until(PROMPT)
        return time.perf_counter() - began, between(command, b"".join(pieces).decode())

    def logout(self) -> None:
        if self._pty:
            self._pty.close()
            self._pty = None

    close = logout
