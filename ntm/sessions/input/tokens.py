"""Puts a masked secret's value back in place of its <secret:N>."""

import re
from typing import NamedTuple

from ntm.errors import NtmError
from ntm.masking.vault import TOKEN
from ntm.sessions.session import Session

_ALTERED_BY_EDITORS = re.compile(r"[?\t]")


class Expanded(NamedTuple):
    text: str
    secrets: list[str]


def expand_secrets(session: Session, text: str, *, before: str = "", in_free_text: bool = False) -> Expanded:
    """Only where a secret belongs."""
    if "<" not in text or not (tokens := list(TOKEN.finditer(text))):
        return Expanded(text, [])
    values = []
    for token in tokens:
        value = token[1] and session.approval.vault.reveal(int(token[1]), session.device)
        if not value:
            raise NtmError(
                "policy_denied",
                f"{token[0]} stands for a value that this host has not printed. Type a stored secret with "
                "terminal_write_secret.",
            )
        belongs = session.masker.is_secret_place(before + text[: token.start()], token[0], text[token.end() :])
        if in_free_text or not belongs:
            raise NtmError(
                "policy_denied",
                f"{token[0]} works only where the command expects a secret, as in: no snmp-server community {token[0]}",
            )
        check_survives_editor(value, token[0])
        values.append(value)
    in_order = iter(values)
    return Expanded(TOKEN.sub(lambda _: next(in_order), text), values)


def check_survives_editor(value: str, name: str) -> None:
    if _ALTERED_BY_EDITORS.search(value):
        raise NtmError(
            "policy_denied",
            f"{name} holds a character that a line editor acts on, and the altered echo would leak it. "
            "Ask the operator to type this line (ntm attach, Ctrl-T).",
        )
