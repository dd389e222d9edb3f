"""Types a secret: at a secret prompt, or at the end of a line that expects one."""

from collections.abc import Awaitable, Callable

from ntm.audit import Actor
from ntm.credentials.secret import Secret
from ntm.dialogue.state import State, Status
from ntm.errors import NtmError
from ntm.keys import ENTER
from ntm.masking.vault import REDACTED
from ntm.policy import rules
from ntm.sessions.input import guard, readiness
from ntm.sessions.input.tokens import check_survives_editor
from ntm.sessions.input.turns import Ticket
from ntm.sessions.outcome import Outcome
from ntm.sessions.output.results import Expectation
from ntm.sessions.session import Session
from ntm.sessions.waiting import settle, wait


def type_secret(
    session: Session, secret: Secret, actor: Actor, details: dict[str, object], *, enter: bool = True
) -> None:
    value = secret.reveal()
    if details["entry"]:
        session.approval.vault.add_stored(value)
    else:
        session.masker.add_typed(value)
    if question := session.login_question:
        details = {**details, "to": question.hop.name}
    text = value + ENTER if enter or question else value
    session.send(text, actor, "secret", details, display=REDACTED, secrets=[value])


async def write_secret(
    session: Session,
    ticket: Ticket,
    entry: str,
    look_up: Callable[[], Awaitable[Secret]],
    *,
    inline: bool,
    is_for_fleet: bool,
    timeout: float | None,
) -> Outcome:
    timeout = session.approval.bounded_timeout(timeout)
    try:
        readiness.check_usable(session)
        async with session.turns.take(ticket, timeout):
            status = await settle(session)
            readiness.check_prompt_has_not_moved(session)
            _check(session, status, entry, inline)
            secret = await look_up()
            status = await settle(session)
            _check(session, status, entry, inline)  # the device may have given up meanwhile
            session.turns.check_ticket(ticket)
            if status.state is State.SECRET:
                type_secret(session, secret, "model", {"entry": entry})
            else:
                _type_inline(session, secret, entry)
                session.results.expect(session.dialogue.line_number, Expectation(fails_safe=is_for_fleet))
            status = await wait(session, timeout)
    except NtmError as error:
        session.record.add_if_possible("secret", error.code, "model", entry=entry)
        if error.code in ("not_secret_prompt", "session_closed") or (
            error.code == "session_busy" and not session.turns.is_taken
        ):
            return Outcome(error=error).stands_at(session, session.status)
        return Outcome(session_id=session.id, error=error)
    return Outcome(error=session.failure, was_sent=True).take_result(session, status).stands_at(session, status)


def _check(session: Session, status: Status, entry: str, inline: bool) -> None:
    readiness.check_usable(session)
    _check_recipient(session, entry)
    if status.state is State.SECRET:
        return
    if not inline:
        raise NtmError(
            "not_secret_prompt",
            f"The session is in state {status.state}, not at a secret prompt. For a secret inside a command, first "
            "type the start with enter=false, then call this with inline=true.",
        )
    pending = session.dialogue.pending_line()
    is_typing = status.state is State.INPUT and pending.began_at.state is State.PROMPT and not pending.typed.is_edited
    if not (is_typing and session.masker.is_secret_place(pending.typed.display, REDACTED)):
        raise NtmError(
            "not_secret_prompt",
            "No unedited line is pending that ends where a secret belongs. First type one with enter=false, such as "
            '"username ops secret " with its final blank.',
        )


def _check_recipient(session: Session, entry: str) -> None:
    scope, question = session.approval.scope, session.login_question
    scope.check(entry)
    hop = question.hop if question else session.route.target
    if question and question.is_passphrase:
        return  # it stays on this machine
    owners = [other for other in session.route.hops if entry in (other.password_entry, other.passphrase_entry)]
    if owners and entry != hop.password_entry and not scope.lists(entry):
        raise NtmError(
            "policy_denied", f"{entry} was not given as a password for {hop}. To allow that, name it in secret_entries."
        )
    rules.check_secret(session.policy, entry, hop.identity)


def _type_inline(session: Session, secret: Secret, entry: str) -> None:
    value = secret.reveal()
    check_survives_editor(value, entry)
    line = session.masker.record(session.dialogue.typed.display + REDACTED)
    kind = session.dialogue.commands.classify(line)
    # terminal_write_sensitive has judged the line if it typed the start of it.
    guard.check_class(session, kind, f"`{line[:80]}`", approved=session.intent.has_approval(session.inputs))
    session.approval.vault.add_stored(value)
    session.intent.note_command(line, kind)
    details: dict[str, object] = {"entry": entry, "data": line, "class": str(kind)}
    session.send(value + ENTER, "model", "secret", details, display=REDACTED, secrets=[value])
