"""Follows the logs of hops that are sent a password, since nothing else tells that one has taken it."""

import asyncio
import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from ntm import paths
from ntm.connect import failures
from ntm.connect.route import Route
from ntm.connect.ssh_command import log_file, log_pipe


class HopLogs:
    def __init__(self, route: Route, scratch: Path) -> None:
        self._scratch, self._loop = scratch, asyncio.get_running_loop()
        self._pipes: dict[int, int] = {}
        for index, hop in enumerate(route.hops[:-1]):
            if hop.password_entry is not None:
                os.mkfifo(log_pipe(scratch, index), 0o600)
                # Open for writing too, so that it does not end when a helper closes it.
                self._pipes[index] = os.open(log_pipe(scratch, index), os.O_RDWR | os.O_NONBLOCK)

    def start(self, on_passed: Callable[[int], None]) -> None:
        for index, pipe in self._pipes.items():
            self._loop.add_reader(pipe, self._follow, index, on_passed)

    def bring_up_to_date(self) -> None:
        for index in self._pipes:
            self._copy(index)

    def stop(self) -> None:
        self.bring_up_to_date()
        for index, pipe in self._pipes.items():
            self._loop.remove_reader(pipe)
            log_pipe(self._scratch, index).unlink(missing_ok=True)
            os.close(pipe)
        self._pipes = {}

    def _follow(self, index: int, on_passed: Callable[[int], None]) -> None:
        self._copy(index)
        if failures.has_passed(failures.read_log(self._scratch, index)):
            on_passed(index)

    def _copy(self, index: int) -> None:
        with contextlib.suppress(OSError):  # nothing waits, or the folder is gone
            text = os.read(self._pipes[index], 1 << 16)
            with open(paths.open_private(log_file(self._scratch, index)), "ab") as log:
                log.write(text)
