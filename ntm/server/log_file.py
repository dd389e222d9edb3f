"""The server's own log. It is a file because a client may never drain stderr, which then blocks."""

import logging
import os
import traceback
from types import TracebackType

from ntm import paths

_MAX_BYTES = 4 << 20
_ExceptionInfo = tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]


class _Formatter(logging.Formatter):
    """Leaves out what could quote a call or a device: exception messages and other libraries' arguments."""

    def format(self, record: logging.LogRecord) -> str:
        if record.name != "root":
            record.msg, record.args = str(record.msg).partition("\n")[0][:120], None
        return super().format(record)

    def formatException(self, info: _ExceptionInfo) -> str:
        return "".join(traceback.format_tb(info[2])) + (info[0].__name__ if info[0] else "")


def log_path() -> str:
    return str(paths.state_dir() / "server.log")


def start_logging() -> None:
    try:
        file = paths.open_private(paths.state_dir() / "server.log")
        if os.fstat(file).st_size > _MAX_BYTES:
            os.ftruncate(file, 0)
    except OSError:
        file = os.open(os.devnull, os.O_WRONLY)
    os.dup2(file, 2)
    os.close(file)
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(process)d %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
