"""The peers, each driven by the calls that its tools or API are meant for."""

import json
import re
import shlex
import time
from pathlib import Path
from typing import Any

from ntm.demo.switch import PASSWORD, USER
from tests.bench.channels import PATIENCE_S, JsonLines
from tests.bench.contestant import Contestant, Server, between
from tests.bench.measure import require
from tests.bench.outputs import PROMPT
from tests.bench.peers import package
from tests.bench.rig import ENTRY


class Library(Contestant):
    """Timed inside a process in the library's environment, so it pays for no transport."""

    name: str
    sets_length = True
    _worker: JsonLines | None = None

    def start(self) -> None:
        python, worker = (
            self.rig.peers[package(self.name)].bin / "python",
            Path(__file__).with_name("library_worker.py"),
        )
        self._worker = JsonLines([python, "-P", worker, *self.name.split()], self.home.environment, self.home.path)

    def _ask(self, *request: object) -> tuple[float, str]:
        self._worker.send(request)
        seconds, text = self._worker.receive()
        require(seconds is not None, text)
        return seconds, text

    def login(self) -> float:
        return self._ask("login", self.rig.device.ssh, USER, PASSWORD)[0]

    def run(self, command: str) -> tuple[float, list[str]]:
        seconds, text = self._ask("run", command)
        return seconds, text.splitlines()

    def paste(self, lines: list[str]) -> float:
        """Entering and leaving the mode are off the clock."""
        self._ask("configure")
        seconds, _ = self._ask("paste", lines)
        self._ask("end")
        return seconds

    def logout(self) -> None:
        self._ask("logout")

    def close(self) -> None:
        if self._worker:
            self._worker.close()


class Scrapli(Library):
    name = "scrapli"


class ScrapliSsh2(Library):
    """Its other transport, which is often the faster."""

    name = "scrapli (libssh2)"


class Netmiko(Library):
    name = "netmiko"


class PeerServer(Server):
    name: str

    def argv(self) -> list[Path]:
        return [self.rig.peers[self.name].bin / self.name]

    def json(self, tool: str, /, **arguments: object) -> tuple[float, dict[str, Any]]:
        seconds, text = self.mcp.call(tool, **arguments)
        return seconds, json.loads(text)


class Expty(PeerServer):
    """It gets the floor's ssh command and the exact prompt."""

    name, tool = "expty-mcp", "exec_expect"

    def login(self) -> float:
        began = time.perf_counter()
        self.json("spawn", command=shlex.join(self.ssh_command()))
        self.json("expect", patterns=["assword:"])
        _, reply = self.json("expect", patterns=[PROMPT], command=PASSWORD)
        require(reply["matched"], reply)
        return time.perf_counter() - began

    def run(self, command: str) -> tuple[float, list[str]]:
        seconds, reply = self.json("exec_expect", command=command, prompts=[PROMPT], timeout=30)
        require(reply["success"], reply)
        return seconds, between(command, reply["output"])

    def logout(self) -> None:
        self.mcp.call("close_session")


class NetmikoMcp(PeerServer):
    """It logs in for each command, and saves a long reply to a file."""

    name, tool = "netmiko-mcp", "send_show_command"
    keeps_session = False

    def argv(self) -> list[Path]:
        device = {"device_type": "cisco_ios", "host": "127.0.0.1", "port": self.rig.device.ssh}
        inventory = {"switch": device | {"username": USER, "password": PASSWORD}}
        (self.home.path / ".netmiko.yml").write_text(json.dumps(inventory))
        (self.home.path / "commands.yml").write_text(json.dumps({"allowed_commands": ["show *"]}))
        return super().argv()

    def run(self, command: str) -> tuple[float, list[str]]:
        seconds, text = self.mcp.call("send_show_command", device_name="switch", command=command)
        if saved := re.match(r"Output too large.* saved as '(.+?)'", text):
            _, page = self.mcp.call("read_device_output", device_name="switch", filename=saved[1], limit=10**7)
            text = page.partition("\n")[2]
        return seconds, text.splitlines()


class NetworkTerminalMcp(PeerServer):
    """A write and a read for each command. Its buffer is raised from 1 MB to ntm's size, or it would cut."""

    name, tool = "network-terminal-mcp", "terminal_write"

    def argv(self) -> list[Path]:
        self.home.set_policy("runtime: {max_session_buffer_bytes: 67108864}")
        return super().argv()

    def login(self) -> float:
        target = {"host": "127.0.0.1", "port": self.rig.device.ssh, "host_key_policy": "accept_new"}
        seconds, reply = self.json("open_session", **target, credentials={"username": USER, "entry": ENTRY})
        require(reply["prompt"] == PROMPT, reply)
        self._session = {"session_id": reply["session_id"]}
        return seconds

    def run(self, command: str) -> tuple[float, list[str]]:
        writing, _ = self.json("terminal_write", **self._session, data=command)
        reading, reply = self.json("terminal_read", **self._session, timeout=PATIENCE_S / 2)
        rest = self.json("read_output", **self._session, limit=10**8)[1]["output"] if reply["truncated"] else ""
        return writing + reading, between(command, reply["output"] + rest)

    def logout(self) -> None:
        self.json("close_session", **self._session)


RIVALS = {rival.name: rival for rival in (Scrapli, ScrapliSsh2, Netmiko, Expty, NetmikoMcp, NetworkTerminalMcp)}
