"""The operator's hold on a session's keyboard."""

import asyncio
import re
from collections import deque
from collections.abc import Callable

from ntm import keys
from ntm.credentials.secret import Secret
from ntm.dialogue.dialogue import Size
from ntm.dialogue.echo import squeezed
from ntm.dialogue.state import State
from ntm.dialogue.views import PendingLine
from ntm.errors import NtmError
from ntm.sessions.input.place import Place, place_of
from ntm.sessions.input.program_keys import ProgramKeys
from ntm.sessions.input.secret_writing import type_secret
from ntm.sessions.session import Life, Session
from ntm.sessions.waiting import settle

_STROKE = re.compile(r"\x1b[\[O][0-9;]*[@-~]|[^\x00-\x1f\x7f]+|.", re.DOTALL)
_ECHO_S = 2.0
_STUCK_S = 10.0
_EDIT_S = 0.5
_GRACE_S = 0.5  # for keys that came just before the keyboard was given back
_SMALLEST, _LARGEST = Size(20, 5), Size(1000, 1000)
_MAX_SECRET = 1000
_MAX_WAITING_STROKES = 10_000
_CLUE = 6  # characters of the latest text that show its echo to have come


class Keyboard:
    def __init__(self, session: Session, tell: Callable[[str], None]) -> None:
        """`tell` takes notices for the operator."""
        if session.turns.operator_has_keyboard:
            raise NtmError("operator_control", "Another watcher has the keyboard.")
        session.record.add("takeover", "taken", "operator")
        self._session, self._tell = session, tell
        self._strokes: deque[str] = deque()
        self._typing: asyncio.Task[None] | None = None
        self._secret = ""  # gathered here until Enter, so that all of it is known before any could echo
        self._last_text = ""  # since the last control key
        self._has_dropped_enter = False
        self._program_keys = ProgramKeys(session)
        session.turns.give_to_operator()
        session.intent.note_takeover(session.dialogue.prompt)
        session.withdraw_unsent("operator")
        session.notify()

    def type(self, text: str) -> None:
        for stroke in _STROKE.findall(text.replace("\r\n", "\r")):
            if stroke in keys.STOPS:
                self._drop_unsent()  # it must not wait behind the line that it is meant to stop
            self._strokes.append(stroke)
        if len(self._strokes) > _MAX_WAITING_STROKES:
            self._drop_unsent()
            self._tell("The device is too far behind, so the waiting keys were dropped. Paste less at a time.")
        if not self._typing or self._typing.done():
            self._typing = asyncio.create_task(self._type_strokes())

    def resize(self, columns: int, rows: int) -> None:
        columns = min(max(columns, _SMALLEST.columns), _LARGEST.columns)
        self._session.resize(Size(columns, min(max(rows, _SMALLEST.rows), _LARGEST.rows)))

    async def release(self) -> None:
        """Nothing that the operator typed leaves after this."""
        session = self._session
        try:
            deadline = session.now() + _GRACE_S
            if self._typing:
                await asyncio.wait([self._typing], timeout=_GRACE_S)
            while session.link.unsent_bytes and session.now() < deadline:
                await session.changed(deadline - session.now())
        finally:
            self._drop_unsent()
            self._program_keys.finish()
            session.resize(session.own_size)
            session.turns.give_back()
            session.record_result()
            session.record.add_if_possible("takeover", "returned", "operator")
            session.notify()

    def _drop_unsent(self) -> None:
        if self._typing:
            self._typing.cancel()
        self._typing = None
        self._strokes.clear()
        self._session.withdraw_unsent("operator")

    async def _type_strokes(self) -> None:
        session = self._session
        try:
            while self._strokes:
                stroke = self._strokes.popleft()
                await self._program_keys.let_screen_catch_up(stroke)
                if self._program_keys.apply and not self._secret:
                    self._program_keys.press(stroke)
                    continue
                if session.login_question or place_of(session, session.status) is Place.SECRET:
                    self._add_to_secret(stroke)
                elif session.life is Life.OPEN:
                    await self._press(stroke)
                if stroke in keys.RUNS_LINE and self._strokes:
                    await self._wait_for_reply()
        except NtmError as error:
            self._strokes.clear()
            self._tell(error.message)

    async def _wait_for_reply(self) -> None:
        """Pasted text may go on with a password."""
        session = self._session
        deadline = session.now() + _ECHO_S
        while session.status.state is State.RUNNING and not session.stream.program and session.now() < deadline:
            await session.changed(deadline - session.now())

    def _add_to_secret(self, stroke: str) -> None:
        session = self._session
        if stroke in "\r\n":
            secret, self._secret = self._secret, ""
            type_secret(session, Secret(secret), "operator", {"entry": None})
        elif stroke in keys.ERASES:
            self._secret = self._secret[:-1]
        elif keys.CONTROL.match(stroke):
            self._secret = ""
            if stroke == keys.INTERRUPT:
                self._interrupt_question()
        else:
            self._secret = (self._secret + stroke)[:_MAX_SECRET]

    def _interrupt_question(self) -> None:
        session = self._session
        if not session.login_question:
            session.send(keys.INTERRUPT, "operator", "key", {"key": "ctrl-c"})
        elif session.approval.actor == "operator":  # their own login, which ssh would give up too
            session.close("closed_by_operator", "operator")
        else:
            self._tell(f"What you had typed is dropped. `ntm close {session.id}` gives this login up.")

    async def _press(self, stroke: str) -> None:
        session, state = self._session, self._session.coming_status.state
        if self._secret:  # the prompt timed out in mid-password, and the rest of it is no command
            self._secret = "" if keys.CONTROL.match(stroke) else self._secret
        elif stroke in keys.RUNS_LINE:
            await self._wait_for_echo()
            session.send(stroke, "operator", "write", self._describe(session.dialogue.pending_line()))
            self._last_text, self._has_dropped_enter = "", False
        elif stroke in {State.QUESTION: tuple("yYnN"), State.PAGER: tuple(" qQ")}.get(state, ()):
            session.send(stroke, "operator", "key", {"key": keys.key_name(stroke) or stroke})  # a whole answer
        else:
            name = keys.key_name(stroke) or ""
            session.send(stroke, "operator", "key" if name.startswith("ctrl-") else None, {"key": name})
            is_text = not keys.CONTROL.match(stroke)
            self._last_text = (self._last_text + stroke).rpartition("?")[2][-_CLUE:] if is_text else ""

    async def _wait_for_echo(self) -> None:
        """Fingers are faster than a link, and the audit takes the line from the echo."""
        session, dialogue = self._session, self._session.dialogue
        while session.link.unsent_bytes and session.is_live:
            await session.changed()
        at_prompt = dialogue.pending_line().began_at.is_certain(State.PROMPT)
        echo_is_sure = (
            at_prompt and dialogue.has_echoed and bool(self._last_text.strip()) and not self._has_dropped_enter
        )
        began = session.now()
        while not self._is_on_record(pending := dialogue.pending_line()) and session.is_live:
            is_stuck = echo_is_sure and not pending.is_heard
            if (time_left := began + (_STUCK_S if is_stuck else _ECHO_S) - session.now()) > 0:
                await session.changed(time_left)
            elif is_stuck:
                self._has_dropped_enter = True
                raise NtmError(
                    "not_sent", "The line has had no echo, so Enter was not sent. Press it again to send it."
                )
            else:
                break
        await settle(session, _EDIT_S)

    def _is_on_record(self, pending: PendingLine) -> bool:
        """Whether the line can be audited. What a device did not echo may be a password for an unknown prompt."""
        typed, shown = pending.typed, pending.before_cursor + pending.after_cursor
        if self._session.dialogue.never_echoes and pending.began_at.state is State.PROMPT:
            return True
        if not typed.is_edited:
            return pending.is_echoed or not squeezed(typed.text)
        return squeezed(self._last_text) in squeezed(shown) if self._last_text.strip() else pending.is_heard

    def _describe(self, pending: PendingLine) -> dict[str, object]:
        session, is_on_record = self._session, self._is_on_record(pending)
        line = session.stream.without_typed_secrets(pending.before_cursor + pending.after_cursor).strip()
        if is_on_record and pending.typed.text and (session.dialogue.never_echoes or not pending.typed.is_edited):
            line = pending.typed.text
        data = session.masker.record(line)
        if not is_on_record:
            return {"data": data, "echoed": False}
        return {"data": data, "class": str(session.dialogue.commands.classify(line))}
