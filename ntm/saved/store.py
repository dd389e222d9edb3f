"""The files of saved output. Each is written once, so a later save can spoil no earlier one."""

import json
import os
import re
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from pydantic_core import from_json, to_json

from ntm import paths
from ntm.errors import NtmError

FORMAT_VERSION = 1
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,63}", re.ASCII)
_MAX_LISTED = 20


class Host(NamedTuple):
    label: str  # as the call named it
    name: str
    port: int
    way: str = ""  # what lies before it, since two sites may use one address

    @property
    def address(self) -> str:
        """The ports of one console server lead to different devices."""
        return f"{self.name.lower()}:{self.port}"

    @property
    def key(self) -> str:
        return f"{self.way}+{self.address}" if self.way else self.address

    def is_called(self, text: str) -> bool:
        return text.lower() in (self.label.lower(), self.name.lower(), self.address, self.key)

    def behind(self, name: str) -> "Host":
        """The device that a login typed at this one has led to; this one, if there is no name."""
        return Host(name, name, 0, self.key) if name else self


@dataclass(frozen=True)
class Body:
    text: str  # with <redacted> for each secret
    sealed: dict[str, str] | None  # their values; None if there are none, or there was no key to seal them with


@dataclass(frozen=True)
class Entry:
    """One command's output from one host, at one time."""

    path: Path
    host: Host
    command: str
    saved_at: datetime
    lines: int
    is_whole: bool  # it has no secrets, or has them sealed

    def body(self) -> Body:
        try:
            return Body(**from_json(self.path.read_bytes().partition(b"\n")[2]))
        except (OSError, ValueError, TypeError):
            raise _damaged(self.path) from None


def checked_name(name: str, argument: str) -> str:
    if not _NAME.fullmatch(name):
        raise NtmError(
            "invalid_argument",
            f"{argument} is a name, not a path: up to 64 letters, digits, dots, hyphens and underscores.",
        )
    return name


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def names(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("[!.]*") if path.is_dir())

    def require(self, name: str) -> None:
        if name not in (names := self.names()):
            known = ", ".join(names[:_MAX_LISTED]) or "none"
            raise NtmError("invalid_argument", f"Nothing is saved as {name}. Saved names: {known}.")

    def entries(self, name: str, host: Host | None = None) -> list[Entry]:
        """Oldest first, for each host."""
        folders = [self._folder_of(name, host)] if host else sorted((self.folder / name).glob("*"))
        return [_entry_at(path) for folder in folders for path in sorted(folder.glob("[0-9]*.json"))]

    def hosts(self, name: str) -> Iterator[Host]:
        for folder in sorted((self.folder / name).glob("*")):
            if latest := max(folder.glob("[0-9]*.json"), default=None):
                yield _entry_at(latest).host

    def add(self, name: str, host: Host, command: str, body: Body, *, is_whole: bool) -> None:
        header = {
            "v": FORMAT_VERSION,
            "host": host._asdict(),
            "command": command,
            "saved_at": datetime.now(UTC).isoformat(timespec="seconds"),
            "lines": body.text.count("\n"),
            "is_whole": is_whole,
        }
        folder = self._folder_of(name, host)
        # After the latest, even if the clock has been set back.
        latest = max((int(path.name.partition("-")[0]) for path in folder.glob("[0-9]*.json")), default=0)
        path = folder / f"{max(time.time_ns(), latest + 1):020}-{os.getpid()}.json"
        draft = path.with_name(f".{path.name}")
        try:
            with open(paths.open_private(draft), "wb") as file:
                # No other thread runs while a long text is encoded, and json.dumps is slower at it.
                file.writelines([json.dumps(header).encode(), b"\n", to_json(body), b"\n"])
                file.flush()
                os.fsync(file.fileno())
            draft.rename(path)
        except OSError as error:
            if draft.exists():
                draft.unlink()
            raise NtmError(
                "save_failed",
                f"The command ran, but {self.folder} cannot be written: {error.strerror}. What was saved earlier is "
                "intact. Ask the operator to free space there.",
            ) from None

    def remove(self, name: str) -> None:
        shutil.rmtree(self.folder / name)

    def _folder_of(self, name: str, host: Host) -> Path:
        return self.folder / name / quote(host.key, safe="")[-200:]


def _entry_at(path: Path) -> Entry:
    try:
        with path.open("rb") as file:
            header = json.loads(file.readline())
        if header["v"] > FORMAT_VERSION:
            raise NtmError("save_failed", f"{path} was written by a newer ntm. Upgrade this one.")
        saved_at = datetime.fromisoformat(header["saved_at"])
        return Entry(path, Host(**header["host"]), header["command"], saved_at, header["lines"], header["is_whole"])
    except (OSError, ValueError, LookupError, TypeError):
        raise _damaged(path) from None


def _damaged(path: Path) -> NtmError:
    return NtmError("save_failed", f"{path} is damaged or cannot be read. Ask the operator to mend or remove it.")
