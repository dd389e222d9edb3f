"""Started by `ntm.operator.daemons`, on the connection of whoever needs it as stdin.

Its arguments are the descriptor of the lock that keeps others from starting a second one, its name, and the runtime
folders that it may use.
"""

import contextlib
import gc
import os
import signal
import socket
import sys
from pathlib import Path

from ntm.daemon.folder import RuntimeFolder
from ntm.errors import NtmError


def main(lock: str, name: str, *roots: str) -> None:
    if os.fork():  # OpenCode ends every descendant of its servers, so the daemon must lose its parent
        os._exit(0)
    gc.disable()  # collecting during the imports finds nothing, and costs a tenth of the start
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"  # one would see each call's arguments
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    first = socket.socket(fileno=os.dup(0))
    folder = RuntimeFolder(name, list(map(Path, roots)))
    with contextlib.suppress(NtmError):  # each opening will tell of it, since clients hide a failed start
        folder.restore()
    os.close(int(lock))
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)

    from ntm.daemon.life import live

    live(folder, first)
    os._exit(0)  # every child is gone; a thread that is stuck must not keep the process


if __name__ == "__main__":
    main(*sys.argv[1:])
