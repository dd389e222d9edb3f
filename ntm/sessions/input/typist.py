"""Types one line in the way that its place needs: a command, an answer, a request for help or free text."""

import re

from ntm import keys
from ntm.credentials import stores
from ntm.dialects.commands import CommandClass
from ntm.dialogue.judge import DOUBT_S, UNKNOWN_S
from ntm.dialogue.state import State
from ntm.policy import rules
from ntm.sessions.input import guard
from ntm.sessions.input.secret_writing import type_secret
from ntm.sessions.input.write_order import Write
from ntm.sessions.session import Session
from ntm.sessions.waiting import settle, wait

_CHOICE = re.compile(r"(?i).|yes|no")


class Typist:
    def __init__(self, session: Session, order: Write, timeout: float) -> None:
        self._session, self._terminal, self._order, self._timeout = session, session.terminal, order, timeout
        self._interruptions = session.interruptions
        self.judged: str | None = None  # the line that the guard saw last
        self.sent_lines = 0
        self.warnings: list[str] = []

    def begin(self) -> None:
        self._interruptions = self._session.interruptions

    @property
    def was_interrupted(self) -> bool:
        """By a key from another call, or by the operator."""
        return self._interruptions != self._session.interruptions

    async def type_line(self, text: str, state: State, *, enter: bool) -> State | None:
        """Returns the state if it has had to wait for the reply itself."""
        session = self._session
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
        return None

    async def judge_pending_line(self) -> dict[str, object]:
        session = self._session
        state = await settle(session)  # so that the line shows what earlier keys did to it
        guard.check_usable(session)
        if guard.wants_secret(session, state):
            return {}
        line = (self._terminal.lines_that_enter_would_run("") or [self._terminal.tail])[0]
        kind = self._approve(state, "", line)
        return {"data": self._terminal.masker.record(line), "class": str(kind)}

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
            details = await self.judge_pending_line()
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
        self.sent_lines += 1
        self.warnings.append("plaintext_password")

    async def _answer(self, text: str, enter: bool) -> None:
        """One key first: a question that takes one would hand the rest, and Enter, to the next question."""
        session, terminal = self._session, self._terminal
        question, kind = session.verdict().line, self._approve(State.QUESTION, text)
        one_key = bool(terminal.rules.is_one_key(question))
        spelled_out = len(text) > 1 and re.search(r"(?i)\byes\W+no\b", question)
        if not enter or not (one_key or (_CHOICE.fullmatch(text) and not spelled_out)):
            self._send(text, enter=enter, kind=kind)
            return
        session.encode(text)
        details: dict[str, object] = {"data": terminal.masker.record(text), "class": str(kind)}
        session.send(text[0], "model", "write", details, acts_as=text[0] + keys.ENTER if one_key else None)
        self.sent_lines += 1
        if one_key:
            return
        session.text_left_on_line, exchange = True, terminal.exchange
        state = await wait(session, UNKNOWN_S + 1)
        if state is State.INPUT:
            # A device that took the key may work on in silence. Questions that end in a colon seldom take one.
            pause = DOUBT_S if question.rstrip().endswith(":") else UNKNOWN_S
            state = await wait(session, pause, ends_at=lambda state: state is not State.INPUT)
        if state is State.INPUT and not exchange.new_lines and not self.was_interrupted:
            if not exchange.heard and terminal.judge.device_echoes is not False:
                self.warnings.append("enter_not_sent")
                return
            session.send(text[1:] + keys.ENTER, "model", None, {})
        session.text_left_on_line = False

    async def _ask_help(self, text: str) -> State:
        session, terminal = self._session, self._terminal
        self._send(text, enter=False, kind=None)
        exchange, session.text_left_on_line = terminal.exchange, True
        state = await wait(session, self._timeout, pager=self._order.pager)
        help_came = exchange.new_lines and terminal.judge.prompts.length_in(terminal.tail)
        if state is State.INPUT and help_came and not self.was_interrupted:
            key = terminal.rules.clear_line_key(terminal.judge.prompts.latest)
            session.send(key, "ntm", "key", {"key": keys.key_name(key) or key})
            # Text that remains is certain only after a pause, since the erasure may come in parts.
            state = await wait(session, DOUBT_S, ends_at=lambda state: state is not State.INPUT)
        session.text_left_on_line = state is not State.PROMPT
        return state

    def _approve(self, state: State, text: str, shown: str | None = None) -> CommandClass:
        session = self._session
        kind = guard.class_of(session, state, text)
        self.judged = shown or (self._terminal.lines_that_enter_would_run(text) or [text])[0]
        if kind is not CommandClass.READ:
            what = f"`{self._terminal.masker.text(self.judged)[:80].strip()}`"
            guard.check_class(session, kind, approved=self._order.approved, state=state, what=what)
        if (
            state is not State.PAGER
            and not guard.is_answering(session, state)
            and not guard.wants_secret(session, state)
        ):
            session.last_command, session.last_class = self.judged, kind
        return kind

    def _send(self, text: str, *, enter: bool, kind: CommandClass | None, free_text: bool = False) -> None:
        session, exchange = self._session, self._terminal.exchange
        before = exchange.display if exchange.is_pending else ""
        # A line that stays pending could still be edited into one that prints the value.
        open_to_edits = not enter or (exchange.edited and exchange.is_pending)
        expanded = guard.expand_secrets(session, text, before=before, in_free_text=free_text or open_to_edits)
        details: dict[str, object] = {"data": self._terminal.masker.record(before + text, pending=not enter)}
        details |= {"class": str(kind)} if kind is not None else {"enter": False}
        stand_in = text if expanded.secrets else None
        session.send(
            expanded.text + keys.ENTER * enter, "model", "write", details, stand_in=stand_in, secrets=expanded.secrets
        )
        session.approved_input = session.inputs if self._order.approved else None
        self.sent_lines += 1
