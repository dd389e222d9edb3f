"""One session: a link, the dialogue on it, and the one path by which anything is written to it."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Sequence
from enum import Enum, auto
from math import inf
from typing import NamedTuple, Protocol

from ntm.audit import Actor
from ntm.connect.route import Hop, Route
from ntm.dialogue.dialogue import Dialogue, Size
from ntm.dialogue.events import Drained, Input, PageTurn, Stroke, Withdrawn
from ntm.dialogue.state import RUNNING, State, Status
from ntm.errors import NtmError
from ntm.keys import ENTER
from ntm.masking.masker import Masker
from ntm.masking.rules import mask_rules_of
from ntm.masking.vault import REDACTED
from ntm.saved.store import Host
from ntm.screen.replay import Replay
from ntm.sessions.approval import Approval
from ntm.sessions.clock import Alarm, Changes, Clock
from ntm.sessions.input.intent import Intent
from ntm.sessions.input.turns import Turns
from ntm.sessions.link.protocol import Ending, Link
from ntm.sessions.output.results import Results
from ntm.sessions.output.scrollback import Scrollback
from ntm.sessions.output.stream import MaskedStream
from ntm.sessions.output.unread import Unread
from ntm.sessions.record import Record
from ntm.sessions.terminal import Terminal


class Life(Enum):
    CONNECTING = auto()
    OPEN = auto()
    CLOSING = auto()
    CLOSED = auto()


class LoginQuestion(NamedTuple):
    """It waits in askpass for somebody's answer."""

    hop: Hop
    status: Status
    is_passphrase: bool


class LoginListener(Protocol):
    def on_question(self, hop_index: int, text: str) -> None: ...
    def on_hop_passed(self, hop_index: int) -> None: ...
    def on_login_over(self) -> None: ...


class Session:
    def __init__(
        self,
        session_id: str,
        route: Route,
        approval: Approval,
        record: Record,
        link: Link,
        clock: Clock,
        earlier: "Session | None" = None,
    ) -> None:
        """It takes the place, the output and the age of an `earlier` one that has closed."""
        self.id, self.route, self.approval, self.record, self.link = session_id, route, approval, record, link
        self.policy, self.rules, self.now = approval.policy, approval.rules, clock.time
        runtime, request = self.policy.runtime, approval.request
        self.device = " ".join(hop.address for hop in route.hops)
        way = "+".join(hop.address.lower() for hop in route.hops if hop.role == "jump host")
        self.host = Host(route.name, route.target.name, route.target.port, way)
        self.scrollback: Scrollback = (
            earlier.scrollback if earlier else Scrollback(runtime.max_session_buffer_bytes, runtime.output_dir)
        )
        self.first_line = self.scrollback.next  # of this login
        masks_device = self.policy.defaults.mask_device_secrets
        self.masker = Masker(mask_rules_of(self.rules), approval.vault, self.device, device_secrets=masks_device)
        self.replay = Replay(request.columns, request.rows, record.transcribe_output)
        self.stream: MaskedStream = MaskedStream(
            self.rules, self.masker, self.replay, self.scrollback.append, earlier.stream if earlier else None
        )
        self.own_size = Size(request.columns, request.rows)  # whenever no operator has the keyboard
        self._terminal = Terminal(self.rules, self.stream, self.own_size, request.encoding, approval.line_questions)
        self.turns, self.intent = Turns(clock), Intent()
        self.unread: Unread = earlier.unread if earlier else Unread()
        self.results: Results = Results(
            self.masker, self.rules.commands.spelled_out, earlier.results if earlier else None
        )
        self._changes, self._alarm = Changes(clock), Alarm(clock)
        self._login: LoginListener | None = None
        self._closing: asyncio.Task[None] | None = None
        self.life = Life.CONNECTING
        self.warnings = list(route.warnings)
        self.login_question: LoginQuestion | None = None
        self.inputs: int = earlier.inputs + 1 if earlier else 0  # by anybody but ntm's own keys for pagers and queries
        self.active_at = self.now()
        self.opened_at: float = earlier.opened_at if earlier else self.active_at
        self.close_reason = ""
        self.failure: NtmError | None = None

    @property
    def dialogue(self) -> Dialogue:
        return self._terminal.dialogue

    @property
    def is_live(self) -> bool:
        return self.life in (Life.CONNECTING, Life.OPEN)

    @property
    def status(self) -> Status:
        if self._is_in_dialogue:
            return self.dialogue.status
        if self.life is Life.CLOSED:
            return Status(State.CLOSED)
        return self.login_question.status if self.login_question else RUNNING

    @property
    def coming_status(self) -> Status:
        """What the status will be if nothing more comes."""
        return self.dialogue.verdict.status if self._is_in_dialogue else self.status

    @property
    def config_mode(self) -> str:
        prompt = self.masker.record(self.dialogue.prompt, pending=True)  # a look must not number a secret
        return self.rules.config_mode_in(prompt) if self.is_live else ""

    @property
    def settles_at(self) -> float:
        return self.dialogue.deadline if self._is_in_dialogue else inf

    @property
    def _is_in_dialogue(self) -> bool:
        return self.life is Life.OPEN and not self.link.unsent_bytes

    async def changed(self, timeout: float | None = None) -> None:
        """Returns at the next output, input, status or change of hands, or after the timeout."""
        await self._changes.next(timeout)

    def notify(self) -> None:
        self._changes.announce()

    def pass_to(self, approval: Approval) -> None:
        """To another client. The dialects stay, since the dialogue is built on them."""
        self.record.begin("resume", "ok", approval)
        approval.vault.absorb(self.approval.vault, self.device)
        self.masker.use_vault(approval.vault)
        self.approval, self.policy = approval, approval.policy

    def warn(self, code: str) -> None:
        self.warnings.append(code)

    def start(self, login: LoginListener) -> None:
        self._login = login
        self.link.start(self)

    def ask(self, question: LoginQuestion) -> None:
        self.login_question = question
        self._terminal.say(question.status.line, self.now())
        self.notify()

    def send(
        self,
        text: str,
        actor: Actor,
        event: str | None,
        details: dict[str, object],
        *,
        display: str | None = None,
        secrets: Sequence[str] = (),
        is_for_program: bool = False,
    ) -> None:
        """Audits, then types. `display` stands for the text where `secrets` must not show.

        Of a key that `is_for_program`, the dialogue learns only that silence counts anew.
        """
        if not self.is_live:
            raise NtmError("session_closed", f"{self.id} has closed. Open a new session.")
        data = self.encode(self.stream.cursor_keys.code_for(text))
        if "class" in details:
            self.record_result()
            if details["class"] != "read" and self.dialogue.prompt:
                details = {**details, "prompt": self.masker.record(self.dialogue.prompt.strip())}
        self.record.add_input(event, actor, details)
        self.link.write(data)
        self.inputs += 1
        if self.life is Life.CONNECTING:
            self.login_question = None
            self._terminal.end_line(self.now())
            self.notify()
            return
        if event:
            body = text.removesuffix(ENTER)
            shown = details.get("data", REDACTED if secrets else body)
            self.record.transcribe_input(f"{shown}{text[len(body) :]}")
        self._note_input(Drained() if is_for_program else Stroke(text, display), secrets)

    def note_unseen_keys(self, text: str) -> None:
        """They were sent for a program that may not have taken them."""
        self._note_input(Stroke(text))

    def record_result(self, *, is_closing: bool = False) -> None:
        """For a line whose end no call has seen: the operator's, or one that outlasted its call."""
        if self.record.awaits_result and (line := self.dialogue.entered_line()):
            if line.is_refused or line.is_finished:
                self.record.add_result("rejected" if line.is_refused else "ok")
            elif is_closing:
                self.record.add_result("unfinished")

    async def send_break(self) -> None:
        self.send("", "model", "key", {"key": "break"})
        await self.link.send_break()

    def withdraw_unsent(self, actor: Actor) -> None:
        """Takes back input that has not left yet. The audit has it as sent, so this is recorded too."""
        if count := self.link.discard_unsent():
            self.record.add_if_possible("withdraw", "ok", actor, bytes=count)
            self._note_input(Withdrawn(count))

    def resize(self, size: Size) -> None:
        if self.is_live and size != self._terminal.size:
            self.link.read_waiting()  # that was drawn for the old size
            self.record.transcribe_size(*size)
            self._terminal.resize(size)
            self.link.resize(*size)
            self.notify()

    def turn_page(self) -> None:
        key = self.dialogue.page_key
        self.record.add_own_key("page")
        self.link.write(key.encode())
        self.record.transcribe_input(key)
        self._note_input(PageTurn())

    def encode(self, text: str) -> bytes:
        encoding = "utf-8" if self.life is Life.CONNECTING else self.approval.request.encoding
        try:
            return text.encode(encoding)
        except UnicodeError:
            raise NtmError(
                "invalid_argument",
                f"The text holds a character that {encoding} lacks. Open the session with another encoding.",
            ) from None

    def close(self, reason: str, actor: Actor = "ntm", failure: NtmError | None = None) -> asyncio.Task[None]:
        """Hangs up now. The task ends when the client program is gone."""
        if not self._closing:
            self.life = Life.CLOSING
            self._alarm.cancel()
            self.link.hang_up()
            self._closing = asyncio.create_task(self._finish(reason, actor, failure))
        return self._closing

    def on_output(self, data: bytes, *, goes_on: bool = False) -> None:
        self.active_at = self.now()
        try:
            answers = self._terminal.received(data, self.active_at, goes_on=goes_on)
        except Exception:  # going on would lose output in silence
            logging.exception("cannot render the output of %s", self.id)
            self.close("internal_error")
            return
        if self.record.awaits_echo and self.dialogue.has_shown_input:
            self.record.note_echo(self.dialogue.line_number)
        if answers and self._is_in_dialogue:
            with contextlib.suppress(NtmError):
                self.record.add_own_key("terminal_answer")
                self.link.write(answers.encode())
        self._follow_dialogue()

    def on_question(self, hop_index: int, text: str) -> None:
        if self._login:
            self._login.on_question(hop_index, text)

    def on_hop_passed(self, hop_index: int) -> None:
        if self._login:
            self._login.on_hop_passed(hop_index)

    def on_connected(self) -> None:
        self.life, self.login_question = Life.OPEN, None
        self._terminal.connected(self.now(), has_logged_in=bool(self.route.target.ssh))
        self._end_login()
        self._follow_dialogue()

    def on_drained(self) -> None:
        self._note_input(Drained())

    def on_end(self) -> None:
        self.close("connection_ended")

    def _note_input(self, what: Input, secrets: Sequence[str] = ()) -> None:
        self.active_at = self.now()
        self._terminal.sent(what, self.active_at, secrets)
        self._follow_dialogue()

    def _follow_dialogue(self) -> None:
        self._alarm.ring_by(self.settles_at, self._on_alarm)
        self.notify()

    def _on_alarm(self, overslept: bool) -> None:
        self.link.read_waiting()  # bytes that wait unread are no silence
        if overslept and self.is_live:
            self._alarm.ring_again(self._on_alarm)
        elif self._is_in_dialogue:
            self._terminal.tick(self.now())
            self._follow_dialogue()

    def _end_login(self) -> None:
        login, self._login = self._login, None
        if login:
            login.on_login_over()

    async def _finish(self, reason: str, actor: Actor, failure: NtmError | None) -> None:
        try:
            ending = await self.link.explain_end() if reason == "connection_ended" else Ending(failure=failure)
            failure = ending.failure
            self._end_login()
            self._terminal.close(ending.last_words, self.now())
        finally:
            self.life, self.login_question, self._login = Life.CLOSED, None, None
            self.close_reason, self.failure = failure.code if failure else reason, failure
            self.record_result(is_closing=True)
            self.record.close(self.close_reason, actor)
            self.notify()
            await self.link.close()


Dial = Callable[[str, Route, Approval], Awaitable[Link]]
