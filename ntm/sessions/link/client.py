"""A link through ssh, telnet or picocom: the program, what ntm's helpers say on its PTY, and its scratch folder."""

import asyncio
import contextlib
import os
import re
import shutil
import signal
from enum import Enum, auto
from pathlib import Path

from ntm.connect import failures, host_keys, serial_ports
from ntm.connect.launch import prepare_launch
from ntm.connect.request import OpenRequest
from ntm.connect.route import Hop, Route
from ntm.connect.ssh_command import new_keys_file
from ntm.errors import NtmError
from ntm.policy.settings import Runtime
from ntm.sessions.link.hop_logs import HopLogs
from ntm.sessions.link.keepalive import Keepalive
from ntm.sessions.link.line_end import LineEndLatch
from ntm.sessions.link.protocol import Ending, Listener
from ntm.sessions.link.pty import Pty, spawn

_MAX_FRAME = 1 << 16
_FRAME = re.compile(rb"\x1e(\w+) (\w+) ?(\d*) ?(.*?)\x1f\1", re.DOTALL)  # tag, kind, number, text


class _Stage(Enum):
    LOGIN = auto()
    PREAMBLE = auto()  # telnet or picocom talks about itself
    CONNECTED = auto()


async def start_client(route: Route, request: OpenRequest, runtime: Runtime, scratch: Path) -> "ClientLink":
    with contextlib.ExitStack() as undo:
        scratch.mkdir(mode=0o700)
        undo.callback(shutil.rmtree, scratch, ignore_errors=True)
        hop_logs = HopLogs(len(route.hops), scratch)
        undo.callback(hop_logs.stop)

        def launch_it() -> tuple[str, object]:
            launch = prepare_launch(route, request, runtime, scratch)
            return launch.tag, spawn(launch, request.columns, request.rows)

        tag, child = await asyncio.to_thread(launch_it)
        undo.pop_all()
    return ClientLink(route, runtime, scratch, hop_logs, Pty(child, request.send_delay_ms / 1000), tag)


class ClientLink:
    def __init__(self, route: Route, runtime: Runtime, scratch: Path, hop_logs: HopLogs, pty: Pty, tag: str) -> None:
        self._route, self._runtime, self._scratch, self._hop_logs, self._pty = route, runtime, scratch, hop_logs, pty
        self._keepalive = Keepalive(route, self._hop_logs, runtime.keepalive_interval, self._pty.pid)
        self._line_end = LineEndLatch(route, scratch)
        self._opening = b"\x1e" + tag.encode()
        self._stage = _Stage.PREAMBLE if route.protocol == "serial" else _Stage.LOGIN
        self._listener: Listener | None = None
        self._preamble = self._unparsed = b""
        self._relay_pid = 0
        self._failed_hop: Hop | None = None

    @property
    def is_open(self) -> bool:
        return self._pty.is_open

    @property
    def unsent_bytes(self) -> int:
        return self._pty.unsent_bytes

    def start(self, listener: Listener) -> None:
        self._listener = listener
        self._pty.start(self._on_data, listener.on_end, listener.on_drained)
        self._hop_logs.start(listener.on_hop_passed)
        if self._route.target.ssh:
            self._pty.report_mode_changes(True)  # ssh gives no other sign when a silent device lets it in
            self._check_connected(listener)

    def write(self, data: bytes) -> None:
        if self._listener and self._stage is _Stage.CONNECTED:
            self._line_end.before_input(dialogue := self._listener.dialogue)
            if dialogue.would_echo and data[:1] >= b" ":
                self._keepalive.note_command()
        self._pty.write(data)

    def resize(self, columns: int, rows: int) -> None:
        self._pty.resize(columns, rows)

    def discard_unsent(self) -> int:
        return self._pty.discard_unsent()

    def read_waiting(self) -> None:
        self._pty.read_waiting()

    def check_break(self) -> None:
        if self._route.protocol == "ssh":
            raise NtmError(
                "invalid_argument",
                "ssh sends BREAK only through its local escape key, which ntm turns off. Reach the line with "
                "protocol console or serial, or type the console server's own break sequence.",
            )
        if self._route.protocol != "serial" and "+telnet" not in self._target_log():
            raise NtmError(
                "invalid_argument", "A raw TCP port cannot carry BREAK. Use the console server's Telnet port."
            )

    async def send_break(self) -> None:
        try:
            if self._relay_pid:
                os.kill(self._relay_pid, signal.SIGUSR1)
            else:
                await asyncio.to_thread(serial_ports.send_break, self._route.target.host)
        except OSError as error:
            raise NtmError("connect_failed", f"BREAK failed: {error.strerror}. Check the port.") from None

    def stalled_hop(self) -> Hop:
        return self._failed_hop or failures.stalled_hop(self._route, self._hop_logs.texts())

    def hop_log(self, hop_index: int) -> str:
        return self._hop_logs.texts()[hop_index]

    def keep_host_key(self, hop_index: int) -> None:
        host_keys.keep_new_keys(new_keys_file(self._scratch, hop_index), self._runtime.known_hosts_file)

    def hang_up(self) -> None:
        self._pty.stop()
        self._hop_logs.stop()
        self._keepalive.stop()
        self._listener = None

    async def explain_end(self) -> Ending:
        if self._failed_hop:
            return Ending(f"Timeout: {self._failed_hop} is not responding.")
        logs = self._hop_logs.texts()
        if self._stage is _Stage.CONNECTED or (self._route.target.ssh and failures.has_passed(logs[-1])):
            return Ending(failures.complaints(logs[-1].partition("Authenticated to")[2].partition("\n")[2] or logs[-1]))
        self._failed_hop = failures.failed_hop(self._route, logs)
        return Ending(failure=await failures.explain(self._route, logs, self._preamble.decode(errors="replace")))

    async def close(self) -> None:
        await self._pty.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _target_log(self) -> str:
        return self.hop_log(len(self._route.hops) - 1)

    def _on_data(self, data: bytes, goes_on: bool) -> None:
        if not (listener := self._listener):
            return
        if self._stage is _Stage.CONNECTED:
            self._keepalive.note_output()
            listener.on_output(data, goes_on=goes_on)
            return
        data = self._take_frames(self._unparsed + data, listener)
        self._check_connected(listener)
        data, self._unparsed = self._split_at_unfinished_frame(data)
        self._pass_on(data, listener)

    def _take_frames(self, data: bytes, listener: Listener) -> bytes:
        while (start := data.find(self._opening)) >= 0 and (frame := _FRAME.match(data, start)):
            self._pass_on(data[:start], listener)
            data = data[frame.end() :]
            if frame[2] == b"ask":
                listener.on_question(int(frame[3]), frame[4].decode(errors="replace"))
            elif frame[2] == b"connecting":
                self._stage = _Stage.PREAMBLE
            else:
                self._relay_pid = int(frame[3])
                self._connect(listener)
        return data

    def _split_at_unfinished_frame(self, data: bytes) -> tuple[bytes, bytes]:
        start = data.find(self._opening)
        if start < 0 and (last := data.rfind(b"\x1e")) >= 0 and self._opening.startswith(data[last:]):
            start = last
        if self._stage is _Stage.CONNECTED or start < 0 or len(data) - start >= _MAX_FRAME:
            return data, b""
        return data[:start], data[start:]

    def _pass_on(self, data: bytes, listener: Listener) -> None:
        if self._stage is _Stage.PREAMBLE:
            self._preamble, ready, data = (self._preamble + data).partition(serial_ports.READY)
            if ready:
                self._check_serial_settings(listener)
                self._connect(listener)
        if data:
            listener.on_output(data)

    def _check_serial_settings(self, listener: Listener) -> None:
        if serial_ports.MISMATCH in self._preamble:
            listener.warn("serial_settings_mismatch")
            listener.on_output(f"{serial_ports.describe_mismatch(self._route.target.host)}\r\n".encode())

    def _check_connected(self, listener: Listener) -> None:
        if self._stage is _Stage.LOGIN and self._route.target.ssh and self._pty.is_raw:
            self._pty.report_mode_changes(False)
            self._connect(listener)

    def _connect(self, listener: Listener) -> None:
        self._stage = _Stage.CONNECTED
        self._keepalive.start(self._on_dead)
        listener.on_connected()

    def _on_dead(self, hop: Hop) -> None:
        self._failed_hop = hop
        if self._listener:
            self._listener.on_end()
