"""`save_as` and `diff_with`: a session's output on its way to the saved files, and back."""

import asyncio

from ntm.errors import NtmError
from ntm.masking.masked_text import MaskedText
from ntm.saved.sealing import Sealer
from ntm.saved.store import Body, Entry, Store, checked_name
from ntm.sessions.outcome import Outcome
from ntm.sessions.output import listings
from ntm.sessions.session import Session

_MAX_LISTED_HOSTS = 20


class Baseline:
    """What one session's output is compared with."""

    def __init__(self, entries: list[Entry], session: Session, sealer: Sealer) -> None:
        self._spelled_out, self._sealer = session.dialogue.commands.spelled_out, sealer
        self._latest = {self._spelled_out(entry.command): entry for entry in entries}

    def has(self, command: str) -> bool:
        return self._spelled_out(command) in self._latest

    async def text_of(self, command: str) -> MaskedText | None:
        if not (entry := self._latest.get(self._spelled_out(command))):
            return None
        body = await asyncio.to_thread(entry.body)
        if not body.sealed:
            return MaskedText.with_unknown_values(body.text)
        return MaskedText(body.text, await self._sealer.unseal(body.sealed))


class Keeper:
    def __init__(self, store: Store) -> None:
        self._store, self._sealer = store, Sealer()

    async def baselines(self, reference: str, sessions: list[Session]) -> dict[str, Baseline]:
        """`reference` is NAME, or NAME@HOST."""
        name, _, other = reference.partition("@")
        found = await asyncio.to_thread(self._entries, checked_name(name, "diff_with"), other, sessions)
        return {session.id: Baseline(found[session.id], session, self._sealer) for session in sessions}

    def _entries(self, name: str, other: str, sessions: list[Session]) -> dict[str, list[Entry]]:
        self._store.require(name)
        if not other:
            return {session.id: self._store.entries(name, session.host) for session in sessions}
        hosts = list(self._store.hosts(name))
        if len(called := [host for host in hosts if host.is_called(other)]) != 1:
            listed = ", ".join(host.key for host in hosts[:_MAX_LISTED_HOSTS])
            raise NtmError("invalid_argument", f"diff_with: after the @, give one of the hosts of {name}: {listed}.")
        return dict.fromkeys((session.id for session in sessions), self._store.entries(name, called[0]))

    async def save(self, name: str, outcome: Outcome) -> None:
        """Only whole output is saved. The outcome learns the counts, and what was left out."""
        if not (session := outcome.session) or not outcome.was_sent:
            return
        earlier = Baseline(await asyncio.to_thread(self._store.entries, name, session.host), session, self._sealer)
        saved = lines = replaced = 0
        for listing in outcome.listings:
            output = listings.text_of(session, listing.lines)
            whole = output and listings.without_messages(session, listing.command, output)
            if not whole:
                outcome.warnings.append("cut_by_log" if output else "output_dropped")
                continue
            await self._add(name, session, listing.command, whole, outcome)
            saved, lines = saved + 1, lines + whole.text.count("\n")
            replaced += earlier.has(listing.command)
        outcome.keys |= {"saved": saved, "saved_lines": lines, "replaced": replaced or None}
        if not saved or saved < len(outcome.listings) or not outcome.has_run_through:
            outcome.warnings.append("not_saved")
            outcome.has_fallen_short = outcome.has_run_through

    async def _add(self, name: str, session: Session, command: str, output: MaskedText, outcome: Outcome) -> None:
        output = listings.with_all_secrets_masked(session, command, output)
        sealed = await self._sealer.seal(output.hidden) if output.hidden else None
        if not (is_whole := output.is_whole and bool(sealed or not output.hidden)):
            outcome.warnings.append("saved_masked")
        body, command = Body(output.without_numbers(), sealed), session.masker.record(command, pending=True)
        await asyncio.to_thread(self._store.add, name, session.host, command, body, is_whole=is_whole)
