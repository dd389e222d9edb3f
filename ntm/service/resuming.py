"""open_session(resume=…): a client takes over detached sessions, as far as its own policy allows their routes."""

from dataclasses import replace

from ntm.arguments import split_list
from ntm.connect.planner import check_request, judge_again
from ntm.connect.request import OpenRequest
from ntm.errors import NtmError
from ntm.pacing import paced
from ntm.service.fleet import Members, header_name
from ntm.service.hub import Hub
from ntm.service.registry import Registry
from ntm.sessions.approval import Approval, Settings
from ntm.sessions.input.turns import Ticket
from ntm.sessions.outcome import Outcome
from ntm.sessions.output.reading import read
from ntm.sessions.session import Session

_ADDED_TERMS = ("secret_entries", "also_hosts", "read_only")
_OF_THE_CALL = ("resume", "timeout")
_OF_THE_LOGIN = ("allow_telnet", "allow_serial", "allow_plaintext_password", "host_key_policy", "host_key_fingerprint")


class Resuming:
    """Of one call."""

    def __init__(self, hub: Hub, registry: Registry, request: OpenRequest, settings: Settings) -> None:
        if request.host:
            raise NtmError("invalid_argument", "Give host or resume, not both.")
        self._hub, self._registry, self._request, self._settings = hub, registry, request, settings
        self._approvals: dict[int, tuple[Approval, Approval]] = {}  # by the id of the earlier one, which is kept too

    async def resume(self) -> tuple[list[Outcome], str | None]:
        """Also returns what the reply's header calls them."""
        names = split_list(self._request.resume)
        groups = {name: ids for owner in [*self._hub.detached(), self._registry] for name, ids in owner.groups.items()}
        ids = list(dict.fromkeys(member for name in names for member in groups.get(name, [name])))
        if not ids:
            raise NtmError("invalid_argument", "resume: give an id that session_status lists as detached.")
        refused: dict[str, Outcome] = {}
        async for session_id in paced(ids):
            try:
                await self._take_over(session_id)
            except NtmError as error:
                refused[session_id] = Outcome(session_id=session_id, error=error)
        outcomes: list[Outcome] = []
        if taken := [session_id for session_id in ids if session_id not in refused]:
            self._registry.groups |= {name: groups[name] for name in names if name in groups}
            outcomes = await Members(self._registry, ",".join(taken)).each(self._catch_up)
        return [*outcomes, *refused.values()], header_name(names, groups, len(ids))

    async def _take_over(self, session_id: str) -> None:
        if session_id in self._registry.sessions:
            return
        session = self._holder_of(session_id).find(session_id)
        approval = self._approval_for(session)
        try:
            check_request(approval.request, approval.policy)
            await judge_again(session.route, approval.policy)
            _check_masks(session, approval)
        except NtmError as error:
            approval.audit.record("resume", error.code, session.id, session.route.target.name, "model")
            raise
        self._registry.check_room(1, approval.policy)
        self._registry.take_over(session, self._holder_of(session_id), approval)  # another client may have been first

    def _holder_of(self, session_id: str) -> Registry:
        for registry in self._hub.detached():
            if session_id in registry.sessions:
                return registry
        raise NtmError(
            "unknown_session",
            "No detached session has this id. It has closed, another client has it, or it is from before an upgrade "
            "of ntm, and then only `ntm attach` reaches it. session_status lists those that can be resumed.",
        )

    def _approval_for(self, session: Session) -> Approval:
        earlier = session.approval
        if id(earlier) not in self._approvals:
            renewed = earlier.renewed(self._settings)
            renewed = replace(
                renewed,
                request=_with_added_terms(renewed.request, self._request),
                vault=self._registry.vault,
                scope=earlier.scope.widened(split_list(self._request.secret_entries)),
                actor="model",
            )
            renewed.bounded_timeout(self._request.timeout)
            self._approvals[id(earlier)] = earlier, renewed
        return self._approvals[id(earlier)][1]

    async def _catch_up(self, session: Session, _: Ticket) -> Outcome:
        """Waits for a command that still runs."""
        if not session.turns.operator_has_keyboard:
            session.intent.take_prompt_before_takeover()  # this reply shows where the device stands
        outcome = await read(session, self._request.timeout, None, pager=True, waits_for_news=False)
        outcome.warnings += session.warnings
        if cut := session.intent.cut_short:
            outcome.warnings.append("interrupted")
            outcome.keys |= {"sent": cut.sent, "from_line": cut.next_line}
            outcome.unsent, outcome.was_interrupted = cut.unsent, True
        return outcome


def _with_added_terms(opened: OpenRequest, given: OpenRequest) -> OpenRequest:
    for name, field in OpenRequest.model_fields.items():
        is_changed = getattr(given, name) not in (field.default, getattr(opened, name))
        if is_changed and name not in (*_ADDED_TERMS, *_OF_THE_CALL, *_OF_THE_LOGIN):
            raise NtmError("invalid_argument", f"A session is resumed as it was opened, so leave {name} out.")
    also_hosts = ",".join(filter(None, [opened.also_hosts, given.also_hosts])) or None
    return opened.model_copy(update={"also_hosts": also_hosts, "read_only": opened.read_only or given.read_only})


def _check_masks(session: Session, approval: Approval) -> None:
    if approval.policy.defaults.mask_device_secrets and not session.masker.masks_device_secrets:
        raise NtmError(
            "policy_denied",
            "It was opened with mask_device_secrets: false, so its output holds what this client's policy would "
            "mask. Open a new session.",
        )
