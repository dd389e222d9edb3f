"""A client that a test can kill, or have vanish in mid-call, which the SDK's does not allow."""

import asyncio
import contextlib
import itertools
import json
from collections.abc import AsyncIterator
from types import SimpleNamespace

from tests.support.client import Ntm
from tests.support.home import NTM, Home

GREETING = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}


class RawClient:
    def __init__(self, front: asyncio.subprocess.Process) -> None:
        self.front = front
        self._numbers = itertools.count(1)
        self._answers: dict[int, asyncio.Future] = {}
        self._reading = asyncio.create_task(self._read())

    async def greet(self) -> None:
        await self._ask("initialize", GREETING)
        self._send(method="notifications/initialized")

    async def call_tool(self, name: str, arguments: dict) -> SimpleNamespace:
        result = await self._ask("tools/call", {"name": name, "arguments": arguments})
        return SimpleNamespace(content=[SimpleNamespace(**result["content"][0])], is_error=result.get("isError", False))

    async def end(self, signal: int | None = None) -> int:
        """By closing its input, or by a signal. Returns the exit status."""
        if signal:
            self.front.send_signal(signal)
        else:
            self.front.stdin.close()
        return await asyncio.wait_for(self.front.wait(), 20)

    async def _ask(self, method: str, params: dict) -> dict:
        number = next(self._numbers)
        self._answers[number] = asyncio.get_running_loop().create_future()
        self._send(id=number, method=method, params=params)
        return await self._answers[number]

    def _send(self, **message: object) -> None:
        self.front.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    async def _read(self) -> None:
        while line := await self.front.stdout.readline():
            message = json.loads(line)
            if "result" in message and not (answer := self._answers.pop(message["id"])).done():
                answer.set_result(message["result"])
        for answer in self._answers.values():
            answer.cancel()


@contextlib.asynccontextmanager
async def raw_serving(home: Home, *before: str, **environment: str) -> AsyncIterator[Ntm]:
    """`before` is a program that runs the front."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], asyncio.subprocess.PIPE)
    front = await asyncio.create_subprocess_exec(
        *before, NTM, "serve", env=home.environment | environment, cwd=home.project, limit=1 << 20, **pipes
    )
    client = RawClient(front)
    try:
        await client.greet()
        yield Ntm(client, home)
    finally:
        await client.end()
