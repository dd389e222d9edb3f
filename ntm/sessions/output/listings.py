"""A finished command's output as a whole: for a comparison, or to be saved."""

import re

from ntm.masking.masked_text import MaskedText
from ntm.masking.masker import Masker
from ntm.masking.rules import mask_rules_of
from ntm.masking.vault import REDACTED, TOKEN
from ntm.sessions.session import Session

_FACILITY = re.compile(r"%[%A-Z]")


def text_of(session: Session, lines: range) -> MaskedText | None:
    """None if it has outgrown the scrollback."""
    if lines and lines.start < session.scrollback.first:
        return None
    text = "".join(text for _, text in session.scrollback.pieces(lines.start, lines.stop))
    return MaskedText(text, _hidden_in(session, text, session.stream.redacted_in(lines)))


def with_all_secrets_masked(session: Session, command: str, output: MaskedText) -> MaskedText:
    """The policy may let the model see a device's secrets, but that does not put them on disk."""
    if session.policy.defaults.mask_device_secrets:
        return output
    masker = Masker(mask_rules_of(session.rules), session.approval.vault, session.device)
    marked = masker.push(f"{command}\n{output.verbatim()}") + masker.release()
    text, redacted = masker.unmarked(marked.partition("\n")[2])
    return MaskedText(text, _hidden_in(session, text, [value for _, value in redacted]))


def _hidden_in(session: Session, text: str, redacted: list[str]) -> list[str]:
    values, vault = iter(redacted), session.approval.vault
    return [
        (vault.reveal(int(token[1]), session.device) or token[0]) if token[1] else next(values, REDACTED)
        for token in TOKEN.finditer(text)
    ]


def without_messages(session: Session, command: str, output: MaskedText) -> MaskedText | None:
    """Takes out the log lines that came by themselves. None if one may have cut a line of the output."""
    if not _FACILITY.search(output.text) or session.rules.lists_messages(command):
        return output
    lines = output.text.split("\n")[:-1]
    starts = {index: session.rules.before_log(line) for index, line in enumerate(lines) if _FACILITY.search(line)}
    messages = {index for index, before in starts.items() if before is not None}
    # A message starts with a line end of its own, so a blank line shows that the output's line had ended.
    firsts = {index for index in messages if index - 1 not in messages}
    if any(starts[index] or (index in firsts and index and lines[index - 1]) for index in messages):
        return None
    left_out = messages | {index - 1 for index in firsts}
    kept, hidden, values = [], [], iter(output.hidden)
    for index, line in enumerate(lines):
        own = [next(values) for _ in TOKEN.finditer(line)]
        if index not in left_out:
            kept.append(f"{line}\n")
            hidden += own
    return MaskedText("".join(kept), hidden)
