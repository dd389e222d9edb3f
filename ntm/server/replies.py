"""The text of a reply: a status line first, since clients cut from the end, and never over the budget."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from ntm.service.results import Block, Result, Standing
from ntm.sessions.output.excerpt import MAX_LINES, Excerpt

_STATUS_LIKE = re.compile(r"^([^\w\n\[]{0,8})(?=\[\W{0,4}(?:sessions?|error|host) ?=)", re.MULTILINE | re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_UNFIT_FOR_A_NAME = re.compile(r"[^\w.:@/-]", re.ASCII)
_CUT_BYTES = 90  # for `lines=`, `omitted=` and the line that marks the cut
_MAX_MESSAGE = 3000


class Reply(NamedTuple):
    text: str
    is_error: bool = False
    has_messages: bool = False


class _Size(NamedTuple):
    bytes: int
    lines: int


def compose(result: Result) -> Reply:
    blocks, group = result
    budget = _Size(min(block.max_bytes for block in blocks) - 1, MAX_LINES - 1)
    errors = sum(bool(block.error) for block in blocks)
    if not group:
        (block,) = blocks
        if not block.error:
            return Reply(_render(block, budget))
        opening = f"[error={block.error.code}]\n{_message(block)}\n"
        if block.excerpt is None:
            return Reply(opening.rstrip(), True, True)
        room = _Size(budget.bytes - len(opening.encode()), budget.lines - opening.count("\n"))
        return Reply(opening + _render(replace(block, error=None), room), True, True)
    header = _header(group, blocks)
    shared = _merged(blocks)
    needs = [_need(block) for block in shared]
    # Each block's status line is certain of its place. What is left is shared out among their texts.
    fixed = [len(_status(block, {}).encode()) + _CUT_BYTES for block in shared]
    byte_shares = _shares([need.bytes for need in needs], budget.bytes - len(header) - sum(fixed))
    line_shares = _shares([need.lines for need in needs], budget.lines - 1 - 2 * len(shared))
    rooms = (_Size(own + size, lines + 2) for own, size, lines in zip(fixed, byte_shares, line_shares, strict=True))
    text = "\n".join([header, *map(_render, shared, rooms)])
    if len(text.encode()) > budget.bytes or text.count("\n") > budget.lines:
        note = "\n[More sessions than fit: ask about fewer at a time, with read_output.]"
        kept = text.encode()[: budget.bytes - len(note)].decode(errors="ignore").split("\n")[:-1]
        text = "\n".join(kept[: budget.lines - 1]) + note
    return Reply(text, errors == len(blocks), bool(errors))


def _header(group: str, blocks: list[Block]) -> str:
    counts = Counter(block.standing for block in blocks)
    waiting = f" waiting={counts[Standing.WAITING]}" if counts[Standing.WAITING] else ""
    return f"[session={group} ok={counts[Standing.OK]} failed={counts[Standing.FAILED]}{waiting}]"


def _merged(blocks: list[Block]) -> list[Block]:
    alike: dict[Hashable, list[Block]] = {}
    for block in blocks:
        error = block.error and (block.error.code, block.error.message)
        keys = {**block.keys, **(block.excerpt.keys if block.excerpt else {})}
        alike.setdefault((block.label, error, tuple(keys.items()), block.answer), []).append(block)
    merged = []
    for first, *others in alike.values():
        block = replace(first, names=[name for member in (first, *others) for name in member.names])
        if others and (found := first.excerpt):
            if first.ends_in_prompt:  # each has its own
                head = found.head[:-1] if found.is_whole else found.head
                found = replace(found, lines=found.lines[:-1], head=head, end=found.end[:-1])
            if any(other.excerpt and other.excerpt.lines != first.excerpt.lines for other in others):
                block.keys = {**block.keys, "lines_of": first.names[0]}
            block.excerpt = found
        merged.append(block)
    return merged


def _need(block: Block) -> _Size:
    lines = [*_message(block).splitlines(), *(_disarmed(block.excerpt.head) if block.excerpt else [])]
    if block.excerpt and not block.excerpt.is_whole:
        return _Size(block.max_bytes, MAX_LINES)
    return _Size(sum(len(line.encode()) + 1 for line in lines), len(lines))


def _shares(needs: list[int], total: int) -> list[int]:
    """Small needs are met in full, and the large ones split the rest evenly."""
    shares = [0] * len(needs)
    for served, index in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        shares[index] = min(needs[index], max(0, total) // (len(needs) - served))
        total -= shares[index]
    return shares


def _render(block: Block, room: _Size) -> str:
    found = block.excerpt or Excerpt()
    keys: dict[str, object] = {"lines": f"{found.lines[0]}-{found.lines[-1]}"} if found.lines else {}
    message, rows = _message(block).splitlines(), _disarmed(found.head)
    if found.is_whole and len(message) + len(rows) < room.lines:
        whole = "\n".join([_status(block, keys), *message, *rows])
        if len(whole.encode()) < room.bytes:
            return whole
    room = _Size(room.bytes - len(_status(block, {}).encode()) - _CUT_BYTES, room.lines - 2)
    message = message[: _fitting(message, room)]
    room = _Size(room.bytes - sum(len(line.encode()) + 1 for line in message), room.lines - len(message))
    if not found.is_whole or _fitting(rows, room) < len(rows):
        rows, omitted = _cut(found, rows, room)
        if omitted:
            keys["omitted"] = ",".join(filter(None, [str(found.keys.get("omitted", "")), omitted]))
    return "\n".join([_status(block, keys), *message, *rows])


def _cut(found: Excerpt, head: list[str], room: _Size) -> tuple[list[str], str]:
    """A long reply keeps its head and its end."""
    end = _disarmed(found.end)
    end = end[len(end) - _fitting(reversed(end), _Size(room.bytes // 4, room.lines // 4)) :]
    room = _Size(room.bytes - sum(len(line.encode()) + 1 for line in end), room.lines - len(end))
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


def _fitting(lines: Iterable[str], room: _Size) -> int:
    sizes = list(accumulate(len(line.encode()) + 1 for line in lines))
    return max(0, min(bisect_right(sizes, room.bytes), room.lines))


def _status(block: Block, more: dict[str, object]) -> str:
    names = ",".join([_UNFIT_FOR_A_NAME.sub("_", name[:80]) for name in block.names])
    first = {block.label: names or None, "error": block.error and block.error.code, "state": None, "lines": None}
    keys = {**first, **block.keys, **(block.excerpt.keys if block.excerpt else {}), **more}
    return f"[{' '.join([f'{name}={value}' for name, value in keys.items() if value is not None])}]"


def _message(block: Block) -> str:
    if not block.error:
        return block.hint
    return "\n".join(_disarmed(_CONTROL.sub("", block.error.message[:_MAX_MESSAGE]).split("\n")))


def _disarmed(lines: list[str]) -> list[str]:
    """Puts a backslash before text that could pass for a status line."""
    text = "\n".join(lines)
    return _STATUS_LIKE.sub(r"\1\\", text).split("\n") if "=" in text and "[" in text else lines
