"""Types a secret: at a secret prompt, or at the end of a line that expects one."""

from collections.abc import Awaitable, Callable

from ntm.audit import Actor
from ntm.credentials.secret import Secret
from ntm.dialogue.state import State
from ntm.errors import NtmError
from ntm.keys import ENTER
from ntm.masking.vault import REDACTED
from ntm.policy import rules
from ntm.sessions.input import guard
from ntm.sessions.outcome import Outcome
from ntm.sessions.session import Session
from ntm.sessions.timeouts import bounded_timeout
from ntm.sessions.waiting import settle, wait


def type_secret(
    session: Session, secret: Secret, actor: Actor, details: dict[str, object], *, enter: bool = True
) -> None:
    value = secret.reveal()
    session.terms.vault.add_stored(value)
    if session.question:
        details = {**details, "to": session.question.hop.name}
    session.send(value + ENTER * (enter or bool(session.question)), actor, "secret", details, secrets=[value])


async def write_secret(
    session: Session, entry: str, look_up: Callable[[], Awaitable[Secret]], *, inline: bool, timeout: float | None
) -> Outcome:
    timeout = bounded_timeout(timeout, session.terms.policy)
    try:
        guard.check_usable(session)
        async with session.turn:
            _check(session, await settle(session), entry, inline)
            secret = await look_up()
            state = await settle(session)
            _check(session, state, entry, inline)  # the device may have given up meanwhile
            if state is State.SECRET:
                type_secret(session, secret, "model", {"entry": entry})
            else:
                _type_inline(session, secret, entry)
            state = await wait(session, timeout)
    except NtmError as error:
        session.record_if_possible("secret", error.code, "model", entry=entry)
        if error.code in ("not_secret_prompt", "session_closed"):
            return Outcome(session, session.state(), error=error)
        return Outcome(session_id=session.id, error=error)
    return Outcome(session, error=session.failure, was_sent=True).note(state)


def _check(session: Session, state: State, entry: str, inline: bool) -> None:
    guard.check_usable(session)
    _check_recipient(session, entry)
    exchange = session.terminal.exchange
    if state is State.SECRET:
        return
    if not inline:
        raise NtmError(
            "not_secret_prompt",
            f"The session is in state {state}, not at a secret prompt. For a secret inside a command, first type "
            "the start with enter=false, then call this with inline=true.",
        )
    is_typing = state is State.INPUT and exchange.asked is State.PROMPT and not (exchange.entered or exchange.edited)
    if not (is_typing and guard.is_secret_place(session, exchange.display, REDACTED)):
        raise NtmError(
            "not_secret_prompt",
            "No unedited line is pending that ends where a secret belongs. First type one with enter=false, such as "
            '"username ops secret " with its final blank.',
        )


def _check_recipient(session: Session, entry: str) -> None:
    terms, question = session.terms, session.question
    terms.scope.check(entry)
    hop = question.hop if question else session.route.target
    if question and question.is_passphrase:
        return  # it stays on this machine
    owners = [other for other in session.route.hops if entry in (other.password_entry, other.passphrase_entry)]
    if owners and entry != hop.password_entry and not terms.scope.lists(entry):
        raise NtmError(
            "policy_denied", f"{entry} was not given as a password for {hop}. To allow that, name it in secret_entries."
        )
    rules.check_secret(terms.policy, entry, hop.identity)


def _type_inline(session: Session, secret: Secret, entry: str) -> None:
    value, terminal = secret.reveal(), session.terminal
    guard.check_survives_editor(value, entry)
    line = terminal.masker.record(terminal.exchange.display + REDACTED)
    kind = session.terms.rules.commands.classify(line)
    # terminal_write_sensitive has judged the line if it typed the start of it.
    guard.check_class(
        session, kind, approved=session.approved_input == session.inputs, state=State.INPUT, what=f"`{line[:80]}`"
    )
    session.terms.vault.add_stored(value)
    session.last_command, session.last_class = line, kind
    details: dict[str, object] = {"entry": entry, "data": line, "class": str(kind)}
    session.send(value + ENTER, "model", "secret", details, stand_in=REDACTED, secrets=[value])
