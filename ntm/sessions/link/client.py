"""One connection: the client program, what ntm's helpers say on its PTY, and its scratch folder."""

import asyncio
import os
import re
import shutil
import signal
from pathlib import Path
from typing import Protocol

from ntm.connect import failures, serial_ports
from ntm.connect.launch import prepare_launch
from ntm.connect.request import OpenRequest
from ntm.connect.route import Route
from ntm.errors import NtmError
from ntm.policy.settings import Runtime
from ntm.sessions.link.pty import Pty

_MAX_FRAME = 1 << 16


class Listener(Protocol):
    def on_output(self, data: bytes) -> None: ...
    def on_question(self, hop_index: int, text: str) -> None: ...
    def on_connected(self) -> None: ...
    def on_sent(self) -> None: ...
    def on_end(self) -> None: ...


class Link:
    def __init__(self, route: Route, request: OpenRequest, runtime: Runtime, scratch: Path) -> None:
        self.route, self.scratch = route, scratch
        launch = prepare_launch(route, request, runtime, scratch)
        self._opening = b"\x1e" + launch.tag.encode()
        self._frame = re.compile(self._opening + rb" (\w+) ?(\d*) ?(.*?)\x1f" + launch.tag.encode(), re.DOTALL)
        self.pty = Pty(launch, request.columns, request.rows, request.send_delay_ms / 1000)
        self.is_connected = False
        self.preamble = b""  # what telnet or picocom said about itself
        self._in_preamble = route.protocol == "serial"
        self._unparsed = b""
        self._relay_pid = 0

    def start(self, listener: Listener) -> None:
        self._listener = listener
        self.pty.start(self._on_data, listener.on_end, listener.on_sent)

    def check_connected(self) -> None:
        if not self.is_connected and self.route.target.ssh and self.pty.is_raw:
            self._connect()

    def target_log(self) -> str:
        return failures.read_log(self.scratch, len(self.route.hops) - 1)

    def check_break(self) -> None:
        if self.route.protocol == "ssh":
            raise NtmError(
                "invalid_argument",
                "ssh sends BREAK only through its local escape key, which ntm turns off. Reach the line with "
                "protocol console or serial, or type the console server's own break sequence.",
            )
        if self.route.protocol != "serial" and "+telnet" not in self.target_log():
            raise NtmError(
                "invalid_argument", "A raw TCP port cannot carry BREAK. Use the console server's Telnet port."
            )

    async def send_break(self) -> None:
        try:
            if self._relay_pid:
                os.kill(self._relay_pid, signal.SIGUSR1)
            else:
                await asyncio.to_thread(serial_ports.send_break, self.route.target.host)
        except OSError as error:
            raise NtmError("connect_failed", f"BREAK failed: {error.strerror}. Check the port.") from None

    async def close(self) -> None:
        await self.pty.close()
        shutil.rmtree(self.scratch, ignore_errors=True)

    def _on_data(self, data: bytes) -> None:
        if self.is_connected:
            self._listener.on_output(data)
            return
        data, self._unparsed = self._unparsed + data, b""
        while frame := self._frame.search(data):
            self._pass_on(data[: frame.start()])
            data = data[frame.end() :]
            if frame[1] == b"ask":
                self._listener.on_question(int(frame[2]), frame[3].decode(errors="replace"))
            elif frame[1] == b"connecting":
                self._in_preamble = True
            else:
                self._relay_pid = int(frame[2])
                self._connect()
        self.check_connected()
        start = data.find(self._opening)
        if start < 0 and self._opening.startswith(data[(last := data.rfind(b"\x1e")) :]):
            start = last
        if not self.is_connected and start >= 0 and len(data) - start < _MAX_FRAME:
            data, self._unparsed = data[:start], data[start:]
        self._pass_on(data)

    def _pass_on(self, data: bytes) -> None:
        if self._in_preamble:
            self.preamble, ready, data = (self.preamble + data).partition(serial_ports.READY)
            if ready:
                self._connect()
        if data:
            self._listener.on_output(data)

    def _connect(self) -> None:
        self.is_connected, self._in_preamble = True, False
        self._listener.on_connected()
