"""What the audit says of the lines of a paste that were not sent."""

from ntm.dialogue.state import State
from ntm.masking.vault import REDACTED
from ntm.sessions.input.write_order import Write
from ntm.sessions.session import Session

_MAX_LINES = 200


def record_unsent(session: Session, order: Write, sent: int) -> None:
    lines = order.lines[sent:]
    details: dict[str, object] = {"count": len(lines), "line": order.skipped_lines + sent + 1}
    if order.origin:
        details["file"] = order.origin.name
    else:
        texts = [_recorded(session, line) for line in lines[:_MAX_LINES]]
        if not session.status.is_certain(State.PROMPT):
            texts[0] = REDACTED  # it may have been meant as the answer
        details["lines"] = texts
    session.record.add_if_possible("unsent", "ok", "model", **details)


def _recorded(session: Session, line: str) -> str:
    """One word that no dialect knows may be a password for the question of the line before."""
    is_command = len(line.split()) != 1 or session.dialogue.commands.is_listed(line)
    return session.masker.record(line) if is_command else REDACTED
