"""Types one line in the way that its place needs: a command, an answer, a request for help or free text."""

from ntm import keys
from ntm.credentials import stores
from ntm.credentials.secret import Secret
from ntm.dialects.commands import CommandClass
from ntm.dialogue.state import State, Status
from ntm.policy import rules
from ntm.sessions.input import guard, readiness
from ntm.sessions.input.answering import Answer, fit_answer
from ntm.sessions.input.discretion import WITHHELD, may_be_password
from ntm.sessions.input.place import Place, place_of
from ntm.sessions.input.secret_writing import type_secret
from ntm.sessions.input.tokens import expand_secrets
from ntm.sessions.input.write_order import Write
from ntm.sessions.session import Session
from ntm.sessions.waiting import settle, wait

_UNSEEN_LINE = "A pending line that is out of sight"


class Typist:
    def __init__(self, session: Session, order: Write, timeout: float) -> None:
        self._session, self._order, self._timeout = session, order, timeout
        self._interruptions = session.turns.interruptions
        self._judged: str | None = None  # the line that the guard saw last, unless it may be a secret
        self.sent_lines = 0
        self.has_kept_enter = False  # from the latest line, although the call asked for one
        self.warnings: list[str] = []

    def begin(self) -> None:
        self._interruptions = self._session.turns.interruptions

    @property
    def was_interrupted(self) -> bool:
        """By a key from another call, or by the operator."""
        return self._interruptions != self._session.turns.interruptions

    @property
    def judged(self) -> dict[str, object]:
        """What the audit may say of the line that the guard saw last."""
        return {} if self._judged is None else {"data": self._session.masker.record(self._judged)}

    @property
    def _is_called_secret(self) -> bool:
        """Further lines follow a reply to the first, and so are commands."""
        return self._order.allow_plaintext and not self.sent_lines

    async def type_line(self, text: str, status: Status, *, enter: bool) -> Status | None:
        """Returns the status if it has had to wait for the reply itself."""
        session, place = self._session, place_of(self._session, status)
        self.has_kept_enter = False
        if text and (place is Place.SECRET or self._is_called_secret):
            self._type_plaintext_secret(text, status, enter)
        elif session.login_question:
            self._send(text, status, enter=True, kind=CommandClass.READ)
        elif place is Place.FREE_TEXT:
            self._send(text, status, enter=enter, kind=self._approve(status, text) if enter else None)
        elif text.rstrip(" ").endswith("?") and status.state is not State.RUNNING:
            return await self._ask_help(text.rstrip(" "), status)
        elif status.state is State.QUESTION and text:
            self._answer(text, status, enter)
        else:
            await self._type_command(text, status, enter)
        return None

    def judge_pending_line(self, status: Status) -> dict[str, object]:
        """Returns what the audit is to say of a key that runs it."""
        session = self._session
        if place_of(session, status) is Place.SECRET:
            return {}
        line = (guard.lines_that_enter_would_run(session, "") or [session.stream.tail])[0]
        kind = self._approve(status, "", line)
        return {**(self.judged or WITHHELD), "class": str(kind)}

    async def _type_command(self, text: str, status: Status, enter: bool) -> None:
        session, indent = self._session, len(text) - len(text.lstrip("\t "))
        if enter and status.state is State.PROMPT:
            text = text[:indent].replace("\t", " ") + text[indent:]  # a tab would ask for completion
        if not enter or text.endswith("?"):
            self._compose(text, status, kind=None)
        elif not keys.CONTROL.search(text):
            self._send(text, status, enter=True, kind=self._approve(status, text))
        else:
            # Only the device knows what these keys make of the line, so look before pressing Enter.
            self._approve(status, text)
            self._send(text, status, enter=False, kind=None)
            status = await settle(session)
            readiness.check_usable(session)
            if status.state in (State.INPUT, State.PROMPT) and not self.was_interrupted:
                session.send(keys.ENTER, "model", "key", {"key": "enter", **self.judge_pending_line(status)})
            else:
                self.warnings.append("enter_not_sent")

    def _type_plaintext_secret(self, text: str, status: Status, enter: bool) -> None:
        session = self._session
        expand_secrets(session, text, in_free_text=True)
        hint = " Better, use terminal_write_secret."
        what = "Text at a secret prompt"
        rules.check_opt_in(session.policy, "allow_plaintext_password", self._order.allow_plaintext, what, hint)
        secret, details = stores.typeable(text, "data"), dict[str, object](entry=None)
        if place_of(session, status) is not Place.SECRET and not session.login_question:
            details["class"] = str(self._approve(status, text))  # calling it a secret must not get it past the guard
            if status.state is State.QUESTION:
                answer = self._fit(text, status, enter)
                secret, enter, self.has_kept_enter = Secret(answer.text), answer.enter, answer.lacks_enter
        type_secret(session, secret, "model", details, enter=enter)
        session.intent.note_composing(session.inputs, approved=False)
        self.sent_lines += 1
        self.warnings.append("plaintext_password")

    def _answer(self, text: str, status: Status, enter: bool) -> None:
        kind, answer = self._approve(status, text), self._fit(text, status, enter)
        if enter:
            self._send(answer.text, status, enter=answer.enter, kind=kind)
        else:
            self._compose(answer.text, status, kind)
        self.has_kept_enter = answer.lacks_enter

    def _fit(self, text: str, status: Status, enter: bool) -> Answer:
        manner = self._session.dialogue.manner_of(status.line)
        return fit_answer(text, status.line, manner, enter=enter, force=self._order.force)

    async def _ask_help(self, text: str, status: Status) -> Status:
        session, dialogue = self._session, self._session.dialogue
        self._send(text, status, enter=False, kind=None)
        status = await wait(session, self._timeout, pager=self._order.pager)
        if status.is_certain(State.INPUT) and dialogue.pending_line().has_had_help and not self.was_interrupted:
            key = dialogue.clear_line_key
            session.send(key, "ntm", "key", {"key": keys.key_name(key) or key})
            status = await wait(session, self._timeout)
        return status

    def _approve(self, status: Status, text: str, shown: str | None = None) -> CommandClass:
        session = self._session
        kind, place = guard.class_of(session, status, text), place_of(session, status)
        readings = guard.lines_that_enter_would_run(session, text)
        line = shown or (readings or [text])[0]
        is_discreet = (
            self._is_called_secret or session.dialogue.typed.has_secret or may_be_password(session, status, line)
        )
        self._judged = None if is_discreet else line
        if kind is not CommandClass.READ:
            named = shown or max(readings or [""], key=session.dialogue.commands.classify)
            what = f"`{session.masker.text(named)[:80].strip()}`" if readings else _UNSEEN_LINE
            what = "The text" if self._is_called_secret else what
            guard.check_class(session, kind, what, approved=self._order.approved, is_answer=place is Place.ANSWER)
        if place in (Place.COMMAND, Place.FREE_TEXT) or (place is Place.GUESSED_ANSWER and len(text) > len("yes")):
            session.intent.note_command(line, kind)
        return kind

    def _compose(self, text: str, status: Status, kind: CommandClass | None) -> None:
        session = self._session
        is_own_line = status.state is not State.INPUT or session.intent.is_composing(session.inputs)
        self._send(text, status, enter=False, kind=kind)
        if is_own_line:
            session.intent.note_composing(session.inputs, approved=self._order.approved)

    def _send(self, text: str, status: Status, *, enter: bool, kind: CommandClass | None) -> None:
        session, typed = self._session, self._session.dialogue.typed
        # A line that stays pending could still be edited into one that prints the value.
        is_unsafe_place = not enter or typed.is_edited or place_of(session, status) is Place.FREE_TEXT
        expanded = expand_secrets(session, text, before=typed.display, in_free_text=is_unsafe_place)
        data = session.masker.record(typed.display + text, pending=not enter)
        is_withheld = may_be_password(session, status, typed.text + text)
        details: dict[str, object] = dict(WITHHELD) if is_withheld else {"data": data}
        if kind is not None:
            details["class"] = str(kind)
        if not enter:
            details["enter"] = False
        if origin := self._order.origin:
            details |= {"file": origin.name, "line": origin.skipped_lines + self.sent_lines + 1}
        display = text if expanded.secrets else None
        sent = expanded.text + keys.ENTER if enter else expanded.text
        session.send(sent, "model", "write", details, display=display, secrets=expanded.secrets)
        if is_withheld:
            session.record.withhold(data, session.dialogue.line_number)
        self.sent_lines += 1
