"""`until`: runs a read again and again, until its output matches."""

from dataclasses import dataclass, replace

from ntm.dialects.commands import CommandClass
from ntm.dialogue.state import State, Status
from ntm.errors import NtmError
from ntm.sessions.input.turns import Ticket
from ntm.sessions.input.write_order import Write
from ntm.sessions.input.writing import write
from ntm.sessions.outcome import Outcome
from ntm.sessions.output.listings import text_of, without_messages
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.session import Session


@dataclass(frozen=True)
class Repeat:
    until: Pattern
    every_s: float


async def repeat(session: Session, order: Write, ticket: Ticket, goal: Repeat) -> Outcome:
    commands = session.dialogue.commands
    if any(commands.classify(line) is not CommandClass.READ or commands.is_hop(line) for line in order.lines):
        raise NtmError("invalid_argument", "Nothing was sent. until repeats reads only, and this is not known as one.")
    timeout = session.approval.bounded_timeout(order.timeout)
    deadline, tries = session.now() + timeout, 0
    while True:
        began_at, first_line = session.now(), session.scrollback.next
        # A read that is cut off would leave nothing to judge, so each has the whole time.
        outcome = await write(session, replace(order, needs_certain_prompt=True), ticket)
        tries += 1
        if outcome.error or outcome.rejected or outcome.unsent or not outcome.status.is_certain(State.PROMPT):
            break
        if await _has_matched(session, outcome, goal.until):
            outcome.status = Status(State.MATCHED)
            break
        if not await _pause(session, began_at + goal.every_s, deadline):
            outcome.warnings.append("not_matched")
            break
    outcome.keys["tries"] = tries
    if tries > 1 and outcome.position and (skipped := session.unread.skip_to(first_line)):
        outcome.keys["omitted"] = f"{skipped[0]}-{skipped[-1]}"
    return outcome


async def _has_matched(session: Session, outcome: Outcome, until: Pattern) -> bool:
    """A log message about something else must not pass for the answer."""
    texts = [
        (await without_messages(session, listing.command, output)).output.text
        for listing in outcome.listings
        if (output := await text_of(session, listing.lines))
    ]
    return await until.is_in("".join(texts))


async def _pause(session: Session, ends_at: float, deadline: float) -> bool:
    """Returns whether another try is due. Any other input ends the repeating, as does the operator."""
    inputs, interruptions = session.inputs, session.turns.interruptions

    def is_undisturbed() -> bool:
        return session.inputs == inputs and session.turns.interruptions == interruptions

    if max(ends_at, session.now()) > deadline:
        return False
    while session.now() < ends_at and is_undisturbed() and session.is_live:
        await session.changed(ends_at - session.now())
    return is_undisturbed()
