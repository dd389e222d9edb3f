"""One terminal_write on its members: their lines, who goes first, and what becomes of the output."""

import asyncio
from collections.abc import Awaitable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from ntm.dialogue.state import State
from ntm.errors import NtmError
from ntm.keys import RUNS_LINE
from ntm.pacing import gather_paced
from ntm.saved.store import checked_name
from ntm.service.fleet import Members
from ntm.service.keeping import Baseline, Keeper
from ntm.service.reporting import View
from ntm.service.scripts import Script, orders_for
from ntm.sessions.input import guard
from ntm.sessions.input.repeating import Repeat, repeat
from ntm.sessions.input.turns import Ticket
from ntm.sessions.input.write_order import Write
from ntm.sessions.input.writing import write
from ntm.sessions.outcome import Outcome
from ntm.sessions.session import Session


@dataclass(frozen=True)
class Job:
    order: Write
    view: View
    script: Script | None = None
    repeat: Repeat | None = None
    save_as: str | None = None
    diff_with: str | None = None


async def run_job(members: Members, job: Job, keeper: Keeper) -> tuple[list[Outcome], View]:
    """All that can be refused is refused before the first line goes to anyone."""
    view, order = job.view, replace(job.order, is_for_fleet=True) if members.group else job.order
    name = job.save_as and checked_name(job.save_as, "save_as")
    if job.diff_with:
        view = replace(view, baselines=await keeper.baselines(job.diff_with, members.sessions()))
    orders = await orders_for(members.sessions(), order, job.script) if job.script else {}
    try:
        outcomes = await _write(members, order, orders, job.repeat)
        if name and view.baselines:
            await gather_paced(partial(_fix_baseline, view.baselines), outcomes)
        if name:
            await gather_paced(partial(_save, keeper, name), outcomes)
    except asyncio.CancelledError:
        for session in members.sessions():
            session.intent.note_cancelled(orders.get(session.id, order), name)
        raise
    return outcomes, view


async def _write(members: Members, order: Write, orders: dict[str, Write], goal: Repeat | None) -> list[Outcome]:
    """`orders` are those of members that have lines of their own."""

    def order_of(session: Session) -> Write:
        return orders.get(session.id, order)

    async def to_the_end(session: Session, ticket: Ticket) -> Outcome:
        """A match does not show that a change worked."""
        return await write(session, replace(order_of(session), wait_for=None, pager=True), ticket)

    if goal:
        return await members.each(lambda session, ticket: repeat(session, order_of(session), ticket, goal))

    def as_ordered(session: Session, ticket: Ticket) -> Awaitable[Outcome]:
        return write(session, order_of(session), ticket)

    if not members.group:
        return await members.each(as_ordered)
    return await members.one_first(lambda session: _is_change(session, order_of(session)), to_the_end, as_ordered)


def _is_change(session: Session, order: Write) -> bool:
    if order.key is not None:
        return order.key in RUNS_LINE and guard.is_change(session, [""])
    return (order.runs_a_line or session.status.state is State.QUESTION) and guard.is_change(session, order.lines)


async def _fix_baseline(baselines: Mapping[str, Baseline], outcome: Outcome) -> None:
    """The comparison is with what was saved before this call."""
    if outcome.session:
        for listing in outcome.listings:
            await baselines[outcome.session.id].load(listing.visited)


async def _save(keeper: Keeper, name: str, outcome: Outcome) -> None:
    try:
        await keeper.save(name, outcome)
    except NtmError as error:
        outcome.error = outcome.error or error
