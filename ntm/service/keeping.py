"""`save_as` and `diff_with`: a session's output on its way to the saved files, and back."""

import asyncio
import re
from collections.abc import Callable

from ntm.errors import NtmError
from ntm.masking.masked_text import MaskedText
from ntm.saved.sealing import Sealer
from ntm.saved.store import Body, Entry, Host, Store, checked_name
from ntm.sessions.outcome import Outcome
from ntm.sessions.output import listings
from ntm.sessions.output.results import Listing
from ntm.sessions.session import Session

_MAX_LISTED_HOSTS = 20
_UNDECODED_BYTE = re.compile(r"\\x[89a-f][\da-f]")


class Baseline:
    """What one session's output is compared with."""

    def __init__(self, entries_at: Callable[[str], list[Entry]], session: Session, sealer: Sealer) -> None:
        """`entries_at` gets the name of the device behind a typed login, if any."""
        self._entries_at, self._sealer = entries_at, sealer
        self._spelled_out = session.dialogue.commands.spelled_out
        self._latest: dict[str, dict[str, Entry]] = {}

    async def load(self, visited: str) -> dict[str, Entry]:
        """What is saved afterwards is no part of it."""
        if visited not in self._latest:
            entries = await asyncio.to_thread(self._entries_at, visited)
            self._latest[visited] = {self._spelled_out(entry.command): entry for entry in entries}
        return self._latest[visited]

    async def entry_for(self, listing: Listing) -> Entry | None:
        return (await self.load(listing.visited)).get(self._spelled_out(listing.command))

    async def text_of(self, listing: Listing) -> MaskedText | None:
        if not (entry := await self.entry_for(listing)):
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
        if not other:
            await asyncio.to_thread(self._store.require, checked_name(name, "diff_with"))
            baselines = {session.id: self._own_baseline(name, session) for session in sessions}
            for session in sessions:
                await baselines[session.id].load(session.dialogue.visited)  # a damaged file then sends nothing
            return baselines
        entries = await asyncio.to_thread(self._entries_of, checked_name(name, "diff_with"), other)
        return {session.id: Baseline(lambda _: entries, session, self._sealer) for session in sessions}

    def _own_baseline(self, name: str, session: Session) -> Baseline:
        return Baseline(lambda visited: self._store.entries(name, _host_of(session, visited)), session, self._sealer)

    def _entries_of(self, name: str, other: str) -> list[Entry]:
        self._store.require(name)
        hosts = list(self._store.hosts(name))
        if len(called := [host for host in hosts if host.is_called(other)]) != 1:
            listed = ", ".join(host.key for host in hosts[:_MAX_LISTED_HOSTS])
            raise NtmError("invalid_argument", f"diff_with: after the @, give one of the hosts of {name}: {listed}.")
        return self._store.entries(name, called[0])

    async def save(self, name: str, outcome: Outcome) -> None:
        """Only whole output is saved. The outcome learns the counts, and what was left out."""
        if not (session := outcome.session) or not outcome.was_sent:
            return
        earlier = self._own_baseline(name, session)
        saved = lines = replaced = messages = 0
        for listing in outcome.listings:
            if not (output := await listings.text_of(session, listing.lines)):
                outcome.warnings.append("output_dropped")
                continue
            last = listing.earlier_lines and await listings.text_of(session, listing.earlier_lines)
            sifted = await listings.without_messages(session, listing.command, output, last or None)
            if sifted.may_be_cut:
                outcome.warnings.append("cut_by_log")
                continue
            replaced += bool(await earlier.entry_for(listing))
            await self._add(name, session, listing, sifted.output, outcome)
            saved, lines, messages = saved + 1, lines + sifted.output.text.count("\n"), messages + sifted.messages
        outcome.keys |= {"saved": saved, "saved_lines": lines, "replaced": replaced or None, "logs": messages or None}
        if not saved or saved < len(outcome.listings) or not outcome.has_run_through:
            outcome.warnings.append("not_saved")
            outcome.has_fallen_short = outcome.has_run_through

    async def _add(self, name: str, session: Session, listing: Listing, output: MaskedText, outcome: Outcome) -> None:
        output = await listings.with_all_secrets_masked(session, listing.command, output)
        sealed = await self._sealer.seal(output.hidden) if output.hidden else None
        if not (is_whole := output.is_whole and bool(sealed or not output.hidden)):
            outcome.warnings.append("saved_masked")
        if _UNDECODED_BYTE.search(output.text):
            outcome.warnings.append("other_encoding")
        body, command = Body(output.without_numbers(), sealed), session.masker.record(listing.command, pending=True)
        host = _host_of(session, listing.visited)
        await asyncio.to_thread(self._store.add, name, host, command, body, is_whole=is_whole)


def _host_of(session: Session, visited: str) -> Host:
    return session.host.behind(session.masker.record(visited, pending=True))
