"""The far end of the `link` section, as a process of its own. It prints its ports, and ends when its stdin does."""

import asyncio
import contextlib
import itertools
import json
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path

from ntm.demo.line_editor import HangUp, LineEditor
from ntm.demo.ssh_server import Device
from tests.bench import outputs
from tests.support.distance import ROUND_TRIP_S
from tests.support.lab import Lab
from tests.support.pagers import Pager
from tests.support.relay import Relay

_PAGER = Pager("All: a, More: <space>,  Quit: q or CTRL+Z, One line: <return> ", "a")
PAGED_ROWS = 50 * _PAGER.rows
SAVED = "Save the configuration successfully."


def _device(converse: Callable[[LineEditor], Awaitable[None]]) -> Device:
    async def serve(read, write) -> None:
        with contextlib.suppress(HangUp):
            await converse(LineEditor(read, write))

    return serve


async def _asking(editor: LineEditor) -> None:
    while True:
        await editor.line("<sw1>")
        if await editor.line("Are you sure to continue? [Y/N]:") == "y":
            editor.say(f"{SAVED}\n")


async def _counting(editor: LineEditor) -> None:
    for count in itertools.count(1):
        command = await editor.line(f"EcoSGE:{count}:> ")
        await editor.page(outputs.SHORT_ANSWERS[command], 0)


async def _paging(editor: LineEditor) -> None:
    while True:
        await editor.line(outputs.PROMPT)
        await _PAGER.show(editor, outputs.macs(PAGED_ROWS))


async def main(folder: Path, switch_port: int) -> None:
    lab, relay = Lab(folder), Relay(ROUND_TRIP_S)
    try:
        ports = {"switch": switch_port, "shell": await lab.sshd()}
        for name, converse in {"asking": _asking, "counting": _counting, "paging": _paging}.items():
            ports[name] = await lab.ssh(_device(converse))
        print(json.dumps({name: await relay.listen(port) for name, port in ports.items()}), flush=True)
        await asyncio.to_thread(sys.stdin.read)
    finally:
        relay.close()
        await lab.close()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), int(sys.argv[2])))
