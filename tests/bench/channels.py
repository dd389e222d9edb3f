"""The ways the benchmark talks to a child: JSON lines, MCP on top of them, and a PTY. Every wait has a limit."""

import contextlib
import json
import os
import select
import signal
import subprocess
import termios
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tests.bench.measure import Wrong, require

PATIENCE_S = 60


def _read(descriptor: int, deadline: float) -> bytes:
    left = deadline - time.monotonic()
    if left <= 0 or not select.select([descriptor], [], [], left)[0]:
        raise Wrong(f"no answer in {PATIENCE_S} s")
    if not (data := os.read(descriptor, 65536)):
        raise Wrong("the program ended")
    return data


class JsonLines:
    def __init__(self, argv: Sequence[str | Path], environment: dict[str, str], folder: Path) -> None:
        self._log = folder / "stderr.log"
        with self._log.open("ab") as log:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
            # Not a new session: its leader would acquire the PTY that scrapli opens for ssh, and the login would fail.
            self.process = subprocess.Popen(argv, env=environment, cwd=folder, process_group=0, **pipes)
        self._unread = bytearray()

    def send(self, message: object) -> None:
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def receive(self) -> Any:
        deadline, searched = time.monotonic() + PATIENCE_S, 0
        while (end := self._unread.find(b"\n", searched)) < 0:
            searched = len(self._unread)
            try:
                self._unread += _read(self.process.stdout.fileno(), deadline)
            except Wrong as error:
                raise Wrong(f"{error}: {self._log.read_text(errors='replace')[-120:]}") from None
        line, self._unread = self._unread[:end], self._unread[end + 1 :]
        return json.loads(line)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        try:
            self.process.wait(10)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        self.process.stdout.close()


class Mcp(JsonLines):
    """The one client for every server. The SDK's would add more time than the fastest of them takes."""

    _id = 0

    def greet(self) -> list[str]:
        """Returns the names of the tools."""
        client = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.result()
        self.send({"jsonrpc": "2.0", "method": "notifications/initialized"})
        self.request("tools/list", {})
        return [tool["name"] for tool in self.result()["tools"]]

    def request(self, method: str, parameters: dict[str, object]) -> None:
        self._id += 1
        self.send({"jsonrpc": "2.0", "id": self._id, "method": method, "params": parameters})

    def result(self) -> dict[str, Any]:
        for _ in range(1000):  # notifications may come first
            if (message := self.receive()).get("id") == self._id:
                break
        require("result" in message, message)
        return message["result"]

    def call(self, tool: str, /, **arguments: object) -> tuple[float, str]:
        """The seconds from encoding the request to having decoded the reply, and the reply's text."""
        began = time.perf_counter()
        self.request("tools/call", {"name": tool, "arguments": arguments})
        result = self.result()
        seconds = time.perf_counter() - began
        text = "".join(block["text"] for block in result["content"])
        require(not result.get("isError"), text)
        return seconds, text


class Pty:
    def __init__(self, argv: list[str], environment: dict[str, str]) -> None:
        self._master, slave = os.openpty()
        termios.tcsetwinsize(slave, (100, 200))
        # posix_spawn costs the same whatever this process's size. Opening the terminal makes it the controlling one.
        actions = [(os.POSIX_SPAWN_OPEN, 0, os.ttyname(slave), os.O_RDWR, 0)]
        actions += [(os.POSIX_SPAWN_DUP2, 0, 1), (os.POSIX_SPAWN_DUP2, 0, 2)]
        self._pid = os.posix_spawnp(argv[0], argv, environment, file_actions=actions, setsid=True)
        os.close(slave)

    def type(self, text: str) -> None:
        os.write(self._master, text.encode())

    def until(self, text: str) -> list[bytes]:
        """The pieces read, unjoined: the floor must do no more than read."""
        deadline, wanted, pieces, recent = time.monotonic() + PATIENCE_S, text.encode(), [], b""
        while wanted not in recent:
            pieces.append(_read(self._master, deadline))
            recent = recent[-len(wanted) :] + pieces[-1]
        return pieces

    def close(self) -> None:
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
        os.close(self._master)
