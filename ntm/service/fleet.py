"""Runs one call on several sessions at once."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from ntm.dialects.commands import CommandClass
from ntm.dialogue.state import State
from ntm.errors import NtmError
from ntm.keys import RUNS_LINE
from ntm.masking.vault import REDACTED
from ntm.service.registry import Registry
from ntm.sessions.input import guard
from ntm.sessions.input.write_order import Write
from ntm.sessions.input.writing import write
from ntm.sessions.outcome import Outcome
from ntm.sessions.session import Session
from ntm.sessions.waiting import settle

Action = Callable[[Session], Awaitable[Outcome]]


async def on_each(registry: Registry, ids: list[str], action: Action) -> list[Outcome]:
    """One failure never fails the rest."""
    if len(ids) == 1:
        return [await _on_one(registry, ids[0], action)]
    return await asyncio.gather(*(_on_one(registry, session_id, action) for session_id in ids))


async def _on_one(registry: Registry, session_id: str, action: Action) -> Outcome:
    try:
        session = registry.find(session_id)
        session.calls += 1
        try:
            return await action(session)
        finally:
            session.calls -= 1
            session.used_at = session.now()
            session.notify()
    except NtmError as error:
        return Outcome(session_id=session_id, error=error)


async def write_to_group(registry: Registry, ids: list[str], order: Write) -> list[Outcome]:
    async def write_if_at_prompt(session: Session, order: Write = order) -> Outcome:
        if order.key is None and not order.force and not session.closing:
            async with session.turn:
                state = await settle(session)
            if state is not State.PROMPT:
                hint = "Write to it alone; force=true answers a whole group's question."
                return Outcome(session, state, error=NtmError("session_busy", f"Skipped: not at a prompt. {hint}"))
        return await write(session, order)

    def is_change(session: Session) -> bool:
        if order.key is None:
            return _is_change(session, order.lines) and (order.enter or len(order.lines) > 1)
        return order.key in RUNS_LINE and _is_change(session, [""])

    # A match does not show that a change worked, so the first member is waited for to its end.
    to_the_end = partial(write_if_at_prompt, order=replace(order, wait_for=None))
    return await _one_first(registry, ids, is_change, to_the_end, write_if_at_prompt)


async def end_line_on_each(registry: Registry, ids: list[str], action: Action) -> list[Outcome]:
    """For an inline secret, which runs the pending line."""
    return await _one_first(registry, ids, lambda session: _is_change(session, [REDACTED]), action, action)


async def _one_first(
    registry: Registry, ids: list[str], is_change: Callable[[Session], bool], on_first: Action, on_rest: Action
) -> list[Outcome]:
    done: dict[str, Outcome] = {}
    remaining = list(ids)
    while remaining and (remaining[0] not in registry.sessions or is_change(registry.sessions[remaining[0]])):
        first = remaining.pop(0)
        done[first] = outcome = await _on_one(registry, first, on_first)
        if not outcome.was_sent:
            continue
        if outcome.error or outcome.rejected or outcome.state in (State.RUNNING, State.QUIET, State.CLOSED):
            why = "rejected it" if outcome.rejected else f"did not come back to a prompt ({outcome.state})"
            held = NtmError("not_sent", f"A change goes to one member first, and {first} {why}. Check it, then resend.")
            done |= {session_id: Outcome(session_id=session_id, error=held) for session_id in remaining}
            remaining = []
        break
    if remaining:
        done |= zip(remaining, await on_each(registry, remaining, on_rest), strict=True)
    return [done[session_id] for session_id in ids]


def _is_change(session: Session, lines: list[str]) -> bool:
    """An answer is none: its command has been through the first member."""
    state = session.state()
    if guard.is_answering(session, state) or guard.wants_secret(session, state):
        return False
    first = session.terminal.lines_that_enter_would_run(lines[0]) if state is State.INPUT else lines[:1]
    commands = [line for line in [*(first or []), *lines[1:]] if not line.rstrip().endswith("?")]
    return first is None or any(session.terms.rules.commands.classify(line) > CommandClass.READ for line in commands)
