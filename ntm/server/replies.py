"""The text of a reply: a status line first, since clients cut from the end, and never over the budget."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ntm.server.block_text import Size, message_of, render
from ntm.server.fleet_text import fleet_text
from ntm.service.results import Result
from ntm.sessions.output.excerpt import MAX_LINES


class Reply(NamedTuple):
    text: str
    is_error: bool = False
    has_messages: bool = False
    on_lost: Callable[[], None] = lambda: None


def compose(result: Result) -> Reply:
    blocks, group = result.blocks, result.group
    budget = Size(min(block.max_bytes for block in blocks) - 1, MAX_LINES - 1)
    if group:
        errors = sum(bool(block.error) for block in blocks)
        return Reply(fleet_text(group, blocks, budget), errors == len(blocks), bool(errors))
    (block,) = blocks
    if not block.error:
        return Reply(render(block, budget))
    opening = f"[error={block.error.code}]\n{message_of(block)}\n"
    if block.excerpt is None:
        return Reply(opening.rstrip(), True, True)
    room = Size(budget.bytes - len(opening.encode()), budget.lines - opening.count("\n"))
    return Reply(opening + render(replace(block, error=None), room), True, True)
