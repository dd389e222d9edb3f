"""ntm as a contestant, on its default settings."""

import re
from pathlib import Path

from ntm.demo.switch import USER
from tests.bench.contestant import Server, between
from tests.bench.measure import require
from tests.bench.outputs import PROMPT
from tests.bench.rig import ENTRY, Rig
from tests.support.client import line_range
from tests.support.home import NTM


def status(reply: str) -> dict[str, str]:
    return dict(re.findall(r"(\w+)=([^\s\]]+)", reply.partition("\n")[0]))


class Ntm(Server):
    tool = "terminal_write"
    session = ""

    def argv(self) -> list[str]:
        return [NTM, "serve"]

    def open(self, **arguments: object) -> tuple[float, str]:
        login = {"host": "127.0.0.1", "port": self.rig.device.ssh, "username": USER, "password_entry": ENTRY}
        seconds, reply = self.mcp.call("open_session", **login | {"host_key_policy": "accept_new"} | arguments)
        self.session = status(reply)["session"]
        return seconds, reply

    def login(self) -> float:
        seconds, reply = self.open()
        require(status(reply)["state"] == "prompt" and reply.endswith(PROMPT), reply)
        return seconds

    def call(self, tool: str, /, **arguments: object) -> tuple[float, str]:
        return self.mcp.call(tool, **{"session_id": self.session} | arguments)

    def write(self, data: str, **arguments: object) -> tuple[float, str]:
        seconds, reply = self.call("terminal_write", data=data, **arguments)
        keys = status(reply)
        require(keys.get("state") == "prompt" and not keys.keys() & {"rejected", "unsent", "dropped"}, reply)
        return seconds, reply

    def run(self, command: str) -> tuple[float, list[str]]:
        seconds, reply = self.write(command)
        return seconds, between(command, self.whole(reply))

    def whole(self, reply: str) -> str:
        """The reply's text with its omitted lines put back. The last of them must also be found by a search."""
        text = reply.partition("\n")[2]
        if not (omitted := status(reply).get("omitted")):
            return text
        wanted, lines = line_range(omitted), list[str]()
        while left := wanted[len(lines) :]:
            _, page = self.call("read_output", offset=left.start, limit=min(len(left), 600))
            require(line_range(status(page).get("lines", "0-0")) == left[:600] and "omitted" not in status(page), page)
            lines += page.split("\n")[1:]
        _, found = self.call("read_output", offset=wanted.start, grep=f"^{re.escape(lines[-1])}$")
        require(f"{wanted[-1]}:{lines[-1]}" in found, found)
        return text.replace(f"[... lines {omitted} omitted ...]", "\n".join(lines))

    def logout(self) -> None:
        self.call("close_session")

    def proc(self, name: str) -> Path:
        return Path(f"/proc/{self.home.server_pid()}/{name}")

    def restart(self) -> None:
        """The daemon stays."""
        super().close()
        self.start()

    def close(self) -> None:
        super().close()
        self.home.stop_daemons()


def started(rig: Rig) -> Ntm:
    ntm = rig.own(Ntm(rig))
    ntm.start()
    return ntm


def entered(rig: Rig) -> Ntm:
    ntm = started(rig)
    ntm.enter()
    return ntm
