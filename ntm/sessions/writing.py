"""Types the model's text or key and waits for the reply, a line at a time."""

import re
from dataclasses import dataclass, field

from ntm.credentials import stores
from ntm.errors import NtmError
from ntm.policy import rules
from ntm.sessions import guard
from ntm.sessions.outcome import Outcome
from ntm.sessions.patterns import Pattern
from ntm.sessions.secret_writing import type_secret
from ntm.sessions.session import Session, next_tick
from ntm.sessions.timeouts import bounded_timeout
from ntm.sessions.waiting import Watch, settle, wait
from ntm.terminal import keys
from ntm.terminal.commands import CommandClass
from ntm.terminal.judge import DOUBT_S, UNKNOWN_S
from ntm.terminal.state import State

BREAK = "break"
_MAX_REMEMBERED_COMMANDS = 256
_STOPS_TYPING = (keys.INTERRUPT, "\x1e")


@dataclass(frozen=True)
class Write:
    lines: list[str]
    enter: bool = True  # after the last line
    key: str | None = None  # the bytes of a key, or BREAK, in place of lines
    timeout: float | None = None
    wait_for: Pattern | None = None
    pager: bool = True
    stop_on_error: bool = True
    force: bool = False
    approved: bool = False
    allow_plaintext: bool = False
    called_at: int = field(default_factory=next_tick)


def split_lines(data: str) -> tuple[list[str], bool]:
    """The lines of a paste, and whether it ends in a line break."""
    lines = re.split(r"\r\n|\r|\n", data.removeprefix("\ufeff"))
    if any(keys.RUNS_LINE.intersection(line) for line in lines):
        raise NtmError(
            "invalid_argument", "data holds Ctrl-Z or Ctrl-O, which run the line. Send such a key with `key`."
        )
    ends_in_break = len(lines) > 1 and not lines[-1]
    return lines[:-1] if ends_in_break else lines, ends_in_break


async def write(session: Session, order: Write) -> Outcome:
    writer = _Writer(session, order)
    try:
        if order.key is not None:
            await writer.press(order.key)
        else:
            guard.check_usable(session)
            async with session.turn:
                await writer.paste()
    except NtmError as error:
        return writer.failed(error)
    if session.failure:
        return writer.failed(session.failure)
    writer.outcome.was_sent = True
    return writer.outcome


class _Writer:
    def __init__(self, session: Session, order: Write) -> None:
        self._session, self._terminal, self._order = session, session.terminal, order
        self._timeout = bounded_timeout(order.timeout, session.terms.policy)
        self._interruptions = session.interruptions
        self._judged: str | None = None
        self._sent_lines = 0
        self.outcome = Outcome(session)

    def failed(self, error: NtmError) -> Outcome:
        session, outcome = self._session, self.outcome
        if not self._sent_lines or self._sent_lines < len(self._order.lines):
            # Text that was refused for any other reason may have been meant for a password prompt.
            judged = self._judged if error.code in ("read_only", "sensitive_command") else None
            details = {"data": self._terminal.masker.record(judged)} if judged else {}
            session.record_if_possible("write", error.code, "model", **details)
        outcome.error, outcome.state = error, session.state()
        if self._sent_lines:
            outcome.was_sent = True
            outcome.unsent = len(self._order.lines) - self._sent_lines
        elif error.code not in ("session_busy", "session_closed"):
            outcome.session, outcome.session_id = None, session.id
        return outcome

    async def press(self, key: str) -> None:
        session = self._session
        guard.check_usable(session)
        if session.question and key != keys.ENTER:
            raise NtmError("session_busy", "The login waits for an answer. Give it, or end it with close_session.")
        details: dict[str, object] = {"key": keys.key_name(key) or key}
        if key == BREAK:
            session.link.check_break()
            guard.check_class(session, CommandClass.CHANGE, approved=True, state=State.PROMPT, what="BREAK")
        elif key in keys.RUNS_LINE:
            details |= await self._judge_pending_line()
        session.interruptions += 1
        if key in _STOPS_TYPING:
            session.link.pty.discard_unsent()
        start = session.scrollback.next
        session.send("" if key == BREAK else key, "model", "key", details, acts_as="\0" if key == BREAK else None)
        if key == BREAK:
            await session.link.send_break()
        self.outcome.state = await self._wait(start, last=True)
        if key in keys.RUNS_LINE and self._terminal.rejected():
            self.outcome.rejected.append(1)

    async def _judge_pending_line(self) -> dict[str, object]:
        session = self._session
        state = await settle(session)  # so that the line shows what earlier keys did to it
        guard.check_usable(session)
        if guard.wants_secret(session, state):
            return {}
        line = (self._terminal.lines_that_enter_would_run("") or [self._terminal.tail])[0]
        kind = self._approve(state, "", line)
        return {"data": self._terminal.masker.record(line), "class": str(kind)}

    async def paste(self) -> None:
        session, order, outcome = self._session, self._order, self.outcome
        limit = session.terms.policy.runtime.max_write_bytes
        if sum(len(line.encode(errors="replace")) + 1 for line in order.lines) - 1 > limit:
            raise NtmError("limit_exceeded", f"data is over max_write_bytes ({limit}). Send it in parts.")
        state = await settle(session)
        guard.check_usable(session)
        if session.link.pty.unsent_bytes > limit // 2:
            raise NtmError("session_busy", "The device has not taken the earlier input yet. Wait with terminal_read.")
        if state is not State.INPUT:
            session.help_left_text = False
        if (order.enter or len(order.lines) > 1) and not order.force:
            guard.check_not_blind(session, state, order.called_at)
        if len(order.lines) > 1:
            guard.check_paste(session, state, order.lines, approved=order.approved)
        self._interruptions = session.interruptions
        for number, line in enumerate(order.lines, 1):
            is_last = number == len(order.lines)
            guard.check_usable(session)
            state = await self._type_line(line, state, enter=order.enter or not is_last, last=is_last)
            if self._terminal.exchange.entered and self._terminal.rejected():
                outcome.rejected.append(number)
            goes_on = state is State.PROMPT or guard.takes_free_text(session, state)
            if not is_last and session.operator_has_keyboard:
                guard.check_usable(session)
            if (
                not goes_on
                or (outcome.rejected and order.stop_on_error)
                or self._interruptions != session.interruptions
            ):
                break
        outcome.state, outcome.unsent = state, len(order.lines) - self._sent_lines

    async def _type_line(self, text: str, state: State, *, enter: bool, last: bool) -> State:
        session, start = self._session, self._session.scrollback.next
        if text and guard.wants_secret(session, state):
            self._type_plaintext_secret(text, enter)
        elif session.question:
            self._send(text, enter=True, kind=CommandClass.READ)
        elif guard.takes_free_text(session, state):
            self._send(text, enter=enter, kind=self._approve(state, text) if enter else None, free_text=True)
        elif text.rstrip(" ").endswith("?") and state is not State.RUNNING:
            return await self._ask_help(text.rstrip(" "))
        elif state is State.QUESTION and text:
            await self._answer(text, enter)
        else:
            await self._type_command(text, state, enter)
        exchange = self._terminal.exchange
        ended = await self._wait(start, last=last)
        if state is State.PROMPT and enter and len(self._order.lines) == 1:
            self._remember_output(exchange.display, ended)
        return ended

    async def _type_command(self, text: str, state: State, enter: bool) -> None:
        indent = len(text) - len(text.lstrip("\t "))
        if enter and state is State.PROMPT:
            text = text[:indent].replace("\t", " ") + text[indent:]  # a tab would ask for completion
        if not enter or text.endswith("?"):
            self._send(text, enter=False, kind=None)
        elif keys.CONTROL.search(text):
            # Only the device knows what these keys make of the line, so look before pressing Enter.
            self._approve(state, text)
            self._send(text, enter=False, kind=None)
            details = await self._judge_pending_line()
            self._session.send(keys.ENTER, "model", "key", {"key": "enter", **details})
        else:
            self._send(text, enter=True, kind=self._approve(state, text))

    def _type_plaintext_secret(self, text: str, enter: bool) -> None:
        session = self._session
        guard.expand_secrets(session, text, in_free_text=True)
        hint = " Better, use terminal_write_secret."
        what = "Text at a secret prompt"
        rules.check_opt_in(session.terms.policy, "allow_plaintext_password", self._order.allow_plaintext, what, hint)
        type_secret(session, stores.typeable(text, "data"), "model", {"entry": None}, enter=enter)
        self._sent_lines += 1
        self.outcome.warnings.append("plaintext_password")

    async def _answer(self, text: str, enter: bool) -> None:
        """One key first: a question that takes one would hand the rest, and Enter, to the next question."""
        session, terminal = self._session, self._terminal
        question, kind = session.verdict().line, self._approve(State.QUESTION, text)
        if not enter or terminal.rules.kind(question) == "username" or guard.expand_secrets(session, text).secrets:
            self._send(text, enter=enter, kind=kind)
            return
        one_key = bool(terminal.rules.is_one_key(question))
        details: dict[str, object] = {"data": terminal.masker.record(text), "class": str(kind)}
        session.encode(text)
        session.send(text[0], "model", "write", details, acts_as=text[0] + keys.ENTER if one_key else None)
        self._sent_lines += 1
        if one_key:
            return
        state = await wait(session, UNKNOWN_S + 1)
        spelled_out = len(text) > 1 and text.lower() in question.lower()
        if state is State.INPUT and not spelled_out and (len(text) == 1 or text.lower() in ("yes", "no")):
            state = await wait(session, DOUBT_S, ends_at=lambda state: state is not State.INPUT)
        exchange = terminal.exchange
        echoed = exchange.heard or terminal.judge.device_echoes is False
        if state is State.INPUT and echoed and not exchange.new_lines and self._interruptions == session.interruptions:
            session.send(text[1:] + keys.ENTER, "model", None, {})

    async def _ask_help(self, text: str) -> State:
        session, terminal = self._session, self._terminal
        self._send(text, enter=False, kind=None)
        exchange, session.help_left_text = terminal.exchange, True
        state = await wait(session, self._timeout, pager=self._order.pager)
        help_came = exchange.new_lines and terminal.judge.prompts.length_in(terminal.tail)
        if state is State.INPUT and help_came and self._interruptions == session.interruptions:
            key = terminal.rules.clear_line_key(terminal.judge.prompts.latest)
            session.send(key, "ntm", "key", {"key": keys.key_name(key) or key})
            # Text that remains is certain only after a pause, since the erasure may come in parts.
            state = await wait(session, DOUBT_S, ends_at=lambda state: state is not State.INPUT)
        session.help_left_text = state is not State.PROMPT
        return state

    def _approve(self, state: State, text: str, shown: str | None = None) -> CommandClass:
        session = self._session
        kind = guard.class_of(session, state, text)
        self._judged = shown or (self._terminal.lines_that_enter_would_run(text) or [text])[0]
        if kind is not CommandClass.READ:
            what = f"`{self._terminal.masker.text(self._judged)[:80].strip()}`"
            guard.check_class(session, kind, approved=self._order.approved, state=state, what=what)
        if (
            state is not State.PAGER
            and not guard.is_answering(session, state)
            and not guard.wants_secret(session, state)
        ):
            session.last_class = kind
        return kind

    def _send(self, text: str, *, enter: bool, kind: CommandClass | None, free_text: bool = False) -> None:
        session, exchange = self._session, self._terminal.exchange
        before = "" if exchange.entered or exchange.finished else exchange.display
        # A line that stays pending could still be edited into one that prints the value.
        open_to_edits = not enter or (exchange.edited and not (exchange.entered or exchange.finished))
        expanded = guard.expand_secrets(session, text, before=before, in_free_text=free_text or open_to_edits)
        masker = self._terminal.masker
        details: dict[str, object] = {
            "data": masker.record(before + text) if enter else masker.record_pending(before, text)
        }
        details |= {"class": str(kind)} if kind is not None else {"enter": False}
        stand_in = text if expanded.secrets else None
        session.send(
            expanded.text + keys.ENTER * enter, "model", "write", details, stand_in=stand_in, secrets=expanded.secrets
        )
        session.approved_input = session.inputs if self._order.approved else None
        self._sent_lines += 1

    async def _wait(self, start: int, *, last: bool) -> State:
        session, pattern = self._session, self._order.wait_for
        watch = Watch(session, pattern, start) if pattern and last else None
        return await wait(session, self._timeout, watch=watch, pager=self._order.pager)

    def _remember_output(self, command: str, state: State) -> None:
        session, outcome = self._session, self.outcome
        if state is State.PROMPT and not self._terminal.rejected():
            command = " ".join(command.split())
            outcome.earlier_output = session.outputs.pop(command, None)
            outcome.output = session.outputs[command] = range(self._terminal.output_line, session.scrollback.next)
            if len(session.outputs) > _MAX_REMEMBERED_COMMANDS:
                del session.outputs[next(iter(session.outputs))]
