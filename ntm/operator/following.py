"""`ntm attach GROUP` and `--all`: the lines of many sessions in one window, each under its session's name."""

import contextlib
import select
import signal
import sys
import time
import zlib
from pathlib import Path

from ntm.operator import daemons
from ntm.operator.client import Connection, OperatorError
from ntm.operator.display import printable, write_out
from ntm.operator.protocol import Message

_LOOK_AROUND_S = 2.0  # for the daemon that an upgrade or another install brings
_COLOURS = (32, 33, 34, 35, 36)


def follow_group(socket: Path, group: str) -> None:
    connection = Connection(socket)
    connection.send(op="follow", group=group)
    _Window({socket: connection}, looks_around=False).run()


def follow_all() -> None:
    """Returns when no daemon is left."""
    with daemons.join("stay").socket:  # there must be one for the first session to appear in
        _Window({}, looks_around=True).run()


class _Window:
    def __init__(self, connections: dict[Path, Connection], *, looks_around: bool) -> None:
        self._connections, self._looks_around = connections, looks_around
        self._tried = set(connections)
        self._width = 0

    def run(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # nothing to restore, and a full pipe must not delay it
        due = 0.0
        while True:
            if self._looks_around and time.monotonic() >= due:
                self._look_around()
                due = time.monotonic() + _LOOK_AROUND_S
            if not self._connections:
                return
            sockets = {connection.socket: path for path, connection in self._connections.items()}
            for readable in select.select(list(sockets), [], [], _LOOK_AROUND_S if self._looks_around else None)[0]:
                self._read(sockets[readable])

    def _look_around(self) -> None:
        for path in set(daemons.all_sockets()) - self._tried:
            self._tried.add(path)
            with contextlib.suppress(OSError):
                connection = Connection(path)
                connection.send(op="follow", group=None)
                self._connections[path] = connection

    def _read(self, path: Path) -> None:
        try:
            text = "".join(map(self._rows_of, self._connections[path].receive()))
        except OperatorError as error:
            text = printable(f"[ntm: {path}: {error}]\n")
            self._connections.pop(path).socket.close()
        except OSError:
            self._connections.pop(path).socket.close()
            return
        write_out(text)

    def _rows_of(self, news: Message) -> str:
        """A device's lines follow `|`, so that none can pass for a note, which follows `*`."""
        self._width = max(self._width, len(news["id"]))
        name = printable(news["id"]).ljust(self._width)
        if sys.stdout.isatty():
            name = f"\x1b[{_COLOURS[zlib.crc32(news['id'].encode()) % len(_COLOURS)]}m{name}\x1b[0m"
        if news["note"]:
            return f"{name} * {printable(news['note'])}\n"
        return "".join([f"{name} | {line}\n" for line in printable(news["lines"]).split("\n")[:-1]])
