"""Opens the sessions of one call."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from typing import NamedTuple

from ntm.arguments import split_list
from ntm.audit import Actor
from ntm.connect import config_notes
from ntm.connect.host_lists import hosts_in
from ntm.connect.planner import check_request, plan_route
from ntm.connect.request import OpenRequest
from ntm.connect.route import PLAINTEXT, Route
from ntm.credentials import stores
from ntm.credentials.entries import Scope, canonical_entry
from ntm.credentials.held import Found
from ntm.credentials.secret import Secret
from ntm.dialogue.state import Status
from ntm.errors import NtmError
from ntm.masking.vault import REDACTED
from ntm.pacing import gather_paced
from ntm.service.login_slots import LoginSlots
from ntm.service.registry import Registry
from ntm.service.shared_hops import Proving, SharedHops
from ntm.sessions.approval import Approval, Settings
from ntm.sessions.link.lockout import LockoutGuard
from ntm.sessions.link.login import log_in, log_in_again
from ntm.sessions.outcome import Outcome
from ntm.sessions.session import Session


async def open_sessions(registry: Registry, request: OpenRequest, settings: Settings, actor: Actor) -> list[Outcome]:
    references = [request.password_entry, request.key_passphrase_entry, request.socks_password_entry]
    references += [entry for entry in split_list(request.jump_password_entry) if entry != "-"]
    scope = Scope(map(canonical_entry, filter(None, references)), split_list(request.secret_entries))
    # The request lives as long as its sessions, so it must not keep the password as plain text.
    kept = request.model_copy(update={"password": REDACTED if request.password else None})
    opening = Opening(registry, Approval(kept, *settings, registry.vault, scope, actor))
    with opening.recording_denial(request.host):
        check_request(request, settings.policy)
    if request.password:
        opening.approval.logins[PLAINTEXT] = Found(stores.typeable(request.password, "`password`"), None)
    try:
        return await opening.open_all(request.host, request.timeout)
    finally:
        opening.cancel_lookups()


class Patience(NamedTuple):
    login_s: float  # from the moment that a host's turn has come
    ends_at: float  # for all of it, with any time in a queue


class Opening:
    def __init__(self, registry: Registry, approval: Approval) -> None:
        self._registry, self.approval = registry, approval
        self.timeout = approval.bounded_timeout(approval.request.timeout or None)
        self._sessions: list[Session] = []
        self._lookups: dict[str, asyncio.Task[Found]] = {}
        self._planning = asyncio.Semaphore(8)  # each plan may run `ssh -G`
        self._slots = LoginSlots(registry.commons.ways)
        self._starting = asyncio.Lock()  # so that another call waits for one start, and not for a whole fleet's
        self._shared_hops, self._system_configs = SharedHops(), config_notes.SystemConfigs()
        self._guards: defaultdict[str, LockoutGuard] = defaultdict(LockoutGuard)

    async def open_all(self, listed: str, timeout: float | None, *, only_also_hosts: bool = False) -> list[Outcome]:
        """With no `timeout`, a large fleet may take as long as any call can."""
        if not (hosts := hosts_in(listed)):
            raise NtmError("invalid_argument", "host: give a name or an address. Or give resume.")
        self._registry.check_room(len(hosts), self.approval.policy)
        ends_at = asyncio.get_running_loop().time() + (timeout or self.approval.longest_timeout)
        patience = Patience(self.approval.bounded_timeout(timeout or None), ends_at)
        try:
            return await gather_paced(lambda host: self._open(host, patience, only_also_hosts), hosts)
        except BaseException:
            # Nobody will learn these ids, so the sessions must not stay.
            for session in self._sessions:
                session.close("cancelled")
            raise

    @contextlib.contextmanager
    def recording_denial(self, host: str) -> Iterator[None]:
        try:
            yield
        except NtmError as error:
            if error.code == "policy_denied":
                self.approval.audit.record("open", error.code, "", host[:300], self.approval.actor)
            raise

    async def _open(self, host: str, patience: Patience, only_also_hosts: bool) -> Outcome:
        request = self.approval.request
        try:
            async with _queueing(patience), self._planning:
                with self.recording_denial(host):
                    route = await plan_route(request, host, self.approval.policy)
                    if only_also_hosts:
                        _check_covered(route, request)
            return await self.connect(route, patience)
        except NtmError as error:
            return Outcome(host=host, error=error)

    async def connect(self, route: Route, patience: Patience, earlier: Session | None = None) -> Outcome:
        """The session takes the place of an `earlier` one, and keeps that place even if its login fails."""
        if earlier:
            self._shared_hops.forget_unreachable()
        async with contextlib.AsyncExitStack() as turn:
            async with _queueing(patience):
                proving = turn.enter_context(contextlib.closing(await self._shared_hops.wait_for_turn(route)))
                free_slot = await turn.enter_async_context(self._slots.slot(route))

            def on_hop_passed(hop_index: int) -> None:
                proving.note_passed(hop_index)
                free_slot(hop_index)

            return await self._connect(route, proving, patience, earlier, on_hop_passed)

    async def log_in_again(self, session: Session, timeout: float) -> Status:
        self._start_lookups(entries := _entries_of(session.route))
        secrets = {entry: await self._secret_for(session, entry) for entry in entries}
        try:
            return await log_in_again(session, secrets, self._guards, timeout)
        except NtmError as error:
            session.close(error.code, failure=error)
            raise

    async def _connect(
        self,
        route: Route,
        proving: Proving,
        patience: Patience,
        earlier: Session | None,
        on_hop_passed: Callable[[int], None],
    ) -> Outcome:
        entries = _entries_of(route)
        async with _queueing(patience), self._starting:
            for entry in entries:
                if (lookup := self._lookups.get(entry)) and lookup.done():
                    lookup.result()  # do not connect for a secret that is known to be missing
            session = await self._registry.start(route, self.approval, earlier)
        self._start_lookups(entries)  # only now, since connecting takes longer
        self._sessions.append(session)
        try:
            with session.turns.call():
                # The client connects meanwhile. Its output stays unread until the secrets can be redacted.
                secrets = {entry: await self._secret_for(session, entry) for entry in entries}
                status = await log_in(session, secrets, self._guards, *patience, on_hop_passed)
            session.record.add("open", "ok", self.approval.actor)
        except NtmError as error:
            closing = session.close(error.code, failure=error)
            if not earlier:
                self._registry.forget(session)
            explained = await self._explained(error, session, proving)
            if earlier:
                await asyncio.shield(closing)  # the next try needs its scratch folder
            raise explained from None
        except asyncio.CancelledError:
            session.close("cancelled")
            raise
        # A jump host that waits for an answer, such as a one-time code, wants one from each member.
        proving.note_passed(len(route.hops) - 1)
        return Outcome(warnings=list(session.warnings)).stands_at(session, status)

    async def _explained(self, error: NtmError, session: Session, proving: Proving) -> NtmError:
        if not any(hop.ssh for hop in session.route.hops):
            return error
        hop = session.link.stalled_hop()
        error = await config_notes.with_notes(error, hop, self._system_configs)
        proving.note_failure(hop, error)
        return error

    async def _secret_for(self, session: Session, entry: str) -> Secret:
        found = await asyncio.shield(self._lookups[entry])
        return found.secret if entry == PLAINTEXT else self._registry.held_secrets.hold(entry, found, session)

    def _start_lookups(self, entries: Iterable[str]) -> None:
        for entry in entries:
            if entry not in self._lookups:
                self._lookups[entry] = asyncio.create_task(self._look_up(entry))

    async def _look_up(self, entry: str) -> Found:
        found = self.approval.logins.get(entry)
        is_unchanged = found and (entry == PLAINTEXT or (found.version and found.version == stores.version_of(entry)))
        if not (found and is_unchanged):
            found = self.approval.logins[entry] = await self._registry.held_secrets.look_up(entry)
        self.approval.vault.add_stored(found.secret.reveal())
        return found

    def cancel_lookups(self) -> None:
        for lookup in self._lookups.values():
            lookup.cancel()


@contextlib.asynccontextmanager
async def _queueing(patience: Patience) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout_at(patience.ends_at):
            yield
    except TimeoutError:
        raise NtmError(
            "connect_failed",
            "Not tried: timeout ran out while other logins, or the lookup of its name, were ahead. Raise timeout, or "
            "open it again.",
        ) from None


def _entries_of(route: Route) -> set[str]:
    return {entry for hop in route.hops for entry in (hop.password_entry, hop.passphrase_entry) if entry is not None}


def _check_covered(route: Route, request: OpenRequest) -> None:
    if route.protocol == "serial" or not route.target.identity.matches(
        split_list(request.also_hosts), every_address=True
    ):
        raise NtmError("policy_denied", f"also_hosts ({request.also_hosts}) does not cover it. Use open_session.")
