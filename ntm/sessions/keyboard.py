"""The operator's hold on a session's keyboard."""

import re

from ntm.credentials.secret import Secret
from ntm.errors import NtmError
from ntm.sessions import guard
from ntm.sessions.secret_writing import type_secret
from ntm.sessions.session import Session
from ntm.sessions.waiting import settle, wait
from ntm.terminal import keys
from ntm.terminal.state import State

_STROKE = re.compile(r"\x1b[\[O][0-9;]*[@-~]|[^\x00-\x1f\x7f]+|.", re.DOTALL)
_ECHO_S = 0.5
_MAX_SECRET = 1000


class Keyboard:
    def __init__(self, session: Session) -> None:
        if session.operator_has_keyboard:
            raise NtmError("operator_control", "Another watcher has the keyboard.")
        session.record("takeover", "taken", "operator")
        self._session = session
        self._secret = ""  # gathered here until Enter, so that all of it is known before any could echo
        session.operator_has_keyboard = True
        session.interruptions += 1
        session.link.pty.discard_unsent()
        session.notify()

    def release(self) -> None:
        session = self._session
        session.operator_has_keyboard, session.used_at = False, session.now()
        # What the model was shown is out of date, and it must not add to a line that it did not type.
        session.shown_input = -1
        session.help_left_text = session.verdict().state is State.INPUT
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
        session, terminal = self._session, self._session.terminal
        if self._secret:  # the prompt timed out in mid-password, and the rest of it is no command
            self._secret = "" if keys.CONTROL.match(stroke) else self._secret
            return
        if stroke in keys.RUNS_LINE:
            await settle(session, _ECHO_S)
            # Only what the device echoed is recorded: the rest may be a password for a prompt unknown to ntm.
            line = terminal.echoed_input()
            kind = session.terms.rules.commands.classify(line)
            session.send(stroke, "operator", "write", {"data": terminal.masker.record(line), "class": str(kind)})
        elif session.verdict().state is State.QUESTION and len(stroke) == 1 and stroke in "yYnN":
            session.send(stroke, "operator", "key", {"key": stroke})  # one key can be a whole answer
        else:
            name = keys.key_name(stroke) or ""
            session.send(stroke, "operator", "key" if name.startswith("ctrl-") else None, {"key": name})
