"""Drawings as JSON."""

from typing import Any

from ntm.screen.pictures import Drawing, Frame, Width
from ntm.screen.rows import Row


def encoded(drawing: Drawing) -> object:
    return drawing if isinstance(drawing, str) else drawing._asdict()


def decoded(value: Any) -> Drawing:
    if isinstance(value, str):
        return value
    if "columns" in value:
        return Width(value["columns"])
    changes = [(index, _row(row)) for index, row in value["changes"]]
    return Frame(value["height"], value["scrolled"], changes, tuple(value["cursor"]), list(map(_row, value["history"])))


def _row(value: Any) -> Row:
    runs, wraps = value
    return Row(tuple(map(tuple, runs)), wraps)
