"""Classes the model's input, and refuses what the session's limits or the policy do not allow."""

import asyncio

from ntm.dialects.commands import CommandClass
from ntm.dialogue import free_text
from ntm.dialogue.state import State, Status
from ntm.errors import NtmError
from ntm.sessions.input.place import Place, place_of
from ntm.sessions.input.tokens import expand_secrets
from ntm.sessions.input.write_order import Write
from ntm.sessions.session import Session

LINES_AT_A_TIME = 50
_KEYS_A_PAGER_MAY_TAKE = 8


def lines_that_enter_would_run(session: Session, text: str) -> list[str] | None:
    """Each reading of the pending line with `text` added; None if part of it is out of sight."""
    return [text] if session.login_question else session.dialogue.pending_line().readings(text)


def class_of(session: Session, status: Status, text: str) -> CommandClass:
    """The class of what Enter would do once `text` is typed."""
    place, classify = place_of(session, status), session.dialogue.commands.classify
    if place is Place.SECRET:
        return CommandClass.READ
    if place is Place.PAGER:
        # The pager takes some of the first keys, and the prompt gets the rest.
        starts = range(min(len(text) - 1, _KEYS_A_PAGER_MAY_TAKE))
        return max((classify(text[start:]) for start in starts), default=CommandClass.READ)
    if place is Place.FREE_TEXT and session.dialogue.free_text and not status.guessed:
        return CommandClass.CHANGE
    lines = lines_that_enter_would_run(session, text)
    if lines is None:
        return CommandClass.DESTRUCTIVE  # it could be anything
    worst = max(map(classify, lines))
    # A menu, or the command that asks for a parameter, supplies the first words.
    starts_with = [] if place is Place.ANSWER else [session.rules.menu_in(session.dialogue.prompt)]
    starts_with += [session.intent.command] if place in (Place.ANSWER, Place.GUESSED_ANSWER) else []
    whole_lines = [f"{start} {lines[0]}" for start in starts_with if start and lines[0].strip()]
    is_approved = place is not Place.COMMAND and session.intent.command_class is CommandClass.DESTRUCTIVE
    if not is_approved and CommandClass.DESTRUCTIVE in map(classify, whole_lines):
        return CommandClass.DESTRUCTIVE
    if place is not Place.ANSWER or (worst is CommandClass.DESTRUCTIVE and not is_approved):
        return worst
    if " " in lines[0].strip() and session.rules.commands.is_listed_change(lines[0]):
        return worst  # output can pause on the very words of a question
    return _class_of_answer(session, status, lines[0])


def _class_of_answer(session: Session, status: Status, answer: str) -> CommandClass:
    """An answer is covered by the approval of its command. One that no command led to may still change things."""
    question = session.dialogue.pending_line().began_at.line if status.state is State.INPUT else status.line
    if not answer.strip().lower().startswith("y") or session.rules.kind(question) == "username":
        return CommandClass.READ
    if session.rules.asks_to_save(question):
        return CommandClass.CHANGE
    return min(session.intent.command_class, CommandClass.CHANGE)


def _is_refused(session: Session, kind: CommandClass, *, approved: bool, is_answer: bool) -> bool:
    if kind is not CommandClass.READ and session.approval.is_read_only:
        return True
    confirms = session.policy.defaults.confirm_commands
    lowest = CommandClass.CHANGE if confirms == "changes" and not is_answer else CommandClass.DESTRUCTIVE
    return confirms != "none" and kind >= lowest and not approved


def check_class(session: Session, kind: CommandClass, what: str, *, approved: bool, is_answer: bool = False) -> None:
    if not _is_refused(session, kind, approved=approved, is_answer=is_answer):
        return
    if session.approval.is_read_only:
        allows_changes = session.policy.defaults.allow_changes
        remedy = "Open a session without read_only." if allows_changes else "The policy forbids changes."
        raise NtmError("read_only", f"{what} is not a known read, and this session is read-only. {remedy}")
    raise NtmError(
        "sensitive_command",
        f"{what} is {'destructive' if kind is CommandClass.DESTRUCTIVE else 'a change'}, and was not run. "
        "If the user wants it, send it with terminal_write_sensitive.",
    )


async def check_paste(session: Session, status: Status, order: Write) -> None:
    """Judges every line before the first is sent. Each is judged again in its turn."""
    rules, place = session.rules, place_of(session, status)
    text = session.dialogue.free_text if place is Place.FREE_TEXT else None
    classify = session.dialogue.commands.classify
    for number, line in enumerate(order.lines, 1):
        if not number % LINES_AT_A_TIME:
            await asyncio.sleep(0)  # a long file must not hold up the other sessions
        if number == 1 and (place is Place.SECRET or order.allow_plaintext):
            continue
        session.encode(line)
        expand_secrets(session, line, in_free_text=text is not None)
        if text:
            text = None if text.is_ended_by(line) else text
            continue
        text = free_text.begun_by(line, rules)
        kind = class_of(session, status, line) if number == 1 else classify(line)
        is_answer = number == 1 and place is Place.ANSWER
        if _is_refused(session, kind, approved=order.approved, is_answer=is_answer) and not line.rstrip().endswith("?"):
            what = f"Line {order.skipped_lines + number} ({session.masker.text(line)[:80].strip()})"
            check_class(session, kind, what, approved=order.approved, is_answer=is_answer)


def is_change(session: Session, lines: list[str]) -> bool:
    """Whether one member of a fleet should try these lines before the rest get them."""
    status = session.status
    place = place_of(session, status)
    # An answer completes its command. One that was destructive has been approved for all, and may end the session.
    if place is Place.ANSWER and session.intent.command and session.intent.command_class is CommandClass.CHANGE:
        return True
    if place in (Place.ANSWER, Place.SECRET):
        lines = lines[1:]
    elif status.state is State.INPUT:
        if (first := lines_that_enter_would_run(session, lines[0])) is None:
            return True
        lines = [*first, *lines[1:]]
    commands = (line for line in lines if not line.rstrip().endswith("?"))
    return any(session.dialogue.commands.classify(line) > CommandClass.READ for line in commands)
