"""The daemon's log. What happens for a client goes to that client's state folder."""

import contextlib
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


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(OSError), open(paths.open_private(paths.log_file()), "a", errors="replace") as file:
            if os.fstat(file.fileno()).st_size > _MAX_BYTES:
                file.truncate(0)
            file.write(f"{self.format(record)}\n")


def start_logging() -> None:
    handler = _Handler()
    handler.setFormatter(_Formatter("%(asctime)s %(process)d %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
