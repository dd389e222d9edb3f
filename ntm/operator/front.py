"""`ntm serve`: gives its stdin and stdout to the daemon, and stays only to stand for the client."""

import contextlib
import os
import signal
import socket
import stat
import threading

from ntm import paths
from ntm.operator import daemons
from ntm.operator.client import OperatorError


def serve() -> None:
    """Returns when the client has gone. Raises OperatorError if the daemon has."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    stdin, stdout, copying_out = 0, 1, None
    if not _can_be_awaited(0):
        stdin, into_pipe = os.pipe()
        _start_copying(0, into_pipe)
    if not _can_be_awaited(1):
        from_pipe, stdout = os.pipe()
        copying_out = _start_copying(from_pipe, 1)
    connection = daemons.join("serve", [stdin, stdout])

    def leave(*_: object) -> None:
        with contextlib.suppress(OSError):
            connection.socket.shutdown(socket.SHUT_WR)

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, leave)
    try:
        connection.next_message()
    except ConnectionError:
        raise OperatorError(f"The daemon has ended, and its sessions with it. See {paths.log_file()}.") from None
    if copying_out:
        os.close(stdout)
        copying_out.join()


def _can_be_awaited(descriptor: int) -> bool:
    """The daemon's loop cannot wait on a file, and may not read another session's terminal."""
    mode = os.fstat(descriptor).st_mode
    return stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)


def _start_copying(source: int, target: int) -> threading.Thread:
    def copy() -> None:
        with contextlib.suppress(OSError), open(target, "wb") as file:
            while data := os.read(source, 1 << 16):
                file.write(data)
                file.flush()

    thread = threading.Thread(target=copy, daemon=True)
    thread.start()
    return thread
