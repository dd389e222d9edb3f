"""The operator's hold on a session's keyboard."""

import re

from ntm import keys
from ntm.credentials.secret import Secret
from ntm.dialogue.exchange import CLUE, squeezed
from ntm.dialogue.state import State
from ntm.errors import NtmError
from ntm.sessions.input import guard
from ntm.sessions.input.secret_writing import type_secret
from ntm.sessions.session import Session
from ntm.sessions.waiting import settle, wait

_STROKE = re.compile(r"\x1b[\[O][0-9;]*[@-~]|[^\x00-\x1f\x7f]+|.", re.DOTALL)
_ECHO_S = 2.0
_EDIT_S = 0.5
_MAX_SECRET = 1000


class Keyboard:
    def __init__(self, session: Session) -> None:
        if session.operator_has_keyboard:
            raise NtmError("operator_control", "Another watcher has the keyboard.")
        session.record("takeover", "taken", "operator")
        self._session = session
        self._secret = ""  # gathered here until Enter, so that all of it is known before any could echo
        self._last_text = ""  # since the last control key
        session.operator_has_keyboard = True
        session.interruptions += 1
        session.link.pty.discard_unsent()
        session.notify()

    def release(self) -> None:
        session = self._session
        session.operator_has_keyboard, session.used_at = False, session.now()
        # What the model was shown is out of date, and it must not add to a line that it did not type.
        session.shown_input = -1
        session.text_left_on_line = session.verdict().state in (State.INPUT, State.RUNNING)
        session.record_if_possible("takeover", "returned", "operator")
        session.notify()

    async def type(self, text: str) -> None:
        session, strokes = self._session, _STROKE.findall(text.replace("\r\n", "\r"))
        for number, stroke in enumerate(strokes, 1):
            if session.question or guard.wants_secret(session, session.state()):
                self._add_to_secret(stroke)
            elif session.link.is_connected:
                await self._press(stroke)
            if stroke in keys.RUNS_LINE and number < len(strokes):
                await wait(session, _ECHO_S, pager=False)  # pasted text may go on with a password

    def _add_to_secret(self, stroke: str) -> None:
        session = self._session
        if stroke in "\r\n":
            secret, self._secret = self._secret, ""
            type_secret(session, Secret(secret), "operator", {"entry": None})
        elif stroke in "\b\x7f":
            self._secret = self._secret[:-1]
        elif keys.CONTROL.match(stroke):
            self._secret = ""
            if stroke == keys.INTERRUPT and not session.question:
                session.send(stroke, "operator", "key", {"key": "ctrl-c"})
        else:
            self._secret = (self._secret + stroke)[:_MAX_SECRET]

    async def _press(self, stroke: str) -> None:
        session = self._session
        if self._secret:  # the prompt timed out in mid-password, and the rest of it is no command
            self._secret = "" if keys.CONTROL.match(stroke) else self._secret
            return
        state = session.verdict().state
        if stroke in keys.RUNS_LINE:
            await self._wait_for_echo()
            details = self._pending_line()
            self._last_text = ""
            session.send(stroke, "operator", "write", details)
        elif len(stroke) == 1 and (
            (state is State.QUESTION and stroke in "yYnN") or (state is State.PAGER and stroke in " qQ")
        ):
            session.send(stroke, "operator", "key", {"key": keys.key_name(stroke) or stroke})  # a whole answer
        else:
            name = keys.key_name(stroke) or ""
            session.send(stroke, "operator", "key" if name.startswith("ctrl-") else None, {"key": name})
            self._last_text = (
                "" if keys.CONTROL.match(stroke) else (self._last_text + stroke).rpartition("?")[2][-CLUE:]
            )

    async def _wait_for_echo(self) -> None:
        """Fingers are faster than a link, and the audit takes the line from the echo."""
        session = self._session
        while session.link.pty.unsent_bytes and not session.closing:
            await session.changed(_ECHO_S)
        deadline = session.now() + _ECHO_S
        while not (self._has_echoed() or self._never_echoes() or session.closing) and session.now() < deadline:
            await session.changed(deadline - session.now())
        await settle(session, _EDIT_S)

    def _has_echoed(self) -> bool:
        terminal = self._session.terminal
        if clue := squeezed(self._last_text):
            return clue in squeezed(terminal.echoed_input() + terminal.tail)
        return terminal.exchange.heard or terminal.exchange.entered

    def _never_echoes(self) -> bool:
        judge, exchange = self._session.terminal.judge, self._session.terminal.exchange
        at_prompt = exchange.asked is State.PROMPT and judge.prompts.is_trusted(exchange.base)
        return judge.device_echoes is False and at_prompt and not exchange.entered

    def _pending_line(self) -> dict[str, object]:
        """What a device did not echo is left out, since it may be a password for a prompt unknown to ntm."""
        terminal = self._session.terminal
        line = terminal.exchange.text if self._never_echoes() else terminal.echoed_input()
        if length := terminal.judge.prompts.length_in(terminal.tail):
            shown = terminal.tail[length:].strip()
            if len(shown) > len(line) and shown.endswith(line.strip()):
                line = shown  # its start was on the line already: typed ahead, or left by a write that was stopped
        kind = self._session.terms.rules.commands.classify(line)
        details: dict[str, object] = {"data": terminal.masker.record(line), "class": str(kind)}
        return details if self._has_echoed() or self._never_echoes() else {"data": details["data"], "echoed": False}
