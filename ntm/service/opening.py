"""Opens the sessions of one open_session call."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from ntm.arguments import split_list
from ntm.connect import config_notes
from ntm.connect.planner import check_request, plan_route
from ntm.connect.request import OpenRequest
from ntm.connect.route import PLAINTEXT, Route
from ntm.credentials import stores
from ntm.credentials.entries import Scope, canonical_entry
from ntm.credentials.held import Found
from ntm.credentials.secret import Secret
from ntm.errors import NtmError
from ntm.service.registry import Registry
from ntm.service.shared_hops import Proving, SharedHops
from ntm.sessions.approval import Approval, Settings
from ntm.sessions.link.lockout import LockoutGuard
from ntm.sessions.link.login import log_in
from ntm.sessions.outcome import Outcome
from ntm.sessions.session import Session


async def open_sessions(
    registry: Registry, request: OpenRequest, load_settings: Callable[[], Settings]
) -> list[Outcome]:
    hosts = list(dict.fromkeys(split_list(request.host)))
    if not hosts:
        raise NtmError("invalid_argument", "host: give a name or an address.")
    opening = _Opening(registry, request, load_settings())
    with opening.recording_denial(request.host):
        check_request(request, opening.approval.policy)
    registry.check_room(len(hosts), opening.approval.policy)
    tasks = [asyncio.create_task(opening.open(host)) for host in hosts]
    try:
        return await asyncio.gather(*tasks)
    except BaseException:
        # Nobody will learn these ids, so the sessions must not stay.
        for task in tasks:
            task.cancel()
        for session in opening.sessions:
            session.close("cancelled")
        raise
    finally:
        opening.cancel_lookups()


class _Opening:
    def __init__(self, registry: Registry, request: OpenRequest, settings: Settings) -> None:
        self._registry, self._request = registry, request
        references = [request.password_entry, request.key_passphrase_entry, request.socks_password_entry]
        references += [entry for entry in split_list(request.jump_password_entry) if entry != "-"]
        scope = Scope(map(canonical_entry, filter(None, references)), split_list(request.secret_entries))
        # The request lives as long as its sessions, so it must not keep the password.
        kept = request.model_copy(update={"password": None})
        self.approval = Approval(kept, *settings, registry.vault, scope)
        self._timeout = self.approval.bounded_timeout(request.timeout or None)
        self.sessions: list[Session] = []
        self._lookups: dict[str, asyncio.Task[Found]] = {}
        self._shared_hops = SharedHops()
        self._guards: defaultdict[str, LockoutGuard] = defaultdict(LockoutGuard)

    @contextlib.contextmanager
    def recording_denial(self, host: str) -> Iterator[None]:
        try:
            yield
        except NtmError as error:
            if error.code == "policy_denied":
                self.approval.audit.record("open", error.code, "", host[:300], "model")
            raise

    async def open(self, host: str) -> Outcome:
        try:
            async with self._registry.planning:
                with self.recording_denial(host):
                    route = await plan_route(self._request, host, self.approval.policy)
            with contextlib.closing(await self._shared_hops.wait_for_turn(route)) as proving:
                async with self._registry.login_slot(route):
                    return await self._connect(route, proving)
        except NtmError as error:
            return Outcome(host=host, error=error)

    async def _connect(self, route: Route, proving: Proving) -> Outcome:
        entries = {
            entry for hop in route.hops for entry in (hop.password_entry, hop.passphrase_entry) if entry is not None
        }
        lookups = self._start_lookups(entries)
        if any(lookup.done() for lookup in lookups):
            await asyncio.shield(asyncio.gather(*lookups))  # do not connect for a secret that is known to be missing
        session = self._registry.start(route, self.approval)
        self.sessions.append(session)
        try:
            with session.turns.call():
                # The client connects meanwhile. Its output stays unread until the secrets can be redacted.
                secrets = {entry: await self._secret_for(session, entry) for entry in entries}
                status = await log_in(session, secrets, self._guards, self._timeout, proving.note_passed)
            session.record.add("open", "ok", "model")
        except NtmError as error:
            session.close(error.code, failure=error)
            self._registry.forget(session)
            raise await self._explained(error, session, proving) from None
        # A jump host that waits for an answer, such as a one-time code, wants one from each member.
        proving.note_passed(len(route.hops) - 1)
        return Outcome(warnings=list(session.warnings)).stands_at(session, status)

    async def _explained(self, error: NtmError, session: Session, proving: Proving) -> NtmError:
        if not any(hop.ssh for hop in session.route.hops):
            return error
        hop = session.link.stalled_hop()
        error = await config_notes.with_notes(error, hop)
        proving.note_failure(hop, error)
        return error

    async def _secret_for(self, session: Session, entry: str) -> Secret:
        found = await asyncio.shield(self._lookups[entry])
        return found.secret if entry == PLAINTEXT else self._registry.held_secrets.hold(entry, found, session)

    def _start_lookups(self, entries: Iterable[str]) -> list[asyncio.Task[Found]]:
        for entry in entries:
            if entry not in self._lookups:
                self._lookups[entry] = asyncio.create_task(self._look_up(entry))
        return [self._lookups[entry] for entry in entries]

    async def _look_up(self, entry: str) -> Found:
        if entry == PLAINTEXT:
            found = Found(stores.typeable(self._request.password or "", "`password`"), None)
        else:
            found = await self._registry.held_secrets.look_up(entry)
        self.approval.vault.add_stored(found.secret.reveal())
        return found

    def cancel_lookups(self) -> None:
        for lookup in self._lookups.values():
            lookup.cancel()
