"""The daemon's life, from its first connection until it is stopped or has long had nothing to hold."""

import asyncio
import contextlib
import gc
import signal
import socket
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from ntm.daemon import log_file
from ntm.daemon.folder import RuntimeFolder
from ntm.daemon.listener import Listener
from ntm.daemon.requests import Requests
from ntm.errors import NtmError
from ntm.operator import protocol
from ntm.service import machine
from ntm.service.hub import Hub

IDLE_S = 180.0
_RESTORE_S = 60.0
_THREADS = 32  # most of them only wait: for a name server, a disk or a child
_SWITCH_S = 0.0005  # how long a busy thread keeps the loop waiting, each time that the loop has made a system call


class IdleTimer:
    def __init__(self, is_idle: Callable[[], bool], on_idle: Callable[[], None]) -> None:
        self._is_idle, self._on_idle = is_idle, on_idle
        self._timer = asyncio.get_running_loop().call_later(IDLE_S, self._check)

    def restart(self) -> None:
        self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(IDLE_S, self._check)

    def _check(self) -> None:
        if self._is_idle():
            self._on_idle()


def live(folder: RuntimeFolder, first: socket.socket) -> None:
    log_file.start_logging()
    sys.setswitchinterval(_SWITCH_S)
    gc.freeze()  # what the imports made stays for good, and need not be scanned at each collection
    gc.enable()
    asyncio.new_event_loop().run_until_complete(_live(folder, first))


async def _live(folder: RuntimeFolder, first: socket.socket) -> None:
    loop, stopped = asyncio.get_running_loop(), asyncio.Event()
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    idle_timer = IdleTimer(lambda: hub.is_empty, stopped.set)
    hub = Hub(machine.Dialler(folder.restore).dial, idle_timer.restart)
    requests = Requests(hub, stopped.set)
    listener = Listener(requests.answer)
    folder.on_listener = listener.listen_on
    if folder.listener:
        listener.listen_on(folder.listener)
    listener.take(first)

    def restore() -> None:
        with contextlib.suppress(NtmError):
            if not stopped.is_set():
                folder.restore()

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        loop.add_signal_handler(number, stopped.set)
    loop.add_signal_handler(protocol.RESTORE_SIGNAL, restore)
    while not stopped.is_set():
        try:
            await asyncio.wait_for(stopped.wait(), _RESTORE_S)
        except TimeoutError:
            restore()  # where there is no /proc, nobody can find this process to ask for that
    folder.hide()
    listener.stop()
    await requests.end_clients()
    await hub.close_all()
    await listener.let_finish()
    folder.remove()
