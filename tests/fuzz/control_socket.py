"""The daemon's socket, in this process, with one simulated session behind it and no way to any host."""

import asyncio
import contextlib
import json
import os
import socket
from unittest import mock

from ntm.daemon.listener import Listener
from ntm.daemon.requests import Requests
from ntm.demo.switch import Switch
from ntm.operator.protocol import VERSION
from ntm.service import machine
from tests.support.virtual_ntm import VirtualNtm

_OPS = [
    "list",
    "attach",
    "close",
    "follow",
    "stay",
    "open",
    "serve",
    "dismiss",
    "take",
    "give",
    "type",
    "resize",
    "draw",
    "print",
]
_KEYS = ["v", "op", "id", "group", "environment", "folder", "arguments", "text", "size"]
_VALUES = [
    None,
    True,
    -1,
    0,
    80,
    10**30,
    1e400,
    "",
    "\ud800",
    "\0",
    "\r",
    "\x03",
    [],
    [80, 24],
    [-1, 10**9],
    [[]],
    [1e400, 1],
    {},
]
_VALUES += [{"host": "x", "protocol": "telnet", "allow_telnet": True}, {"host": "sw[1-9]"}, {"HOME": 1}, {"port": {}}]


def control_socket(data: bytes) -> None:
    """Whatever is sent, nothing fails unhandled, and the keyboard and every descriptor are given back."""
    descriptors = len(os.listdir("/dev/fd"))
    with asyncio.Runner() as runner:
        failures = []
        runner.get_loop().set_exception_handler(lambda _, context: failures.append(context))
        runner.run(_visit(data))
    assert not failures and len(os.listdir("/dev/fd")) == descriptors


def _line(part: bytes, session_id: str) -> bytes:
    """A valid message with some of its values changed, or after a high first byte, the bytes themselves."""
    if not part or part[0] > 200:
        return part[1:] + b"\n"
    message = {"v": VERSION, "op": _OPS[part[0] % len(_OPS)], "id": session_id, "group": None, "text": "show clock"}
    message |= {"environment": {"HOME": "/nonexistent"}, "folder": "/", "arguments": {}, "size": [80, 24]}
    for key, value in zip(part[1::2], part[2::2], strict=False):
        message[_KEYS[key % len(_KEYS)]] = _VALUES[value % len(_VALUES)]
    return json.dumps(message).encode() + b"\n"


async def _visit(data: bytes) -> None:
    ntm = VirtualNtm()
    terminal = await ntm.open(Switch(privileged=True))
    listener = Listener(Requests(ntm.hub, lambda: None).answer)
    (ours, theirs), (wire, their_wire) = socket.socketpair(), socket.socketpair()
    with (
        ours,
        wire,
        their_wire,
        mock.patch.object(machine, "service_for_caller", lambda _: VirtualNtm(beside=ntm).service),
    ):
        first, *others = (_line(part, terminal.id) for part in data.split(b"\x7f"))
        socket.send_fds(ours, [first], [their_wire.fileno()] * (len(data) % 4))
        visit = listener.take(theirs)
        for line in others:
            for _ in range(10):
                await asyncio.sleep(0)
            with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                wire.send(line)
                ours.send(line)
        ours.shutdown(socket.SHUT_WR)
        await asyncio.wait_for(visit, 4)
    assert [summary.keyboard for summary in await ntm.hub.summaries()] in ([], ["model"])
    await ntm.service.leave()
    await ntm.hub.close_all()
    assert ntm.hub.is_empty
