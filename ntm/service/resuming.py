"""open_session(resume=…): a client takes over detached sessions, as far as its own policy allows their routes."""

import asyncio
from dataclasses import replace

from ntm.arguments import split_list
from ntm.connect.planner import check_request, judge_again
from ntm.connect.request import OpenRequest
from ntm.errors import NtmError
from ntm.pacing import gather_paced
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
        self._approvals: dict[Approval, Approval] = {}  # by the earlier one
        self._groups: dict[str, list[str]] = {}  # that the call names

    async def resume(self) -> tuple[list[Outcome], str | None]:
        """Also returns what the reply's header calls them."""
        names = split_list(self._request.resume)
        groups = {name: ids for owner in [*self._hub.detached(), self._registry] for name, ids in owner.groups.items()}
        ids = list(dict.fromkeys(member for name in names for member in groups.get(name, [name])))
        if not ids:
            raise NtmError("invalid_argument", "resume: give an id that session_status lists as detached.")
        self._groups = {name: groups[name] for name in names if name in groups}
        errors = dict(zip(ids, await gather_paced(self._try_taking_over, ids), strict=True))
        outcomes = [Outcome(session_id=session_id, error=error) for session_id, error in errors.items() if error]
        if taken := [session_id for session_id in ids if not errors[session_id]]:
            outcomes[:0] = await Members(self._registry, ",".join(taken)).each(self._catch_up)
        return outcomes, header_name(names, groups, len(ids))

    async def _try_taking_over(self, session_id: str) -> NtmError | None:
        try:
            session = self._holder_of(session_id).find(session_id)
            approval = self._approval_for(session.approval)
            await _judge(session, approval, approval.bounded_timeout(self._request.timeout or None))
            # Asked again, since another client may have been first.
            self._registry.take_over(session, self._holder_of(session_id), approval)
        except NtmError as error:
            return error
        self._registry.groups |= self._groups
        return None

    def _holder_of(self, session_id: str) -> Registry:
        for registry in [self._registry, *self._hub.detached()]:
            if session_id in registry.sessions:
                return registry
        raise NtmError(
            "unknown_session",
            "No detached session has this id. It has closed, another client has it, or it is from before an upgrade "
            "of ntm, and then only `ntm attach` reaches it. session_status lists those that can be resumed.",
        )

    def _approval_for(self, earlier: Approval) -> Approval:
        if earlier not in self._approvals:
            renewed = earlier.renewed(self._settings)
            renewed.bounded_timeout(self._request.timeout)
            self._approvals[earlier] = replace(
                renewed,
                request=_with_added_terms(renewed.request, self._request, was_read_only=earlier.is_read_only),
                vault=self._registry.vault,
                scope=earlier.scope.widened(split_list(self._request.secret_entries)),
                actor="model",
            )
        return self._approvals[earlier]

    async def _catch_up(self, session: Session, _: Ticket) -> Outcome:
        """Waits for a command that still runs."""
        if not session.turns.operator_has_keyboard:
            session.intent.take_prompt_before_takeover()  # this reply shows where the device stands
        outcome = await read(session, self._request.timeout, None, pager=True, waits_for_news=False)
        outcome.warnings += session.warnings
        if cut := session.intent.cut_short:
            outcome.warnings += ["interrupted", "not_saved"] if cut.unsaved else ["interrupted"]
            outcome.keys |= {"sent": cut.sent, "from_line": cut.next_line if cut.unsent else None}
            outcome.rejected[:0], outcome.unexpected[:0] = cut.rejected, cut.unexpected
            outcome.order_number, outcome.unsent, outcome.was_interrupted = cut.order_number, cut.unsent, True
        return outcome


async def _judge(session: Session, approval: Approval, timeout: float) -> None:
    try:
        check_request(approval.request, approval.policy)
        async with asyncio.timeout(timeout):
            await judge_again(session.route, approval.policy)
        _check_masks(session, approval)
    except TimeoutError:
        message = "timeout ran out while its name was looked up for the policy. It stays detached: try again."
        raise NtmError("connect_failed", message) from None
    except NtmError as error:
        approval.audit.record("resume", error.code, session.id, session.route.target.name, "model")
        raise


def _with_added_terms(opened: OpenRequest, given: OpenRequest, *, was_read_only: bool) -> OpenRequest:
    for name, field in OpenRequest.model_fields.items():
        is_changed = getattr(given, name) not in (field.default, getattr(opened, name))
        if is_changed and name not in (*_ADDED_TERMS, *_OF_THE_CALL, *_OF_THE_LOGIN):
            raise NtmError("invalid_argument", f"A session is resumed as it was opened, so leave {name} out.")
    also_hosts = ",".join(filter(None, [opened.also_hosts, given.also_hosts])) or None
    return opened.model_copy(update={"also_hosts": also_hosts, "read_only": was_read_only or given.read_only})


def _check_masks(session: Session, approval: Approval) -> None:
    if approval.policy.defaults.mask_device_secrets and not session.masker.masks_device_secrets:
        raise NtmError(
            "policy_denied",
            "It was opened with mask_device_secrets: false, so its output holds what this client's policy would "
            "mask. Open a new session.",
        )
