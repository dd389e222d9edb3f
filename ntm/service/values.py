"""`values`: a table that gives each member of a fleet its own words for {{column}}."""

import csv
import io
import re

from ntm.errors import NtmError
from ntm.keys import CONTROL
from ntm.saved.store import Host

PLACEHOLDER = re.compile(r"\{\{ *([^{}]*?) *\}\}")
# The header starts with `host`, so what follows that word is the delimiter.
_HEADER = re.compile(r'(?i) *"?host"? *(?:([,;\t])|$)', re.MULTILINE)


def _mistake(text: str) -> NtmError:
    return NtmError("invalid_argument", f"Nothing was sent. values: {text}")


class Values:
    def __init__(self, text: str) -> None:
        text = text.removeprefix("\ufeff").lstrip("\r\n").replace("\r\n", "\n").replace("\r", "\n")
        if not (header := _HEADER.match(text)):
            raise _mistake("its first line must be a header that starts with `host`, as in host,asn.")
        reader = csv.reader(io.StringIO(text), delimiter=header[1] or ",", skipinitialspace=True, strict=True)
        try:
            (_, names), *rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
        except csv.Error as error:
            raise _mistake(f"line {reader.line_num}: {error}. Check its quotes.") from None
        self._columns = [name.lower() for name in names]
        if repeated := next((name for name in self._columns if name and self._columns.count(name) > 1), None):
            raise _mistake(f"the column {repeated[:60]!r} is there twice. Keep one.")
        self._rows: dict[str, dict[str, str]] = {}
        for number, cells in rows:
            if any(cells):
                self._add(number, cells)

    def _add(self, number: int, cells: list[str]) -> None:
        row = dict(zip(self._columns, cells, strict=False))
        is_unnamed = (not name for name, cell in zip(self._columns, cells, strict=False) if cell)
        if any(cells[len(self._columns) :]) or any(is_unnamed):
            raise _mistake(f"line {number} has more values than the header has names. Quote a value with a comma.")
        if any(map(CONTROL.search, cells)):
            raise _mistake(f"line {number} has a value with a line break or a control character. Remove it.")
        if self._rows.setdefault(row["host"].lower(), row) is not row:
            raise _mistake(f"line {number} repeats the host {row['host'][:80]!r}. Keep one row.")

    def rows_for(self, hosts: dict[str, Host]) -> dict[str, dict[str, str]]:
        """By session id. A bare name will do for a host with a port, unless several members share it."""
        rows, owners = {}, dict[str, str]()
        for session_id, host in hosts.items():
            called = (name.lower() for name in (session_id, host.key, host.label, host.name))
            if (name := next(filter(self._rows.__contains__, called), None)) is None:
                raise _mistake(f"no row is for the host {host.label}. Add one, or leave it out of session_id.")
            if owners.setdefault(name, host.key) != host.key:
                raise _mistake(f"the row {name} fits several members. Name each as host:port.")
            rows[session_id] = self._rows[name]
        return rows

    def filled(self, text: str, row: dict[str, str]) -> str:
        def value_of(placeholder: re.Match[str]) -> str:
            column = placeholder[1].lower()
            if not column or column not in self._columns:
                raise _mistake(f"no column is named {placeholder[1][:60]!r}. It has: {', '.join(self._columns)}.")
            if not row.get(column):
                raise _mistake(f"the host {row['host']} has no value for {column}.")
            return row[column]

        filled = PLACEHOLDER.sub(value_of, text)
        if "{{" in PLACEHOLDER.sub("", text):
            raise _mistake("a line has {{ with no }} after a column's name. Close it.")
        return filled
