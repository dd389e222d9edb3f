"""One session's state, and the one path by which anything is written to its PTY."""

import asyncio
import contextlib
import itertools
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from ntm.audit import Actor, Audit
from ntm.connect import failures
from ntm.connect.request import OpenRequest
from ntm.connect.route import Hop, Route
from ntm.credentials.entries import Scope
from ntm.dialects.commands import CommandClass
from ntm.dialects.rulebook import Rulebook
from ntm.dialogue.state import RUNNING, State, Verdict
from ntm.errors import NtmError
from ntm.keys import ENTER
from ntm.masking.masker import Masker
from ntm.masking.vault import REDACTED, Vault
from ntm.policy.settings import Policy
from ntm.sessions.link.client import Link
from ntm.sessions.output.scrollback import Scrollback
from ntm.sessions.output.transcript import Transcript
from ntm.sessions.terminal import Terminal

next_tick = itertools.count(1).__next__  # orders calls and replies


@dataclass(frozen=True)
class Terms:
    """What all the sessions of one open_session call run under."""

    request: OpenRequest
    policy: Policy
    rules: Rulebook
    audit: Audit
    vault: Vault
    scope: Scope


@dataclass(frozen=True)
class OpenQuestion:
    """A login question that waits in askpass for somebody's answer."""

    hop: Hop
    state: State
    is_passphrase: bool


class Session:
    def __init__(self, session_id: str, route: Route, terms: Terms, scratch: Path) -> None:
        self.id, self.route, self.terms = session_id, route, terms
        request, policy = terms.request, terms.policy
        self._loop = asyncio.get_running_loop()
        self.now = self._loop.time
        self.device = " ".join(hop.address for hop in route.hops)
        self.read_only = request.read_only or not policy.defaults.allow_changes
        self.warnings = list(route.warnings)
        self.scrollback = Scrollback(policy.runtime.max_session_buffer_bytes, policy.runtime.output_dir)
        masker = Masker(terms.rules.masks, terms.vault, self.device, device_secrets=policy.defaults.mask_device_secrets)
        size = {"columns": request.columns, "rows": request.rows}
        self.terminal = Terminal(terms.rules, masker, self.scrollback.append, encoding=request.encoding, **size)
        self.record("open", "started", "model", route=str(route), read_only=self.read_only, warnings=self.warnings)
        self.transcript: Transcript | None = None
        if policy.runtime.transcripts_enabled:
            self.transcript = transcript = Transcript(policy.runtime.output_dir, session_id, **size)
            self.terminal.replay.listener = lambda text: transcript.add("o", text)
        self.link = Link(route, request, policy.runtime, scratch)

        self.opened_at = self.used_at = self.now()
        self.turn = asyncio.Lock()
        self.calls = 0  # in progress
        self.interruptions = 0  # each stops a paste in flight
        self.operator_has_keyboard = False
        self.question: OpenQuestion | None = None
        self.last_command, self.last_class = "", CommandClass.CHANGE  # what a question belongs to
        self.text_left_on_line = False
        self.outputs: dict[str, range] = {}  # by command, for `diff`
        self.unread_from, self.shown_tail = 1, ""
        self.shown_input, self.shown_tick = -1, 0  # which question a reply has shown, and when
        self.inputs = 0
        self.approved_input: int | None = None  # the latest, if terminal_write_sensitive typed it
        self.close_reason: str | None = None
        self.failure: NtmError | None = None
        self.on_question: Callable[[int, str], None] = lambda *_: None
        self.on_login_over: Callable[[], None] = lambda: None
        self.closing: asyncio.Task[None] | None = None
        self._waiters: set[asyncio.Future[None]] = set()
        self._noted: tuple[str, int] | None = None

    @property
    def is_closed(self) -> bool:
        return self.close_reason is not None

    @property
    def has_unread(self) -> bool:
        return self.unread_from < self.scrollback.next or self.terminal.tail.rstrip() != self.shown_tail.rstrip()

    def verdict(self) -> Verdict:
        if self.is_closed:
            return Verdict(State.CLOSED, 0)
        if self.question:
            return Verdict(self.question.state, 0)
        if self.closing or not self.link.is_connected or self.link.pty.unsent_bytes:
            return RUNNING
        return self.terminal.verdict()

    def state(self) -> State:
        verdict = self.verdict()
        if self.is_closed or self.question or verdict is RUNNING:
            return verdict.state
        tail, lines = self.terminal.tail, self.scrollback.next
        state = self.terminal.state(self.now())
        if (tail, lines) != (self.terminal.tail, self.scrollback.next):
            self.notify()  # settling released text that was held back
        return state

    def record(self, event: str, outcome: str, actor: Actor, **details: object) -> None:
        self.terms.audit.record(event, outcome, self.id, self.route.target.name, actor, **details)

    def record_if_possible(self, event: str, outcome: str, actor: Actor, **details: object) -> None:
        """For what must happen even if it cannot be recorded: hanging up, refusing."""
        try:
            self.record(event, outcome, actor, **details)
        except NtmError as error:
            logging.error("%s", error.message)

    def send(
        self,
        text: str,
        actor: Actor,
        event: str | None,
        details: dict[str, object],
        *,
        stand_in: str | None = None,
        secrets: Sequence[str] = (),
        acts_as: str | None = None,
    ) -> None:
        """Audits, then types. With no `event`, an earlier record covers this text."""
        if self.is_closed or self.closing:
            raise NtmError("session_closed", f"{self.id} has closed. Open a new session.")
        data = self.encode(text)
        if event:
            self.record(event, "sent", actor, **details)
        self.link.pty.write(data)
        self.inputs += 1
        if self.link.is_connected:
            self.terminal.typed(acts_as or text, self.now(), stand_in=stand_in, secrets=secrets)
            if self.transcript and event:
                body = text.removesuffix(ENTER)
                self.transcript.add("i", str(details.get("data", REDACTED if secrets else body)) + text[len(body) :])
        elif self.question:
            self.question = None
            self.terminal.end_line()
        self.notify()

    def encode(self, text: str) -> bytes:
        encoding = self.terms.request.encoding if self.link.is_connected else "utf-8"
        try:
            return text.encode(encoding)
        except UnicodeError:
            raise NtmError(
                "invalid_argument",
                f"The text holds a character that {encoding} lacks. Open the session with another encoding.",
            ) from None

    def turn_page(self) -> None:
        self._note("page")
        key = self.terminal.turn_page(self.now())
        self.link.pty.write(key.encode())
        if self.transcript and key:
            self.transcript.add("i", key)

    async def changed(self, timeout: float | None = None) -> None:
        """Returns at the next output, input or change of hands, or after the timeout."""
        waiter = self._loop.create_future()
        self._waiters.add(waiter)
        timer = None if timeout is None else self._loop.call_later(timeout, _wake, waiter)
        try:
            await waiter
        finally:
            self._waiters.discard(waiter)
            if timer:
                timer.cancel()

    def notify(self) -> None:
        for waiter in self._waiters:
            _wake(waiter)

    def on_output(self, data: bytes) -> None:
        try:
            answers = self.terminal.feed(data, self.now())
        except Exception:  # going on would lose output in silence
            logging.exception("cannot render the output of %s", self.id)
            self.close("internal_error")
            return
        if answers and self.link.is_connected and not self.link.pty.unsent_bytes:
            with contextlib.suppress(NtmError):
                self._note("terminal_answer")
                self.link.pty.write(answers.encode())
        self.notify()

    def on_connected(self) -> None:
        self.question = None
        self.terminal.end_line()
        self.on_login_over()
        self.on_sent()

    def on_sent(self) -> None:
        self.terminal.active_at = self.now()
        self.notify()

    def on_end(self) -> None:
        self.close("connection_ended")

    def close(self, reason: str, actor: Actor = "ntm", failure: NtmError | None = None) -> None:
        """Hangs up now. `closing` ends when the child is gone."""
        if not self.closing:
            self.link.pty.stop()
            self.closing = asyncio.create_task(self._finish(reason, actor, failure))

    async def _finish(self, reason: str, actor: Actor, failure: NtmError | None) -> None:
        link, last_words = self.link, ""
        try:
            if reason == "connection_ended":
                log = link.target_log()
                if link.is_connected or (self.route.target.ssh and failures.has_passed(log)):
                    last_words = failures.complaints(log.partition("Authenticated to")[2].partition("\n")[2] or log)
                else:
                    failure = await failures.explain(self.route, link.scratch, link.preamble.decode(errors="replace"))
            self.on_login_over()
            self.terminal.close()
            if last_words:
                self.terminal.show(f"{last_words}\r\n", self.now())
                self.terminal.close()
        finally:
            self.close_reason, self.failure, self.question = failure.code if failure else reason, failure, None
            self.on_question, self.on_login_over = (lambda *_: None), (lambda: None)
            self.record_if_possible("close", self.close_reason, actor)
            if self.transcript:
                self.transcript.close()
            self.notify()
            await link.close()

    def _note(self, event: str) -> None:
        """Records ntm's own keys once for each command, so that a device cannot flood the audit."""
        if self._noted != (event, self.inputs):
            self.record(event, "sent", "ntm")
            self._noted = event, self.inputs


def _wake(waiter: asyncio.Future[None]) -> None:
    if not waiter.done():
        waiter.set_result(None)
