"""Follows each hop's log through a pipe, since nothing else tells that a hop has let ntm in or answered a keepalive."""

import asyncio
import contextlib
import os
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from ntm.connect import failures
from ntm.connect.ssh_command import log_pipe

_KEPT = 1 << 15  # characters at each end of a log
_PACKET = re.compile(r"debug3: .*?(send|receive) packet: type (\d+)\s*")

Packets = Counter[tuple[str, int]]  # by direction and SSH message number; ssh logs all but a channel's data


class _Log:
    def __init__(self, path: Path) -> None:
        os.mkfifo(path, 0o600)
        # Open for writing too, so that it does not end when a helper closes it.
        self.path, self.pipe = path, os.open(path, os.O_RDWR | os.O_NONBLOCK)
        self.text = ""
        self.packets: Packets = Counter()
        self._unfinished = b""

    def read(self) -> None:
        with contextlib.suppress(BlockingIOError):
            *lines, rest = (self._unfinished + os.read(self.pipe, 1 << 16)).split(b"\n")
            self._unfinished = rest[:_KEPT]
            for line in lines:
                self._take(line.decode(errors="replace").rstrip("\r"))

    def _take(self, line: str) -> None:
        if packet := _PACKET.fullmatch(line):
            self.packets[packet[1], int(packet[2])] += 1
        elif not line.startswith("debug"):
            text = f"{self.text}{line}\n"
            self.text = text if len(text) <= 2 * _KEPT else text[:_KEPT] + text[-_KEPT:]


class HopLogs:
    def __init__(self, hop_count: int, scratch: Path) -> None:
        self._loop, self._is_open = asyncio.get_running_loop(), True
        self._logs: list[_Log] = []
        self._passed: set[int] = set()
        try:
            for index in range(hop_count):
                self._logs.append(_Log(log_pipe(scratch, index)))
        except OSError:
            self.stop()
            raise

    def start(self, on_passed: Callable[[int], None]) -> None:
        """`on_passed` is told of the hops before the target."""
        if self._is_open:
            for index, log in enumerate(self._logs):
                self._loop.add_reader(log.pipe, self._follow, index, on_passed)

    def texts(self) -> list[str]:
        self._bring_up_to_date()
        return [log.text for log in self._logs]

    def take_packets(self) -> list[Packets]:
        """Those of each hop since the last call."""
        self._bring_up_to_date()
        taken = [log.packets for log in self._logs]
        for log in self._logs:
            log.packets = Counter()
        return taken

    def stop(self) -> None:
        self._bring_up_to_date()
        if self._is_open:
            self._is_open = False
            for log in self._logs:
                self._loop.remove_reader(log.pipe)
                log.path.unlink(missing_ok=True)  # or a helper that opens it late would wait for a reader
                os.close(log.pipe)

    def _bring_up_to_date(self) -> None:
        if self._is_open:
            for log in self._logs:
                log.read()

    def _follow(self, index: int, on_passed: Callable[[int], None]) -> None:
        self._logs[index].read()
        # Any hop may have passed, since others read the logs too.
        for earlier, log in enumerate(self._logs[:-1]):
            if earlier not in self._passed and failures.has_passed(log.text):
                self._passed.add(earlier)
                on_passed(earlier)
