"""The one error type that reaches a model or an operator."""

from typing import Literal

Code = Literal[
    "algorithm_mismatch",
    "audit_failed",
    "auth_failed",
    "connect_failed",
    "credential_error",
    "host_key_changed",
    "host_key_unknown",
    "internal_error",
    "invalid_argument",
    "limit_exceeded",
    "missing_program",
    "not_secret_prompt",
    "not_sent",
    "operator_control",
    "policy_denied",
    "read_only",
    "save_failed",
    "sensitive_command",
    "session_busy",
    "session_closed",
    "unknown_session",
]


class NtmError(Exception):
    """A failure whose message says what happened and how to mend it."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code: Code = code
        self.message = message
