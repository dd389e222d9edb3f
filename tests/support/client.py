"""The real server over stdio, driven by the SDK's client."""

import asyncio
import contextlib
import json
import re
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from mcp import Client, StdioServerParameters

from ntm.demo.switch import USER
from tests.support.home import NTM, Home


@dataclass
class Reply:
    text: str
    is_error: bool

    def __post_init__(self) -> None:
        self.status, *self.lines = self.text.split("\n")
        # After an error's message there may be the session's status line and unread output.
        status_lines = [self.status, *[line for line in self.lines if line.startswith("[session=")][: self.is_error]]
        self.keys = dict(pair for line in reversed(status_lines) for pair in re.findall(r"(\w+)=([^\s\]]+)", line))
        self.state, self.error = self.keys.get("state"), self.keys.get("error")
        self.is_guess = self.keys.get("guessed") == "true"
        self.output = self.lines[1:-1]  # between the echo and the prompt

    def __repr__(self) -> str:
        return self.text[:3000]


class Ntm:
    def __init__(self, client: Client, home: Home) -> None:
        self.client, self.home = client, home
        self.replies: list[str] = []

    async def call(self, tool: str, /, **arguments: object) -> Reply:
        result = await self.client.call_tool(tool, arguments)
        (block,) = result.content
        self.replies.append(block.text)
        assert len(block.text.encode()) < 40_000 and block.text.count("\n") < 1500
        assert "internal_error" not in block.text, (self.home.state / "server.log").read_text()
        return Reply(block.text, result.is_error)

    async def try_open(self, port: int | None, **arguments: object) -> Reply:
        """Logs in to a loopback port as the simulated switch's user. Pass None to leave an argument out."""
        defaults = {
            "host": "127.0.0.1",
            "username": USER,
            "password_entry": "net/login",
            "host_key_policy": "accept_new",
        }
        return await self.call("open_session", port=port, **defaults | arguments)

    async def open(self, port: int | None, **arguments: object) -> "Terminal":
        reply = await self.try_open(port, **arguments)
        assert not reply.is_error, reply
        return Terminal(self, reply)

    async def resume(self, name: str, **arguments: object) -> "Terminal":
        reply = await self.call("open_session", resume=name, **arguments)
        assert not reply.is_error, reply
        return Terminal(self, reply)

    def audit(self) -> list[dict]:
        return [json.loads(line) for line in (self.home.state / "audit.jsonl").read_text().splitlines()]

    def everything_kept(self) -> str:
        """All replies, and every file that the server wrote."""
        files = [
            path for folder in (self.home.state, self.home.runtime) for path in folder.rglob("*") if path.is_file()
        ]
        return "\n".join([*self.replies, *(path.read_text(errors="replace") for path in files)])


class Terminal:
    """One session, or one group."""

    def __init__(self, ntm: Ntm, opening: Reply, session_id: str = "") -> None:
        self._ntm, self.opening, self.id = ntm, opening, session_id or opening.keys["session"]

    @property
    def members(self) -> list["Terminal"]:
        """Of a group, in the order of its hosts' names."""
        listed = re.findall(r"^\[session=(\S+) state=", self.opening.text, re.MULTILINE)
        return [Terminal(self._ntm, self.opening, name) for name in sorted(",".join(listed).split(","))]

    async def call(self, tool: str, /, **arguments: object) -> Reply:
        return await self._ntm.call(tool, session_id=self.id, **arguments)

    async def write(self, data: str | None = None, **arguments: object) -> Reply:
        return await self.call("terminal_write", data=data, **arguments)

    async def read(self, **arguments: object) -> Reply:
        return await self.call("terminal_read", **arguments)

    async def secret(self, entry: str, **arguments: object) -> Reply:
        return await self.call("terminal_write_secret", entry=entry, **arguments)

    async def close(self) -> Reply:
        return await self.call("close_session")


@contextlib.asynccontextmanager
async def serving(home: Home, **environment: str) -> AsyncIterator[Ntm]:
    server = StdioServerParameters(command=NTM, args=["serve"], env=home.environment | environment, cwd=home.project)
    async with Client(server) as client:
        yield Ntm(client, home)


def line_range(text: str) -> range:
    """The numbers behind `lines=A-B` or `omitted=A-B`."""
    first, last = map(int, text.split("-"))
    return range(first, last + 1)


async def eventually(condition: Callable[[], object], timeout: float = 20) -> None:
    async with asyncio.timeout(timeout):
        while not condition():
            await asyncio.sleep(0.02)
