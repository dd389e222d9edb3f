"""Runs one call on several sessions at once."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from ntm.errors import NtmError
from ntm.sessions.outcome import Outcome
from ntm.sessions.registry import Registry
from ntm.sessions.session import Session
from ntm.sessions.waiting import settle
from ntm.sessions.write_order import Write
from ntm.sessions.writing import write
from ntm.terminal.commands import CommandClass
from ntm.terminal.state import State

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

    done: dict[str, Outcome] = {}
    remaining, to_the_end = list(ids), replace(order, wait_for=None)  # a match does not show that it worked
    while remaining and _is_change(registry, remaining[0], order):
        first = remaining.pop(0)
        done[first] = outcome = await _on_one(registry, first, partial(write_if_at_prompt, order=to_the_end))
        if not outcome.was_sent:
            continue
        if outcome.error or outcome.rejected or outcome.state in (State.RUNNING, State.QUIET, State.CLOSED):
            why = "rejected it" if outcome.rejected else f"did not come back to a prompt ({outcome.state})"
            held = NtmError("not_sent", f"A change goes to one member first, and {first} {why}. Check it, then resend.")
            done |= {session_id: Outcome(session_id=session_id, error=held) for session_id in remaining}
            remaining = []
        break
    if remaining:
        done |= zip(remaining, await on_each(registry, remaining, write_if_at_prompt), strict=True)
    return [done[session_id] for session_id in ids]


def _is_change(registry: Registry, session_id: str, order: Write) -> bool:
    session = registry.sessions.get(session_id)
    if not session:
        return True  # it is reported in its turn, and the next member is looked at
    commands = [line for line in order.lines if not line.rstrip().endswith("?")]
    return any(session.terms.rules.commands.classify(line) is not CommandClass.READ for line in commands)
