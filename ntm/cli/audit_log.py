"""`ntm log`: the audit, readable."""

import contextlib
import json
import os
import re
import sys
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, BinaryIO

import click

from ntm import paths
from ntm.audit import rotated_files
from ntm.cli.tables import printable

_FOLLOW_S = 0.2
_TEXTS = ("ts", "event", "outcome", "session_id", "host", "actor")
_COLUMNS = ("v", *_TEXTS, "data")
_AGO = re.compile(r"(\d{1,5}(?:\.\d+)?) ?([smhdw])")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_EPOCH = datetime.fromtimestamp(0, UTC)
Record = dict[str, Any]


def moment_of(text: str) -> datetime:
    """So long ago, as in 8h, or a date and time."""
    if found := _AGO.fullmatch(text.strip().lower()):
        return datetime.now(UTC) - timedelta(seconds=float(found[1]) * _SECONDS[found[2]])
    try:
        return datetime.fromisoformat(text).astimezone()
    except ValueError:
        raise click.BadParameter("give 30m, 8h or 2d, or a time such as '2027-01-02 22:00'") from None


def print_audit(prefix: str, since: datetime | None, *, follow: bool, only_changes: bool) -> None:
    path = _audit_file()
    if not (follow or path.exists() or rotated_files(path)):
        click.echo(f"Nothing is recorded yet in {path}.", err=True)
    try:
        with contextlib.suppress(KeyboardInterrupt):
            if only_changes:
                _print_changes(_records(_lines(path, follow), prefix, since, with_openings=True))
            else:
                for record in _records(_lines(path, follow), prefix, since):
                    sys.stdout.write(f"{printable(_row(record))}\n")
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


def _records(
    lines: Iterator[bytes], prefix: str, since: datetime | None, *, with_openings: bool = False
) -> Iterator[Record | bytes]:
    """A damaged one comes as its line. `with_openings` adds the older ones that name a session's host."""
    for line in lines:
        try:
            record = json.loads(line)
            if not all(isinstance(record[name], str) for name in _TEXTS):
                raise TypeError
            is_recent = datetime.fromisoformat(record["ts"]).astimezone() >= (since or _EPOCH)
        except (ValueError, LookupError, TypeError, OverflowError):
            yield line
            continue
        is_wanted = is_recent or (with_openings and record["event"] == "open")
        if is_wanted and record["session_id"].lower().startswith(prefix.lower()):
            yield record


def _row(record: Record | bytes) -> str:
    if isinstance(record, bytes):
        return f"(damaged record) {record[:200].decode(errors='replace').rstrip()}"
    when = datetime.fromisoformat(record["ts"]).astimezone().isoformat(" ", "seconds")[:19]
    outcome = "" if record["outcome"] == "sent" else record["outcome"]
    details = [f"{name}={value}" for name, value in record.items() if name not in _COLUMNS and value not in (None, [])]
    text = [outcome, f"`{record['data']}`" if "data" in record else "", *details]
    who = f"{record['session_id'] or record['host']:<16}  {record['actor']:<8}"
    return f"{when}  {who}  {record['event']:<8}  {' '.join(filter(None, text))}".rstrip()


def _print_changes(records: Iterator[Record | bytes]) -> None:
    from ntm.cli.changes import Changes
    from ntm.dialects.files import load_rulebook

    changes = Changes(load_rulebook().commands)
    for record in records:
        if isinstance(record, bytes):
            click.echo(printable(_row(record)), err=True)
        else:
            changes.add(record)
    click.echo("\n".join(changes.lines()) or "No changes are recorded.")
