"""Turns what a call did into the blocks of its reply, and only then counts the output as returned."""

import asyncio
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from ntm.dialogue.state import State
from ntm.errors import NtmError
from ntm.sessions.outcome import Outcome
from ntm.sessions.output import excerpt, search
from ntm.sessions.output.diff import diff
from ntm.sessions.output.excerpt import Excerpt, Position
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.session import Session

DEFAULT_MAX_BYTES = 40_000


@dataclass(frozen=True)
class View:
    grep: Pattern | None = None
    context: int = 0
    diff: bool = False
    screen: bool = False


@dataclass
class Block:
    label: str = ""  # "session" or "host"
    names: list[str] = field(default_factory=list)
    keys: dict[str, object] = field(default_factory=dict)
    error: NtmError | None = None
    excerpt: Excerpt | None = None
    ends_in_prompt: bool = False
    max_bytes: int = DEFAULT_MAX_BYTES
    answer: Hashable = None  # equal for sessions that said the same, whatever their prompts


async def blocks_of(outcomes: list[Outcome], view: View, *, compare: bool) -> list[Block]:
    filtered: list[tuple[Excerpt, Position] | None] = [None] * len(outcomes)
    if view.grep or view.diff or view.screen:
        filtered = await asyncio.gather(*(_filtered(outcome, view) for outcome in outcomes))
    # Nothing is awaited from here on, so a cancelled call leaves its output for the next.
    return [_block(outcome, selection, compare) for outcome, selection in zip(outcomes, filtered, strict=True)]


async def _filtered(outcome: Outcome, view: View) -> tuple[Excerpt, Position] | None:
    """None gives the plain output: a filter must not hide an error or a question."""
    session = outcome.session
    if not session or outcome.error or outcome.rejected:
        return None
    position = Position.of(session, outcome.state)
    if view.screen:
        rows = (await asyncio.to_thread(session.terminal.replay.snapshot())).split("\n")
        return Excerpt.of_rows([session.terminal.masker.text(row) for row in rows]), position
    if outcome.state in (State.QUESTION, State.SECRET, State.QUIET, State.INPUT):
        return None
    if view.grep:
        if outcome.state is State.RUNNING:
            position = replace(position, tail=None)  # it is searched once it is whole
        lines = range(session.unread_from, position.line + (outcome.state not in (State.PROMPT, State.RUNNING)))
        try:
            return await search.grep(session, lines, view.grep, view.context, skip=session.terminal.echo_line), position
        except NtmError as error:
            outcome.error = NtmError(error.code, f"{error.message} The output is unread: use terminal_read.")
            outcome.session, outcome.session_id = None, session.id
            return None
    earlier, later = outcome.earlier_output, outcome.output
    if earlier is None or later is None or earlier.start < session.scrollback.first:
        outcome.warnings.append("nothing_to_diff")
        return None
    changes = await diff(session, earlier, later, view.context)
    if session.unread_from < later.start - 1:  # lines from before the command, which the diff does not show
        changes.keys["omitted"] = f"{session.unread_from}-{later.start - 2}"
    return changes, position


def _block(outcome: Outcome, selection: tuple[Excerpt, Position] | None, compare: bool) -> Block:
    session = outcome.session
    if not session:
        label, name = ("host", outcome.host) if outcome.host else ("session", outcome.session_id)
        return Block(label, [name], error=outcome.error)
    block = Block("session", [session.id], {"state": outcome.state}, outcome.error, outcome.excerpt)
    block.max_bytes = session.terms.policy.runtime.max_inline_output_bytes
    if block.excerpt is None:
        position = selection[1] if selection else Position.of(session, outcome.state)
        block.excerpt = selection[0] if selection else position.unread()
        position.mark_read()
        block.ends_in_prompt = outcome.state is State.PROMPT and not selection and position.line in block.excerpt.lines
    optional = {
        "rejected": ",".join(map(str, outcome.rejected[:50])),
        "unsent": outcome.unsent,
        "warning": ",".join(dict.fromkeys(outcome.warnings)),
        "reason": outcome.state is State.CLOSED and session.close_reason,
        "keyboard": session.operator_has_keyboard and "operator",
    }
    block.keys |= {name: value for name, value in optional.items() if value}
    if compare:
        block.answer = _answer(session, block.excerpt, block.ends_in_prompt)
    return block


def _answer(session: Session, found: Excerpt, ends_in_prompt: bool) -> Hashable:
    if found.numbers is not None:
        return tuple(row.lstrip("0123456789") for row in found.head), found.is_whole or session.id
    if not found.is_whole:
        return len(found.lines), tuple(found.head[:1]), excerpt.digest(session.scrollback, found.lines[1:])
    prompts = session.terminal.judge.prompts
    return tuple(line[prompts.length_in(line) :] for line in found.head[: -1 if ends_in_prompt else None])
