"""reopen_session: logs in again on what was approved, to the same host or to one of `also_hosts`."""

import asyncio
from dataclasses import replace

from ntm.arguments import split_list
from ntm.connect.planner import check_request, judge_again
from ntm.connect.route import Route
from ntm.dialects.commands import CommandClass
from ntm.dialogue.state import State, Status
from ntm.errors import NtmError
from ntm.service.opening import Opening, Patience
from ntm.service.registry import Registry
from ntm.sessions.approval import Approval, Settings
from ntm.sessions.outcome import Outcome
from ntm.sessions.session import Session
from ntm.sessions.waiting import wait

# The operator and the lifetime limit have ended the approval. After the others, a try could do harm.
_FINAL_REASONS = ("closed_by_operator", "max_lifetime", "auth_failed", "host_key_changed")
_RETRY_S = (1.0, 1.0, 2.0, 3.0)  # the last repeats
_GOING_DOWN_S = 10.0  # some devices show their prompt once more after a reload was confirmed


class Reopening:
    """Of one call. Its members share their lookups and each password's few tries, as those of an opening do."""

    def __init__(self, registry: Registry, settings: Settings, timeout: float | None) -> None:
        self._registry, self._settings, self._timeout = registry, settings, timeout
        self._openings: dict[Approval, Opening] = {}

    async def reopen(self, session: Session) -> Outcome:
        deadline = session.now() + session.approval.bounded_timeout(self._timeout)
        if session.is_live:
            status = await self._outlast(session, deadline)
            if session.is_live:
                return await self._log_in_on_open_line(session, status, deadline)
        await asyncio.shield(session.close("connection_ended"))
        opening = self._opening_of(session)
        route = _on_known_keys(session.route)
        with opening.recording_denial(session.host.label):
            await judge_again(route, opening.approval.policy)
        try:
            async with self._registry.reopening(session.id, _end_of_life(session)):
                return await self._until_reached(opening, route, session.id, deadline)
        except TimeoutError:
            self._check_not_ended(session)
            raise NtmError("session_closed", f"{session.id} was closed while it was being reopened.") from None

    async def open_others(self, session: Session, hosts: str) -> list[Outcome]:
        opening, request = self._opening_of(session), session.approval.request
        if not request.also_hosts:
            with opening.recording_denial(hosts):
                raise NtmError("policy_denied", "This session's opening named no also_hosts. Use open_session.")
        if any("@" in host for host in split_list(hosts)):
            raise NtmError("invalid_argument", "host: the user stays the same. For another one, use open_session.")
        return await opening.open_all(hosts, self._timeout or request.timeout, only_also_hosts=True)

    def end(self) -> None:
        for opening in self._openings.values():
            opening.cancel_lookups()

    def _check_not_ended(self, session: Session) -> None:
        reason = session.close_reason
        if self._registry.was_ended_by_operator(session.id):
            reason = "closed_by_operator"
        elif session.now() >= _end_of_life(session):
            reason = "max_lifetime"
        if reason in _FINAL_REASONS:
            raise NtmError("policy_denied", f"{session.id} has ended for good ({reason}). Use open_session.")

    def _opening_of(self, session: Session) -> Opening:
        self._check_not_ended(session)
        if session.approval not in self._openings:
            approval = session.approval.renewed(self._settings)
            check_request(approval.request, approval.policy)
            self._openings[session.approval] = Opening(self._registry, approval)
        return self._openings[session.approval]

    async def _outlast(self, session: Session, deadline: float) -> Status:
        """Waits for the link to end or the device to rest. Hanging up could cut an upgrade short."""
        status = await wait(session, deadline - session.now(), ends_at=lambda status: status.state is not State.QUIET)
        if status.state is State.PROMPT and session.intent.command_class is CommandClass.DESTRUCTIVE:
            time_left = min(_GOING_DOWN_S, deadline - session.now())
            status = await wait(session, max(0, time_left), ends_at=lambda _: False)
        return status

    async def _log_in_on_open_line(self, session: Session, status: Status, deadline: float) -> Outcome:
        """A console's line stays up while its device restarts."""
        is_at_login = status.is_certain(State.QUESTION) and session.rules.kind(status.line) == "username"
        if not (is_at_login and session.route.protocol in ("console", "serial")):
            return Outcome(warnings=["still_open"]).stands_at(session, status)
        async with session.turns.take(session.turns.ticket(), 0):
            status = await self._opening_of(session).log_in_again(session, max(0, deadline - session.now()))
        return Outcome().stands_at(session, status)

    async def _until_reached(self, opening: Opening, route: Route, session_id: str, deadline: float) -> Outcome:
        loop, tries = asyncio.get_running_loop(), 0
        while True:
            earlier = self._registry.find(session_id)
            if earlier.is_live:  # another call was first
                return Outcome(warnings=["still_open"]).stands_at(earlier, earlier.status)
            try:
                return await opening.connect(route, Patience(opening.timeout, max(loop.time() + 1, deadline)), earlier)
            except NtmError as error:
                pause_s = _RETRY_S[min(tries, len(_RETRY_S) - 1)]
                if error.code != "connect_failed" or loop.time() + pause_s >= deadline:
                    raise
            tries += 1
            await asyncio.sleep(pause_s)


def _end_of_life(session: Session) -> float:
    return session.opened_at + session.policy.runtime.session_max_lifetime


def _on_known_keys(route: Route) -> Route:
    hops = [replace(hop, ssh=hop.ssh and replace(hop.ssh, host_key_policy="strict")) for hop in route.hops]
    return replace(route, hops=hops)
