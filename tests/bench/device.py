"""The simulated switch as a process of its own. It prints its addresses, and ends when its stdin does."""

import asyncio
import functools
import itertools
import json
import re
import sys
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import asyncssh

from ntm.demo.line_editor import LineEditor
from ntm.demo.switch import Switch
from tests.bench import outputs
from tests.support.lab import Lab

Read = Callable[[], Awaitable[bytes]]
Command = Callable[[LineEditor], Awaitable[None]]
_WILL_ECHO_AND_SUPPRESS_GO_AHEAD = b"\xff\xfb\x01\xff\xfb\x03"
_TELNET_OPTION = re.compile(rb"\xff[\xfb-\xfe].", re.DOTALL)
_LONGEST_FLOOD_S = 60


@functools.cache
def _wire(lines: Callable[..., list[str]], *arguments: int) -> bytes:
    """Cached, so that after a warm-up the device's own work stays out of the figures."""
    return "".join(f"{line}\r\n" for line in lines(*arguments)).encode()


def _in_turn(*makers: Callable[[], bytes]) -> Command:
    turns = itertools.cycle(makers)

    async def command(editor: LineEditor) -> None:
        editor.say_bytes(next(turns)())

    return command


def _editions(count: int) -> list[bytes]:
    return [_wire(outputs.secret_config, count, edition) for edition in range(outputs.SECRET_EDITIONS)]


async def _serve(read: Read, write: Any) -> None:
    """Each connection gets a switch of its own, so that no round sees another's changes."""

    async def flood(editor: LineEditor) -> None:
        deadline = time.monotonic() + _LONGEST_FLOOD_S
        while time.monotonic() < deadline:
            editor.say_bytes(_wire(outputs.macs, 5000))
            await write.__self__.drain()  # as fast as the reader takes it, and no faster
            await asyncio.sleep(0)

    # scrapli and netmiko set the width when they log in.
    extra = {"show flood": flood, "term width 512": _in_turn(bytes), "terminal width 511": _in_turn(bytes)}
    for count in outputs.COLOUR_SIZES:
        extra[f"show colour {count}"] = _in_turn(functools.partial(_wire, outputs.coloured_macs, count))
    for count in outputs.FRAME_COUNTS:
        extra[f"show frames {count}"] = _in_turn(functools.partial(_wire, outputs.frames, count))
    for count in (outputs.SMALL, outputs.BULK):
        tables = (functools.partial(_wire, table, count) for table in (outputs.macs, outputs.changed_macs))
        extra[f"show changing {count}"] = _in_turn(*tables)
    for count in outputs.SECRET_SIZES:  # the first call makes every edition
        editions = (lambda c=count, e=edition: _editions(c)[e] for edition in range(outputs.SECRET_EDITIONS))
        extra[f"show secrets {count}"] = _in_turn(*editions)
    await Switch(privileged=True, extra=extra).serve(read, write)


async def _serve_telnet(read: Read, write: Any) -> None:
    async def read_text() -> bytes:
        return (data := await read()) and (_TELNET_OPTION.sub(b"", data) or b"\0")  # the switch skips NUL

    await _serve(read_text, write)


async def main(folder: Path) -> None:
    lab, keys, port = Lab(folder), [asyncssh.generate_private_key("ssh-ed25519")], 0
    try:
        for host in outputs.FLEET:
            port = await lab.ssh(_serve, host, port, server_host_keys=keys)
        telnet = await lab.tcp(_serve_telnet, _WILL_ECHO_AND_SUPPRESS_GO_AHEAD)
        print(json.dumps({"ssh": port, "telnet": telnet, "serial": await lab.serial(_serve)}), flush=True)
        await asyncio.to_thread(sys.stdin.read)
    finally:
        await lab.close()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
