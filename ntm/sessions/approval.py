"""What sessions run under."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ntm.audit import Actor, Records
from ntm.connect.request import OpenRequest
from ntm.credentials.entries import Scope
from ntm.credentials.held import Found
from ntm.dialects.rulebook import Rulebook
from ntm.dialogue.answers import LineQuestions
from ntm.errors import NtmError
from ntm.masking.vault import Vault
from ntm.policy.settings import Policy


class Settings(NamedTuple):
    """The operator's files, as they stood at one moment."""

    policy: Policy
    rules: Rulebook
    audit: Records


@dataclass(frozen=True, eq=False)
class Approval:
    """One open_session call that the user has allowed. All its sessions share this."""

    request: OpenRequest
    policy: Policy
    rules: Rulebook
    audit: Records
    vault: Vault
    scope: Scope
    actor: Actor = "model"  # who asked
    logins: dict[str, Found] = field(default_factory=dict)  # by entry; a reload may outlast the store's unlocking
    line_questions: LineQuestions = field(default_factory=LineQuestions)

    @property
    def is_read_only(self) -> bool:
        return self.request.read_only or not self.policy.defaults.allow_changes

    def renewed(self, settings: Settings) -> "Approval":
        """Under the operator's files as they are now. Trusting a changed key was approved for that one time."""
        request = self.request
        key_policy = "accept_new" if request.host_key_policy == "accept_changed" else request.host_key_policy
        request = request.model_copy(update={"host_key_policy": key_policy, "host_key_fingerprint": None})
        return replace(self, request=request, policy=settings.policy, rules=settings.rules, audit=settings.audit)

    @property
    def longest_timeout(self) -> float:
        return max(self.policy.runtime.max_read_timeout, self.policy.runtime.io_timeout)

    def bounded_timeout(self, given: float | None) -> float:
        runtime, limit = self.policy.runtime, self.longest_timeout
        if given is not None and given > limit:
            raise NtmError(
                "limit_exceeded",
                f"timeout is in seconds, and at most {limit:g}. To wait longer, follow with terminal_read.",
            )
        return runtime.io_timeout if given is None else given
