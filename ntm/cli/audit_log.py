"""`ntm log`: the audit, readable."""

import contextlib
import json
import os
import sys
import time
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

import click

from ntm import paths
from ntm.audit import rotated_files

_FOLLOW_S = 0.2
_COLUMNS = ("v", "ts", "event", "outcome", "session_id", "host", "actor", "data")


def print_audit(prefix: str, follow: bool) -> None:
    path = _audit_file()
    if not (follow or path.exists() or rotated_files(path)):
        click.echo(f"Nothing is recorded yet in {path}.", err=True)
    try:
        with contextlib.suppress(KeyboardInterrupt):
            for line in _lines(path, follow):
                if row := _row(line, prefix):
                    sys.stdout.write(f"{row}\n")
    except (PermissionError, IsADirectoryError, NotADirectoryError) as error:
        raise click.ClickException(f"Cannot read {error.filename}: {error.strerror}.") from None


def _audit_file() -> Path:
    folder = paths.config_dir()
    if not any(folder.glob("[Pp][Oo]*")):  # spares the import of pydantic where there is no policy
        return paths.state_dir() / "audit.jsonl"
    from ntm.policy.settings import load_policy
    from ntm.yaml_file import FileError

    try:
        return load_policy(folder).runtime.audit_file
    except FileError as error:
        raise click.ClickException(str(error)) from None


def _lines(path: Path, follow: bool) -> Iterator[bytes]:
    """Follows files by identity, so that a rotation neither repeats nor skips a record."""
    positions: dict[tuple[int, bytes], int] = {}
    while True:
        for file in _parts(path):
            # The first record too, since a new file may get the inode of a part that was deleted.
            identity = os.fstat(file.fileno()).st_ino, file.readline()
            position = file.seek(positions.get(identity, 0))
            for line in file:
                if not line.endswith(b"\n") and follow:
                    break
                position += len(line)
                yield line
            positions[identity] = position
        if not follow:
            return
        sys.stdout.flush()
        time.sleep(_FOLLOW_S)


def _parts(path: Path) -> Iterator[BinaryIO]:
    """Oldest first. The newest is opened before the others are listed, or a rotation could reorder them."""
    with contextlib.ExitStack() as stack:
        newest = []
        with contextlib.suppress(FileNotFoundError):
            newest.append(stack.enter_context(path.open("rb")))
        for part in rotated_files(path):
            with contextlib.suppress(FileNotFoundError), part.open("rb") as file:
                yield file
        yield from newest


def _row(line: bytes, prefix: str) -> str | None:
    try:
        record = json.loads(line)
        if not record["session_id"].lower().startswith(prefix.lower()):
            return None
        when = datetime.fromisoformat(record["ts"]).astimezone().isoformat(" ", "seconds")[:19]
        outcome = "" if record["outcome"] == "sent" else record["outcome"]
        details = [
            f"{name}={value}" for name, value in record.items() if name not in _COLUMNS and value not in (None, [])
        ]
        text = [outcome, f"`{record['data']}`" if "data" in record else "", *details]
        who = f"{record['session_id'] or record['host']:<16}  {record['actor']:<8}"
        row = f"{when}  {who}  {record['event']:<8}  {' '.join(filter(None, text))}"
    except (ValueError, LookupError, TypeError, AttributeError):
        row = f"(damaged record) {line[:200].decode(errors='replace').rstrip()}"
    return (
        row.rstrip()
        if row.isprintable()
        else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in row)
    )
