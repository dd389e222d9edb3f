"""Refuses input for which a session is not ready, or that the model would be typing blind."""

from ntm.dialogue.prompts import has_counted_on
from ntm.dialogue.state import ASKING, State, Status
from ntm.errors import NtmError
from ntm.sessions.input.place import Place, place_of
from ntm.sessions.output.unread import Sight
from ntm.sessions.session import Life, Session

_RUNNING = 'The last command still runs. Wait with terminal_read, or stop it with key="ctrl-c".'
_PAGER = 'A pager waits. Finish it with terminal_read, or quit it with key="q".'
_GUESSED_PAGER = 'A pager may be waiting. key="space" turns it and key="q" quits it; terminal_read waits for more.'
_QUIET = (
    "The last command has not come back to a prompt. Wait with terminal_read(timeout=...), or stop it with "
    'key="ctrl-c". If the last line shows that the device waits for input, resend with force=true.'
)
_LEFT_ON_LINE = 'Text is left on the line. key="ctrl-u" clears it; key="enter" runs it.'
_UNSEEN_GUESS = "The device may not be ready: this state is a guess that you had not seen. Read it below, then decide."


def check_usable(session: Session) -> None:
    if not session.is_live:
        reason = session.close_reason or "closing"
        raise NtmError(
            "session_closed", f"{session.id} has closed ({reason}). read_output still works; open a new session."
        )
    session.turns.check_ticket(session.turns.ticket())
    if session.life is Life.CONNECTING and not session.login_question:
        raise NtmError("session_busy", "The login is still under way. Wait with terminal_read.")


def check_prompt_has_not_moved(session: Session) -> None:
    """Refuses once."""
    before, now = session.intent.take_prompt_before_takeover(), session.dialogue.prompt
    if before and before.strip() != now.strip() and not has_counted_on(before, now):
        was, stands = (session.masker.text(prompt).strip() for prompt in (before, now))
        raise _busy(f"The operator took the keyboard at `{was}` and left it at `{stands}`. Read this, then decide.")


def check_question_was_shown(session: Session, status: Status, called_at: int) -> None:
    if status.state is State.INPUT and _may_have_taken_key(session, status, called_at):
        raise _busy("The device may have taken the last key as its answer, and gone on. Read this, then decide.")
    if status.state in ASKING and not _was_shown(session, status, called_at):
        question = session.masker.text(status.line).strip()[-200:]
        remedy = "Use terminal_write_secret." if status.state is State.SECRET else "Read it, then answer it."
        raise _busy(f"The device asks `{question}`, which you had not seen. {remedy}")


def check_ready_for_line(session: Session, status: Status, line: str, called_at: int) -> None:
    check_question_was_shown(session, status, called_at)
    if status.state is State.RUNNING:
        raise _busy(_RUNNING)
    if status.state is State.PAGER:
        raise _busy(_GUESSED_PAGER if status.guessed else _PAGER)
    wakes_line = not line and session.dialogue.is_silent_line
    if status.state is State.QUIET and session.dialogue.knows_a_prompt and not wakes_line:
        raise _busy(_QUIET)
    if status.state is State.INPUT and _is_left_over(session, status, line):
        raise _busy(_LEFT_ON_LINE)
    is_composing = session.intent.is_composing(session.inputs)
    is_guess = status.guessed and status.state in (State.PROMPT, State.INPUT) and not is_composing
    if is_guess and not _was_shown(session, status, called_at):
        raise _busy(_UNSEEN_GUESS)


def _may_have_taken_key(session: Session, status: Status, called_at: int) -> bool:
    is_at_question = place_of(session, status) in (Place.ANSWER, Place.GUESSED_ANSWER)
    is_one_key = len(session.dialogue.typed.text) == 1
    return is_at_question and is_one_key and not _was_shown(session, status, called_at)


def _is_left_over(session: Session, status: Status, line: str) -> bool:
    """Whether the line holds text that the model did not mean to go on with."""
    place = place_of(session, status)
    if place is Place.FREE_TEXT or session.intent.is_composing(session.inputs):
        return False
    ends_answer = place in (Place.ANSWER, Place.GUESSED_ANSWER) and not line
    return not ends_answer


def _was_shown(session: Session, status: Status, called_at: int) -> bool:
    return session.unread.has_shown(Sight.of(status, session.inputs), before=called_at)


def _busy(reason: str) -> NtmError:
    return NtmError("session_busy", f"Nothing was sent. {reason}")
