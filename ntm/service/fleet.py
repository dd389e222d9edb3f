"""Runs one call on several sessions at once."""

from collections.abc import Awaitable, Callable, Container

from ntm.arguments import split_list
from ntm.dialogue.state import ASKING, State
from ntm.errors import NtmError
from ntm.pacing import gather_paced
from ntm.service.registry import Registry
from ntm.sessions.input.turns import Ticket
from ntm.sessions.outcome import Outcome
from ntm.sessions.session import Session

Action = Callable[[Session, Ticket], Awaitable[Outcome]]


class Members:
    """The sessions that one call names."""

    def __init__(self, registry: Registry, listed: str) -> None:
        self._registry, self._ids = registry, registry.members(listed)
        self.group = header_name(split_list(listed), registry.groups, len(self._ids))
        # Taken now, so that a Ctrl-C also drops the write for members whose turn has not come.
        self._tickets = {
            name: registry.sessions[name].turns.ticket() for name in self._ids if name in registry.sessions
        }

    def sessions(self) -> list[Session]:
        """Those that exist."""
        return list(filter(None, map(self._registry.sessions.get, self._tickets)))

    async def each(self, action: Action) -> list[Outcome]:
        """One failure never fails the rest."""
        return await self._on_all(self._ids, action)

    async def one_first(self, is_change: Callable[[Session], bool], on_first: Action, on_rest: Action) -> list[Outcome]:
        """A change goes to the rest only once one member has certainly taken it."""
        done: dict[str, Outcome] = {}
        for session_id in self._tickets:
            if not ((session := self._registry.sessions.get(session_id)) and is_change(session)):
                continue
            outcome = done[session_id] = await self._on_one(session_id, on_first)
            if not outcome.was_sent:
                continue
            if reason := _reason_to_hold(outcome):
                message = f"A change goes to one member first, and {session_id} {reason}. Check it, then resend."
                held = NtmError("not_sent", message)
                return [done.get(member) or Outcome(session_id=member, error=held) for member in self._ids]
            break
        rest = [session_id for session_id in self._ids if session_id not in done]
        done |= zip(rest, await self._on_all(rest, on_rest), strict=True)
        return [done[session_id] for session_id in self._ids]

    async def _on_all(self, ids: list[str], action: Action) -> list[Outcome]:
        if len(ids) == 1:
            return [await self._on_one(ids[0], action)]
        return await gather_paced(lambda session_id: self._on_one(session_id, action), ids)

    async def _on_one(self, session_id: str, action: Action) -> Outcome:
        try:
            session = self._registry.find(session_id)
            try:
                with session.turns.call():
                    return await action(session, self._tickets[session_id])
            finally:
                session.notify()
        except NtmError as error:
            return Outcome(session_id=session_id, error=error)


def header_name(names: list[str], groups: Container[str], count: int) -> str | None:
    """What a reply's header calls the sessions behind these names; None for a single session."""
    if len(names) == 1 and names[0] in groups:
        return names[0]
    return "list" if count > 1 else None


def _reason_to_hold(outcome: Outcome) -> str | None:
    status = outcome.status
    if outcome.rejected:
        return "rejected it"
    if outcome.unexpected:
        return "answered it with unknown text (allow_output passes text that is harmless)"
    if outcome.error or outcome.was_interrupted:
        return "was interrupted"
    if status.state is State.INPUT and "enter_not_sent" in outcome.warnings:
        return 'has had the answer\'s key alone (if it still waits, send key="enter" to that member only)'
    if status.guessed or status.state not in (State.PROMPT, State.INPUT, *ASKING):
        return f"did not certainly come back to a prompt ({status.state})"
    has_stopped_early = outcome.unsent and status.state not in ASKING
    if has_stopped_early or {"help_in_line", "earlier_line_rejected"}.intersection(outcome.warnings):
        return "did not take it as written"
    return None
