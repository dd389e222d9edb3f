"""A fleet's reply: members that said the same share a block, and the blocks share the budget."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

from ntm.errors import NtmError
from ntm.server.block_text import CUT_BYTES, Size, render, status_line, whole_size
from ntm.service.results import Block, Standing

_MANY_ERRORS = 10
_LEAST_OF_AN_ERROR = Size(400, 3)
_FEW_NAMES = 20
_URGENCY = {Standing.FAILED: 0, Standing.WAITING: 1, Standing.OK: 2}


def fleet_text(group: str, blocks: list[Block], budget: Size) -> str:
    header = _header(group, blocks)
    room = Size(budget.bytes - len(header), budget.lines - 1)
    shown, footer = _merged(_with_alike_errors(blocks)), list[str]()
    if _count_fitting(shown, room) < len(shown):
        shown, footer = _most_urgent(shown, room)
        room = Size(room.bytes - sum(len(line) + 1 for line in footer), room.lines - len(footer))
    wholes = list(map(whole_size, shown))
    leasts = list(map(_least_size, shown, wholes))
    sizes = _shares([least.bytes for least in leasts], [whole.bytes for whole in wholes], room.bytes)
    counts = _shares([least.lines for least in leasts], [whole.lines for whole in wholes], room.lines)
    return "\n".join([header, *map(render, shown, map(Size, sizes, counts)), *footer])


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


def _with_alike_errors(blocks: list[Block]) -> list[Block]:
    """Hundreds of messages that differ only in their host would crowd out what they say."""
    if sum(block.label == "host" for block in blocks) <= _MANY_ERRORS:
        return blocks
    return [
        replace(block, error=_without_host(block.error, block.names[0])) if block.error else block for block in blocks
    ]


def _without_host(error: NtmError, given: str) -> NtmError:
    host, _, port = given.rpartition("@")[2].partition(":")
    stand_ins = {host: "HOST", port: "PORT"}
    return NtmError(
        error.code, re.sub(r"\w(?:[\w.-]*\w)?", lambda word: stand_ins.get(word[0], word[0]), error.message)
    )


def _least_size(block: Block, whole: Size) -> Size:
    text = _LEAST_OF_AN_ERROR if block.error else Size(0, 0)
    least = Size(len(status_line(block, {}).encode()) + CUT_BYTES + text.bytes, 2 + text.lines)
    return whole if whole.bytes <= least.bytes and whole.lines <= least.lines + 2 else least


def _count_fitting(blocks: list[Block], room: Size) -> int:
    for count, block in enumerate(blocks):
        least = _least_size(block, whole_size(block))
        room = Size(room.bytes - least.bytes, room.lines - least.lines)
        if min(room) < 0:
            return count
    return len(blocks)


def _most_urgent(blocks: list[Block], room: Size) -> tuple[list[Block], list[str]]:
    """The blocks that fit, and a line that tells of the rest."""
    blocks = sorted(blocks, key=lambda block: (_URGENCY[block.standing], -len(block.names)))
    short = list(map(_with_few_names, blocks))
    if _count_fitting(short, room) == len(short):
        return short, []
    for_footer = room.bytes // 3
    count = _count_fitting(short, Size(room.bytes - for_footer, room.lines - 1))
    names = [name for block in blocks[count:] for name in block.names]
    opening = f"[{len(names)} more members do not fit. read_output has their text; ask it about a hundred at a time: "
    listed = status_line(Block("next", names), {})[1:-1]
    if len(listed) > (most := for_footer - len(opening) - len(",...]\n")):
        listed = listed[: max(0, most)].rpartition(",")[0] + ",..."
    return short[:count], [f"{opening}{listed}]"]


def _with_few_names(block: Block) -> Block:
    if len(block.names) <= _FEW_NAMES:
        return block
    return replace(block, names=block.names[:_FEW_NAMES], keys={**block.keys, "more": len(block.names) - _FEW_NAMES})


def _shares(leasts: list[int], needs: list[int], total: int) -> list[int]:
    """Each gets its least. Beyond that small needs are met in full, and the large ones split the rest evenly."""
    shares, left = list(leasts), total - sum(leasts)
    by_lack = sorted(range(len(needs)), key=lambda index: needs[index] - leasts[index])
    for served, index in enumerate(by_lack):
        more = max(0, min(needs[index] - leasts[index], left // (len(needs) - served)))
        shares[index], left = shares[index] + more, left - more
    return shares
