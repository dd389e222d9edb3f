"""Finds this user's daemons, and starts or stops one."""

import contextlib
import fcntl
import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from ntm import caller, paths
from ntm.operator import client, protocol
from ntm.operator.client import Connection, OperatorError
from ntm.operator.installs import daemon_key
from ntm.operator.protocol import Message

_MODULE = "ntm.daemon"
# The client's environment holds provider keys, and the daemon outlives the client.
_NEEDED_TO_RUN = (
    *("HOME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "XDG_STATE_HOME", "LD_LIBRARY_PATH"),
    *("PYTHONHOME", "PYTHONPATH", "PYTHONUSERBASE", "PYTHONDONTWRITEBYTECODE", "PYTHONPYCACHEPREFIX"),
)
_RESTORE_S = 2.0
_START_S = 25.0  # OpenCode waits for 30
_STOP_S = 5.0
_TRIES = 3


def all_sockets() -> list[Path]:
    _call_out_hidden()
    return list(client.live_sockets(protocol.roots()))


def list_sessions() -> tuple[list[Message], list[str]]:
    """The live sessions of all this user's daemons, and what went wrong with any."""
    sessions, problems = [], []
    for path in all_sockets():
        try:
            sessions += [{**session, "socket": str(path)} for session in Connection(path).ask(op="list")["sessions"]]
        except (TimeoutError, BlockingIOError):
            problems.append(f"The daemon at {path} does not answer. Is it stopped? `ntm stop` ends it.")
        except OperatorError as error:
            problems.append(f"{path}: {error}")
        except OSError:
            continue  # it has just exited
    return sessions, problems


def join(op: str, descriptors: Sequence[int] = (), **details: object) -> Connection:
    """Becomes a client of this install's daemon, which is started if need be."""
    for _ in range(_TRIES):  # a daemon may be just leaving
        try:
            connection = _connection()
            connection.socket.settimeout(_START_S)
            connection.send(descriptors, op=op, environment=dict(os.environ), folder=str(caller.folder()), **details)
            connection.next_message()
            connection.socket.settimeout(None)
            return connection
        except (ConnectionError, FileNotFoundError):
            continue
        except (TimeoutError, BlockingIOError):
            raise OperatorError("The daemon does not answer. Is it stopped? `ntm stop` ends it.") from None
    raise OperatorError(f"The daemon does not start. See {paths.log_file()}, and run `ntm check`.")


def stop_all() -> int:
    """Returns how many there were."""
    sockets = all_sockets()
    for path in sockets:
        with contextlib.suppress(OSError):
            _stop(Connection(path))
    for pid in (left := _processes()):  # those that did not answer, or have no socket
        _send_signal(pid, signal.SIGKILL)

    def are_gone() -> bool:
        names = {path.parent.name for path in client.live_sockets(protocol.roots())} | set(_processes().values())
        return names.isdisjoint(left.values())

    _wait_until(are_gone, _STOP_S)
    return len({path.parent.name for path in sockets} | set(left.values()))


def dismiss() -> None:
    """Ends this install's daemon if it has no client and no session."""
    for path in client.live_sockets(protocol.roots(), daemon_key()):
        with contextlib.suppress(OSError):
            Connection(path).ask(op="dismiss")


def _stop(connection: Connection) -> None:
    with connection.socket:
        connection.socket.settimeout(_STOP_S)
        try:
            connection.send(op="stop")
            connection.next_message()
        except OperatorError:  # a server from before there were daemons
            if pid := protocol.peer_of(connection.socket).pid:
                _send_signal(pid, signal.SIGTERM)


def _connection() -> Connection:
    key, roots = daemon_key(), protocol.roots()
    if path := next(client.live_sockets(roots, key), None):
        return Connection(path)
    # Under the lock, look again. With no usable folder there is nothing to lock, and the daemon is this client's alone.
    root = protocol.usable_root(roots)
    lock = os.open(root or os.devnull, os.O_RDONLY)
    try:
        if root:
            fcntl.flock(lock, fcntl.LOCK_EX)
            _call_out_hidden()
        path = next(client.live_sockets(roots, key), None)
        return Connection(path) if path else _start(f"{key}-{os.urandom(4).hex()}", roots, lock)
    finally:
        os.close(lock)


def _start(name: str, roots: list[Path], lock: int) -> Connection:
    """The daemon holds the lock until it listens."""
    import subprocess  # slow to import, and seldom needed

    try:
        log = paths.open_private(paths.log_file())
    except OSError:
        log = os.open(os.devnull, os.O_WRONLY)
    ours, theirs = socket.socketpair()
    with theirs, open(log, "wb") as errors:
        subprocess.run(
            # -P keeps a folder named ntm from being imported instead.
            [sys.executable, "-P", "-m", _MODULE, str(lock), name, *roots],
            stdin=theirs.fileno(),
            stdout=errors,
            pass_fds=[lock],
            stderr=errors,
            cwd="/",
            env=caller.variables(*_NEEDED_TO_RUN),
            start_new_session=True,
            check=False,
        )
    return Connection(ours)


def _call_out_hidden() -> None:
    """Has the daemons whose folder is gone make it anew."""

    def hidden() -> list[int]:
        roots = protocol.roots()
        return [
            pid
            for pid, name in _processes().items()
            if not any((root / name / protocol.SOCKET_NAME).exists() for root in roots)
        ]

    if pids := hidden():
        for pid in pids:
            _send_signal(pid, protocol.RESTORE_SIGNAL)
        _wait_until(lambda: not hidden(), _RESTORE_S)


def _processes() -> dict[int, str]:
    """The names of the daemons that belong in these runtime folders, by process id. Only Linux tells."""
    found, roots = {}, list(map(str, protocol.roots()))
    for pid in filter(str.isdigit, os.listdir("/proc") if os.path.isdir("/proc") else []):
        with contextlib.suppress(OSError), open(f"/proc/{pid}/cmdline", "rb") as file:
            match os.fsdecode(file.read()).split("\0"):
                case [_, "-P", "-m", module, _, name, root, *_] if module == _MODULE and root in roots:
                    if os.fstat(file.fileno()).st_uid == os.getuid():
                        found[int(pid)] = name
    return found


def _send_signal(pid: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.kill(pid, number)


def _wait_until(condition: Callable[[], bool], timeout_s: float) -> None:
    deadline = time.monotonic() + timeout_s
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
