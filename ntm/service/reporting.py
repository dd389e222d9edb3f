"""Turns what a call did into its result."""

import asyncio
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

from ntm.dialects.commands import CommandClass
from ntm.dialogue.state import State
from ntm.errors import NtmError
from ntm.pacing import gather_paced, paced
from ntm.service.comparing import compared
from ntm.service.file_report import file_report
from ntm.service.keeping import Baseline
from ntm.service.receipts import Receipt
from ntm.service.results import Block, Result, Standing
from ntm.sessions.outcome import Outcome
from ntm.sessions.output import excerpt, search
from ntm.sessions.output.diff import Narrowing
from ntm.sessions.output.excerpt import Excerpt
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.output.unread import Position
from ntm.sessions.session import Session

_MAX_LISTED_LINES = 50
_HOW_TO_WAKE = '[The line is silent. A console wakes at an Enter: send data="" if that is safe there.]'


@dataclass(frozen=True)
class View:
    grep: Pattern | None = None
    context: int = 0
    diff: bool = False
    screen: bool = False
    ignore: Pattern | None = None
    baselines: Mapping[str, Baseline] | None = None  # by session, in place of each command's last output
    counts_only: bool = False  # the output has gone to disk
    is_file: bool = False

    @property
    def is_plain(self) -> bool:
        return not any((self.grep, self.diff, self.screen, self.counts_only, self.is_file))


_PLAIN = View()


async def result_of(outcomes: list[Outcome], group: str | None, view: View = _PLAIN) -> Result:
    selections: list[Excerpt | None] = [None] * len(outcomes)
    if not view.is_plain:
        selections = await gather_paced(lambda outcome: _selection(outcome, view), outcomes)

    if not group:
        return Result([_block(outcomes[0], selections[0], False)], None, Receipt(outcomes))
    blocks = []
    async for outcome, selection in paced(zip(outcomes, selections, strict=True)):
        blocks.append(block := _block(outcome, selection, True))
        if outcome.session and block.excerpt:
            block.answer = await _answer(outcome.session, block.excerpt, block.ends_in_prompt)
    return Result(blocks, group, Receipt(outcomes))


async def _selection(outcome: Outcome, view: View) -> Excerpt | None:
    """None gives the plain output."""
    session, position = outcome.session, outcome.position
    if not session or not position:
        return None
    try:
        selection = None if _must_be_read(outcome, view) else await _filtered(outcome, session, position, view)
    except NtmError as error:
        outcome.error = NtmError(error.code, f"{error.message} The output is unread: use terminal_read.")
        outcome.session, outcome.session_id = None, session.id
        return None
    return selection or (file_report(outcome, session, position) if outcome.first_line else None)


def _must_be_read(outcome: Outcome, view: View) -> bool:
    """A filter must not hide an error, a question or what a guess rests on."""
    if outcome.error or outcome.rejected or outcome.unexpected:
        return True
    return not view.screen and outcome.status.state in (State.QUESTION, State.SECRET, State.QUIET, State.INPUT)


async def _filtered(outcome: Outcome, session: Session, position: Position, view: View) -> Excerpt | None:
    if view.screen:
        rows = (await asyncio.to_thread(session.replay.snapshot())).split("\n")
        return Excerpt.of_rows([session.masker.text(row) for row in rows])
    if view.diff:
        return await _diff(outcome, session, view)
    if view.grep:
        return await _grep(outcome, session, position, view.grep, view.context)
    if view.counts_only and outcome.has_run_through and not outcome.has_fallen_short:
        return Excerpt(range(session.unread.start, position.line + 1), numbers=[])
    return None


async def _diff(outcome: Outcome, session: Session, view: View) -> Excerpt | None:
    if not outcome.has_run_through:
        outcome.listings = []  # the plain output shows how far it got
    baseline = view.baselines[session.id] if view.baselines else None
    changes = await compared(outcome, session, baseline, Narrowing(view.ignore, view.grep, view.context))
    outcome.has_fallen_short |= bool(baseline) and "nothing_to_diff" in outcome.warnings
    if changes and session.unread.start < changes.lines.start - 1:  # lines from before the command
        changes.keys["omitted"] = f"{session.unread.start}-{changes.lines.start - 2}"
    return changes


async def _grep(outcome: Outcome, session: Session, position: Position, grep: Pattern, context: int) -> Excerpt:
    state = outcome.status.state
    stop = position.line if state in (State.PROMPT, State.RUNNING) else position.line + 1
    found = await search.grep(session, range(session.unread.start, stop), grep, context, skip=session.stream.echo_line)
    if state is State.RUNNING:
        outcome.position = position._replace(tail=None)  # it is searched once it is whole
    elif outcome.status.guessed and state is State.PROMPT and position.tail:
        found.head.append(f"{position.line}-{position.tail.rstrip()}")
        found.numbers = [*(found.numbers or []), position.line]
    return found


def _block(outcome: Outcome, selection: Excerpt | None, is_in_fleet: bool) -> Block:
    session, status = outcome.session, outcome.status
    if not session:
        label, name = ("host", outcome.host) if outcome.host else ("session", outcome.session_id)
        return Block(label, [name], error=outcome.error)
    block = Block("session", [session.id], {"state": status.state}, outcome.error, standing=_standing(outcome, session))
    block.max_bytes = session.policy.runtime.max_inline_output_bytes
    if position := outcome.position:
        block.excerpt = selection or excerpt.unread_up_to(session, position)
        is_at_rest = status.is_certain(State.PROMPT) or "tries" in outcome.keys
        is_at_prompt = is_at_rest and session.dialogue.is_known_prompt(position.tail or "")
        shows_prompt = not selection or selection.head[-1:] == [(position.tail or "").rstrip()]
        block.ends_in_prompt = is_at_prompt and shows_prompt and position.line in block.excerpt.lines
    else:
        block.excerpt = outcome.excerpt or Excerpt()
    optional = {
        "guessed": status.guessed and "true",
        "rejected": ",".join(map(str, outcome.rejected[:_MAX_LISTED_LINES])),
        "unexpected": ",".join(map(str, outcome.unexpected[:_MAX_LISTED_LINES])),
        "unsent": outcome.unsent,
        "pages": position and session.results.take_costly_pages(session.dialogue.paging),
        "warning": ",".join(dict.fromkeys(outcome.warnings)),
        "reason": status.state is State.CLOSED and session.close_reason,
        "mode": is_in_fleet and session.config_mode,  # blocks that are merged show no prompt
        "keyboard": session.turns.operator_has_keyboard and "operator",
    }
    if outcome.keys:
        block.keys |= {name: value for name, value in outcome.keys.items() if value is not None}
    block.keys |= {name: value for name, value in optional.items() if value}
    if status.state is State.QUIET and session.dialogue.is_silent_line:
        block.hint = _HOW_TO_WAKE
    return block


def _standing(outcome: Outcome, session: Session) -> Standing:
    status = outcome.status
    if outcome.error or outcome.rejected or outcome.unexpected or outcome.was_interrupted:
        return Standing.FAILED
    if outcome.has_fallen_short:
        return Standing.FAILED
    if "not_matched" in outcome.warnings:
        return Standing.WAITING
    if outcome.is_done:
        return Standing.OK
    if status.state is State.CLOSED:
        return Standing.OK if not outcome.unsent and _was_meant_to_close(session) else Standing.FAILED
    if status.is_certain(State.PROMPT):
        return Standing.FAILED if outcome.unsent or "help_in_line" in outcome.warnings else Standing.OK
    has_just_opened = status.state is State.PROMPT and not (outcome.was_sent or session.intent.command)
    is_composing = status.is_certain(State.INPUT) and session.intent.is_composing(session.inputs)
    return Standing.OK if has_just_opened or is_composing or status.state is State.MATCHED else Standing.WAITING


def _was_meant_to_close(session: Session) -> bool:
    intent = session.intent
    return intent.command_class is CommandClass.DESTRUCTIVE or session.rules.commands.is_hop(intent.command)


async def _answer(session: Session, found: Excerpt, ends_in_prompt: bool) -> Hashable:
    if found.numbers is not None:
        rows = found.head[: -1 if ends_in_prompt else None]
        prompt = session.dialogue.prompt_length
        return tuple(_without_names(row, prompt) for row in rows), found.is_whole or session.id
    if not found.is_whole:
        return len(found.lines), tuple(found.head[:1]), await excerpt.digest(session.scrollback, found.lines[1:])
    prompt_length = session.dialogue.prompt_length
    return tuple(line[prompt_length(line) :] for line in found.head[: -1 if ends_in_prompt else None])


def _without_names(row: str, prompt_length: Callable[[str], int]) -> str:
    """A row of grep starts with its number, and one of a file with its prompt."""
    label, _, echo = row.partition(": ")
    return label + echo[prompt_length(echo) :] if label.startswith("line ") else row.lstrip("0123456789")
