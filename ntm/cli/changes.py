"""`ntm log --changes`: what was changed on each host, and what the device refused."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from ntm.cli.audit_log import Record
from ntm.cli.tables import printable
from ntm.dialects.commands import Classifier

_MARKS = {"rejected": "REJECTED", "unexpected": "UNEXPECTED OUTPUT", "unfinished": "NOT SEEN TO END"}
_MAX_MARKS = 6


@dataclass
class _Row:
    record: Record
    text: str
    last_line: int = 0  # of a file
    is_shown: bool = True
    marks: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        record = self.record
        when = datetime.fromisoformat(record["ts"]).astimezone().strftime("%Y-%m-%d %H:%M:%S")
        text = f"[file {record['file']}, lines {record['line']}-{self.last_line}]" if self.last_line else self.text
        more = [f"{len(self.marks) - _MAX_MARKS} more"] if len(self.marks) > _MAX_MARKS else []
        marks = f"  <- {', '.join(self.marks[:_MAX_MARKS] + more)}" if self.marks else ""
        line = " ".join(filter(None, [record.get("prompt"), text]))
        return printable(f"  {when}  {record['actor']:<8}  {line}{marks}")


class Changes:
    def __init__(self, commands: Classifier) -> None:
        self._commands = commands
        self._by_host: dict[str, list[_Row]] = defaultdict(list)
        self._latest: dict[str, _Row] = {}  # by session
        self._names: dict[str, str] = {}

    def add(self, record: Record) -> None:
        event, row = record["event"], self._latest.get(record["session_id"])
        if event in ("open", "resume") and "name" in record:
            self._names[record["session_id"]] = record["name"]
        elif record["outcome"] == "sent" and event in ("write", "key", "secret"):
            self._add_input(record, row)
        elif row and event == "echo":
            row.text = record["data"]
        elif row and event == "result" and record["outcome"] in _MARKS:
            row.marks.append(_MARKS[record["outcome"]] + (f" line {row.last_line}" if row.last_line else ""))
        elif row and event == "unsent":
            row.marks.append(f"{record['count']} line(s) not sent")

    def _add_input(self, record: Record, row: _Row | None) -> None:
        is_unknown = record.get("echoed") is False and "class" not in record and record.get("enter", True)
        is_change = record.get("class", "read") != "read" or is_unknown
        text = record.get("data") or ("(not echoed)" if "echoed" in record or "entry" in record else "(Enter)")
        is_shown = bool(is_change) and not self._commands.only_changes_mode(text)
        if (
            row
            and row.last_line
            and (record.get("file"), record.get("line")) == (row.record["file"], row.last_line + 1)
        ):
            row.last_line, row.is_shown = row.last_line + 1, row.is_shown or is_shown
            row.record["prompt"] = row.record.get("prompt") or record.get("prompt")  # a comment has none
            return
        row = self._latest[record["session_id"]] = _Row(record, text, record.get("line", 0), is_shown)
        if is_change or row.last_line:
            self._by_host[self._names.get(record["session_id"]) or record["host"]].append(row)

    def lines(self) -> Iterator[str]:
        for host, rows in self._by_host.items():
            if shown := [row for row in rows if row.is_shown or row.marks]:
                yield printable(host)
                yield from map(str, shown)
