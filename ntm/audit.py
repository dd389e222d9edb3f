"""The audit: JSON lines that several processes may append to. Rotating takes a lock, for which nobody waits."""

import fcntl
import json
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, Protocol

from ntm import paths
from ntm.errors import NtmError

FORMAT_VERSION = 1
Actor = Literal["model", "operator", "ntm"]


def rotated_files(path: Path) -> list[Path]:
    """The earlier parts of the audit, oldest first."""
    prefix = f"{path.name}."
    parts = [part for part in path.parent.glob("*") if part.name.startswith(prefix) and part.suffix[1:].isdigit()]
    return sorted(parts, key=lambda part: int(part.suffix[1:]))


class Records(Protocol):
    def record(self, event: str, outcome: str, session_id: str, host: str, actor: Actor, **details: object) -> None: ...


class Audit:
    def __init__(self, path: Path, rotate_bytes: int) -> None:
        self._path, self._rotate_bytes = path, rotate_bytes
        self._name = str(path)

    def record(self, event: str, outcome: str, session_id: str, host: str, actor: Actor, **details: object) -> None:
        stamp = datetime.now(UTC).isoformat(timespec="milliseconds")
        record = {"v": FORMAT_VERSION, "ts": stamp, "event": event, "outcome": outcome}
        line = json.dumps({**record, "session_id": session_id, "host": host, "actor": actor, **details})
        try:
            while not self._append(f"{line}\n".encode()):
                pass
        except OSError as error:
            raise NtmError(
                "audit_failed",
                f"The audit {self._path} cannot be written ({error.strerror}), so nothing was sent. Ask the "
                "operator to free space there or mend its permissions.",
            ) from None

    def _append(self, line: bytes) -> bool:
        """Returns False if the file was rotated first."""
        # Opened each time, so that a file which was moved or removed is not written to unseen.
        try:
            file = os.open(self._name, os.O_WRONLY | os.O_APPEND)
        except FileNotFoundError:
            file = paths.open_private(self._path)
        try:
            status = os.fstat(file)
            if status.st_size >= self._rotate_bytes and _try_lock(file):
                self._rotate(status)
                return False
            if (written := os.write(file, line)) < len(line):
                try:
                    os.write(file, line[written:])
                except OSError:
                    if os.fstat(file).st_size == status.st_size + written:
                        os.ftruncate(file, status.st_size)  # half a record would spoil the next one too
                    raise
            return True
        finally:
            os.close(file)

    def _rotate(self, opened: os.stat_result) -> None:
        try:
            if not os.path.samestat(opened, os.stat(self._name)):
                return
        except FileNotFoundError:
            return  # another process was first
        last = max((int(part.suffix[1:]) for part in rotated_files(self._path)), default=0)
        os.rename(self._name, f"{self._name}.{last + 1}")


def _try_lock(file: int) -> bool:
    """Its holder may have been stopped. Appending a record needs no lock, since it is one write."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
