"""One session's part of a reply: its status line, then as much of its text as it has room for."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from ntm.service.results import Block
from ntm.sessions.output.excerpt import MAX_LINES, Excerpt

_STATUS_LIKE = re.compile(r"^([^\w\n\[]{0,8})(?=\[\W{0,4}(?:sessions?|error|host) ?=)", re.MULTILINE | re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_UNFIT_FOR_A_NAME = re.compile(r"[^\w.:@/-]", re.ASCII)
CUT_BYTES = 90  # for `lines=`, `omitted=` and the line that marks the cut
_MAX_MESSAGE = 3000


class Size(NamedTuple):
    bytes: int
    lines: int


def whole_size(block: Block) -> Size:
    """With its status line."""
    if block.excerpt and not block.excerpt.is_whole:
        return Size(block.max_bytes, MAX_LINES)
    found = block.excerpt or Excerpt()
    lines = [status_line(block, _line_numbers(found)), *message_of(block).splitlines(), *_disarmed(found.head)]
    return Size(sum(len(line.encode()) + 1 for line in lines), len(lines))


def _line_numbers(found: Excerpt) -> dict[str, object]:
    return {"lines": f"{found.lines[0]}-{found.lines[-1]}"} if found.lines else {}


def render(block: Block, room: Size) -> str:
    found = block.excerpt or Excerpt()
    keys = _line_numbers(found)
    message, rows = message_of(block).splitlines(), _disarmed(found.head)
    if found.is_whole and len(message) + len(rows) < room.lines:
        whole = "\n".join([status_line(block, keys), *message, *rows])
        if len(whole.encode()) < room.bytes:
            return whole
    room = Size(room.bytes - len(status_line(block, {}).encode()) - CUT_BYTES, room.lines - 2)
    message = message[: _fitting(message, room)]
    room = Size(room.bytes - sum(len(line.encode()) + 1 for line in message), room.lines - len(message))
    if not found.is_whole or _fitting(rows, room) < len(rows):
        rows, omitted = _cut(found, rows, room)
        if omitted:
            keys["omitted"] = ",".join(filter(None, [str(found.keys.get("omitted", "")), omitted]))
    return "\n".join([status_line(block, keys), *message, *rows])


def _cut(found: Excerpt, head: list[str], room: Size) -> tuple[list[str], str]:
    """A long reply keeps its head and its end."""
    end = _disarmed(found.end)
    end = end[len(end) - _fitting(reversed(end), Size(room.bytes // 4, room.lines // 4)) :]
    room = Size(room.bytes - sum(len(line.encode()) + 1 for line in end), room.lines - len(end))
    kept = head[: _fitting(head, room)]
    if found.numbers is None:
        kept = kept[: max(0, (len(found.lines) or len(head)) - len(end) - 1)]
        first = found.lines.start + len(kept)
    else:
        first = found.numbers[len(kept)] if len(kept) < len(head) else max(found.numbers, default=0) + 1
    if head and not kept and not end and room.lines > 0:
        kept = [head[0].encode()[: max(0, room.bytes - 1)].decode(errors="ignore")]  # one line over the whole budget
    if not found.lines:
        return [*kept, "[... cut ...]"], ""
    omitted = f"{first}-{found.lines[-1] - len(end)}"
    return [*kept, f"[... lines {omitted} omitted ...]", *end], omitted


def _fitting(lines: Iterable[str], room: Size) -> int:
    sizes = list(accumulate(len(line.encode()) + 1 for line in lines))
    return max(0, min(bisect_right(sizes, room.bytes), room.lines))


def status_line(block: Block, more: dict[str, object]) -> str:
    names = ",".join([_UNFIT_FOR_A_NAME.sub("_", name[:80]) for name in block.names])
    first = {block.label: names or None, "error": block.error and block.error.code, "state": None, "lines": None}
    keys = {**first, **block.keys, **(block.excerpt.keys if block.excerpt else {}), **more}
    return f"[{' '.join([f'{name}={value}' for name, value in keys.items() if value is not None])}]"


def message_of(block: Block) -> str:
    if not block.error:
        return block.hint
    return "\n".join(_disarmed(_CONTROL.sub("", block.error.message[:_MAX_MESSAGE]).split("\n")))


def _disarmed(lines: list[str]) -> list[str]:
    """Puts a backslash before text that could pass for a status line."""
    text = "\n".join(lines)
    return _STATUS_LIKE.sub(r"\1\\", text).split("\n") if "=" in text and "[" in text else lines
