"""Decides whether the model's input may be sent."""

import re
from typing import NamedTuple

from ntm.dialects.commands import CommandClass
from ntm.dialogue.state import State
from ntm.errors import NtmError
from ntm.keys import CONTROL
from ntm.masking.vault import TOKEN
from ntm.sessions.session import Session

_ALTERED_BY_EDITORS = re.compile(r"[?\t]")
_BUSY = {
    State.RUNNING: 'The last command still runs. Wait with terminal_read, or stop it with key="ctrl-c".',
    State.PAGER: 'A pager waits. Finish it with terminal_read, or quit it with key="q".',
    State.QUESTION: "The device asks a question that you had not seen. Read it below, then answer it.",
    State.SECRET: "The device asks for a secret, which you had not seen. Use terminal_write_secret.",
    State.QUIET: "The last command has not come back to a prompt. Read its output below first.",
    State.INPUT: 'Text is left on the line. key="ctrl-u" clears it; key="enter" runs it.',
}


class Expanded(NamedTuple):
    text: str
    secrets: list[str]


def check_usable(session: Session) -> None:
    if session.closing:
        reason = session.close_reason or "closing"
        raise NtmError(
            "session_closed", f"{session.id} has closed ({reason}). read_output still works; open a new session."
        )
    if session.operator_has_keyboard:
        raise NtmError("operator_control", "The operator has the keyboard. Follow with terminal_read, and retry later.")
    if not (session.link.is_connected or session.question):
        raise NtmError("session_busy", "The login is still under way. Wait with terminal_read.")


def check_not_blind(session: Session, state: State, called_at: int) -> None:
    """A call made before a question was shown cannot be its answer, even if it runs afterwards."""
    unseen = session.shown_input != question_mark(session) or session.shown_tick > called_at
    if (
        state in (State.RUNNING, State.PAGER)
        or (state in (State.QUESTION, State.SECRET) and unseen)
        or (state is State.QUIET and session.terminal.exchange.asked is State.PROMPT and session.has_unread)
        or (state is State.INPUT and session.text_left_on_line)
    ):
        raise NtmError("session_busy", f"Nothing was sent. {_BUSY[state]}")


def question_mark(session: Session) -> int:
    """Tells one question from the next, also when they read the same."""
    return hash((session.inputs, session.verdict().line, id(session.question)))


def wants_secret(session: Session, state: State) -> bool:
    exchange = session.terminal.exchange
    if state is State.INPUT:
        return exchange.asked is State.SECRET and not exchange.entered
    return state is State.SECRET or session.verdict().state is State.SECRET


def takes_free_text(session: Session, state: State) -> bool:
    return state is State.INPUT and session.terminal.exchange.entered


def class_of(session: Session, state: State, text: str) -> CommandClass:
    """The class of what Enter would do once `text` is typed."""
    terminal, rules = session.terminal, session.terms.rules
    classify, answers = rules.commands.classify, is_answering(session, state)
    if wants_secret(session, state):
        return CommandClass.READ
    if state is State.PAGER:
        # The pager takes some of the first keys, and the prompt gets the rest.
        return max([CommandClass.READ, *(classify(text[start:]) for start in range(min(len(text) - 1, 8)))])
    if state is State.INPUT and terminal.judge.text_end is not None:
        return CommandClass.CHANGE
    lines = [text] if session.question else terminal.lines_that_enter_would_run(text)
    if lines is None:
        return CommandClass.DESTRUCTIVE  # part of a recalled line is out of sight, so it could be anything
    worst = max(map(classify, lines))
    # A menu, or the command that asks for a parameter, supplies the first words.
    start = session.last_command if answers else rules.menu_in(terminal.judge.prompts.latest)
    if start and lines[0].strip() and classify(f"{start} {lines[0]}") is CommandClass.DESTRUCTIVE:
        worst = CommandClass.DESTRUCTIVE
    if not answers or (worst is CommandClass.DESTRUCTIVE and session.last_class < worst):
        return worst
    # An answer is covered by the approval of its command. One that no command led to may still change things.
    question = terminal.judge.question
    if not lines[0].strip().lower().startswith("y") or rules.kind(question) == "username":
        return CommandClass.READ
    return CommandClass.CHANGE if rules.asks_to_save(question) else min(session.last_class, CommandClass.CHANGE)


def is_answering(session: Session, state: State) -> bool:
    exchange = session.terminal.exchange
    return state is State.QUESTION or (
        state is State.INPUT and exchange.asked is State.QUESTION and not exchange.entered
    )


def check_class(session: Session, kind: CommandClass, *, approved: bool, state: State, what: str) -> None:
    if kind is not CommandClass.READ and session.read_only:
        remedy = (
            "Open a session without read_only."
            if session.terms.policy.defaults.allow_changes
            else "The policy forbids changes."
        )
        raise NtmError("read_only", f"{what} is not a known read, and this session is read-only. {remedy}")
    confirm = session.terms.policy.defaults.confirm_commands
    lowest = (
        CommandClass.CHANGE if confirm == "changes" and not is_answering(session, state) else CommandClass.DESTRUCTIVE
    )
    if confirm != "none" and kind >= lowest and not approved:
        raise NtmError(
            "sensitive_command",
            f"{what} is {'destructive' if kind is CommandClass.DESTRUCTIVE else 'a change'}, and was not run. "
            "If the user wants it, send it with terminal_write_sensitive.",
        )


def check_paste(session: Session, state: State, lines: list[str], *, approved: bool) -> CommandClass:
    """Judges every line before the first is sent. Each is judged again in its turn."""
    rules, worst = session.terms.rules, CommandClass.READ
    text_end = session.terminal.judge.text_end if state is State.INPUT else None
    for number, line in enumerate(lines, 1):
        if number == 1 and wants_secret(session, state):
            continue
        session.encode(line)
        expand_secrets(session, line, in_free_text=text_end is not None)
        if text_end is not None:
            text_end = None if text_end and text_end in line else text_end
            continue
        text_end = rules.text_end_after_command(line)
        if not line.rstrip().endswith("?"):
            kind = class_of(session, state, line) if number == 1 else rules.commands.classify(line)
            what = f"Line {number} ({session.terminal.masker.text(line)[:80].strip()})"
            check_class(session, kind, approved=approved, state=state if number == 1 else State.PROMPT, what=what)
            worst = max(worst, kind)
    return worst


def expand_secrets(session: Session, text: str, *, before: str = "", in_free_text: bool = False) -> Expanded:
    """Puts the value in place of each <secret:N>, where a secret belongs and nowhere else."""
    if "<" not in text or not (tokens := list(TOKEN.finditer(text))):
        return Expanded(text, [])
    values = []
    for token in tokens:
        value = token[1] and session.terms.vault.reveal(int(token[1]), session.device)
        if not value:
            raise NtmError(
                "policy_denied",
                f"{token[0]} stands for a value that this host has not printed. Type a stored secret with "
                "terminal_write_secret.",
            )
        if in_free_text or not is_secret_place(session, before + text[: token.start()], token[0], text[token.end() :]):
            raise NtmError(
                "policy_denied",
                f"{token[0]} works only where the command expects a secret, as in: no snmp-server community {token[0]}",
            )
        check_survives_editor(value, token[0])
        values.append(value)
    in_order = iter(values)
    return Expanded(TOKEN.sub(lambda _: next(in_order), text), values)


def is_secret_place(session: Session, before: str, stand_in: str, after: str = "") -> bool:
    line = before + stand_in + after
    spans = [] if CONTROL.search(line) else session.terms.rules.masks.spans_alone(line)
    return (len(before), len(before) + len(stand_in)) in spans


def check_survives_editor(value: str, name: str) -> None:
    if _ALTERED_BY_EDITORS.search(value):
        raise NtmError(
            "policy_denied",
            f"{name} holds a character that a line editor acts on, and the altered echo would leak it. "
            "Ask the operator to type this line (ntm attach, Ctrl-T).",
        )
