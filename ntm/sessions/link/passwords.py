"""The secrets of one login, and its claim on each password's few tries."""

import asyncio
from collections import defaultdict

from ntm.connect.route import Hop
from ntm.credentials.secret import Secret
from ntm.errors import NtmError
from ntm.sessions.link.lockout import MAX_REFUSALS, LockoutGuard, Reception
from ntm.sessions.session import Session


class Passwords:
    def __init__(
        self, session: Session, secrets: dict[str, Secret], guards: defaultdict[str, LockoutGuard], ends_at: float
    ) -> None:
        self._session, self._secrets, self._guards = session, secrets, guards
        self._unanswered: set[str] = set()  # sent, and neither accepted nor refused yet
        self.is_queued = False  # behind other hosts, which try the same password first
        self._queued_s, self._ends_at = 0.0, ends_at

    def extended(self, deadline: float) -> float:
        return min(self._ends_at, deadline + self._queued_s)

    @property
    def is_verdict_awaited(self) -> bool:
        """Other hosts wait to learn what becomes of a password that this one has sent."""
        return any(self._guards[entry].waiting for entry in self._unanswered)

    async def claim_try(self, hop: Hop) -> str:
        """Waits until the password of this hop may be sent, and returns its entry."""
        entry = hop.password_entry
        assert entry is not None
        if entry not in self._unanswered:
            if not await self._wait_for_turn(entry):
                raise self._not_tried(hop, entry)
            self._unanswered.add(entry)
        return entry

    def send(self, hop: Hop, entry: str, line_end: str) -> None:
        value = self._secrets[entry].reveal()
        self._session.send(value + line_end, "ntm", "secret", {"entry": entry or None, "to": hop.name}, secrets=[value])

    def note_passed(self, hop_index: int) -> None:
        """Other hosts may be waiting to know that a hop has taken its password."""
        hops = self._session.route.hops
        entry = hops[hop_index].password_entry
        if not any(entry == later.password_entry for later in hops[hop_index + 1 :]):
            self._settle(entry, Reception.ACCEPTED)

    def note_refused(self, hop: Hop) -> None:
        self._settle(hop.password_entry, Reception.REFUSED)

    def note_doubt(self, hop: Hop) -> None:
        self._settle(hop.password_entry, Reception.DOUBTFUL)

    def note_end(self, *, has_opened: bool) -> None:
        for entry in list(self._unanswered):
            self._settle(entry, Reception.ACCEPTED if has_opened else Reception.UNKNOWN)

    def _not_tried(self, hop: Hop, entry: str) -> NtmError:
        verdict, remedy = "refused", f"Check {hop.argument('password_entry')}."
        if self._guards[entry].has_doubts:
            verdict = "seem to have refused"
            remedy += f" If they have let you in after all, open the rest {MAX_REFUSALS} at a time."
        return NtmError(
            "auth_failed",
            f"Not tried: the first {MAX_REFUSALS} logins {verdict} this password, and more could lock the account. "
            + remedy,
        )

    async def _wait_for_turn(self, entry: str) -> bool:
        began, self.is_queued = self._session.now(), True
        try:
            async with asyncio.timeout_at(self._ends_at):
                return await self._guards[entry].begin()
        except TimeoutError:
            raise NtmError(
                "connect_failed",
                "Not tried: timeout ran out before the first hosts had accepted this password, and more tries could "
                "lock the account. Open it again, without the hosts that gave no answer.",
            ) from None
        finally:
            self.is_queued = False
            self._queued_s += self._session.now() - began

    def _settle(self, entry: str | None, reception: Reception) -> None:
        if entry in self._unanswered:
            self._unanswered.remove(entry)
            self._guards[entry].end(reception)
