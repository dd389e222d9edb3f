"""What the audit may say of text that the device has not echoed yet."""

import re

from ntm.dialogue.state import State, Status
from ntm.sessions.input.place import Place, place_of
from ntm.sessions.session import Session

_CHOICE = re.compile(r"(?i)\s*(?:.?|yes|no|\d\d)\s*")
WITHHELD: dict[str, object] = {"data": "", "echoed": False}


def may_be_password(session: Session, status: Status, text: str) -> bool:
    """Wherever the device is not known to wait for a command, it may be asking for a secret in unknown words."""
    if status.is_certain(State.PROMPT):
        return not session.dialogue.has_proven_prompt and session.masker.names_a_secret(status.line)
    if _CHOICE.fullmatch(text):
        return False
    if place_of(session, status) is Place.FREE_TEXT:
        return not session.dialogue.free_text and status.guessed
    if status.state is State.INPUT and (began_at := session.dialogue.pending_line().began_at).line:
        status = began_at
    if status.state not in (State.PROMPT, State.INPUT):
        return True
    is_usual_prompt = session.dialogue.prompt_length(status.line) or session.rules.kind(status.line) == "prompt"
    return session.masker.names_a_secret(status.line) or (status.guessed and not is_usual_prompt)
