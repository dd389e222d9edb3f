"""The operator's keys in a full-screen program.

They are no lines, so nothing waits for their echo, and to the dialogue the program is one command that still runs.
"""

from ntm import keys
from ntm.dialogue.state import State
from ntm.sessions.session import Session

_REDRAW_S = 0.2
_CLUE = 3  # characters of the latest text that show it to have been drawn


class ProgramKeys:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._last_key = ""
        self._last_text = ""  # since the last control key
        self._sent_at = session.now()

    @property
    def apply(self) -> bool:
        """Some shells set a program's modes at their prompt, and a program such as tmux can ask for a password."""
        session = self._session
        if not (program := session.stream.program):
            return False
        status, began_at = session.coming_status, session.dialogue.pending_line().began_at
        if program.can_become_lines and (status.is_certain(State.PROMPT) or began_at.is_certain(State.PROMPT)):
            return False
        may_be_own_words = self._last_key and self._last_key not in keys.RUNS_LINE
        return bool(may_be_own_words) or not status.is_certain(State.SECRET)

    async def let_screen_catch_up(self, key: str) -> None:
        """Keys that come in a burst must not outrun the audit, or the end of the program."""
        session, deadline = self._session, self._sent_at + _REDRAW_S
        while self.apply and self._must_wait(key) and session.now() < deadline:
            await session.changed(deadline - session.now())

    def press(self, key: str) -> None:
        session = self._session
        if key in keys.RUNS_LINE:
            session.send(key, "operator", "write", self._describe(), is_for_program=True)
        else:
            name = keys.key_name(key) or ""
            event = "key" if name.startswith("ctrl-") else None
            session.send(key, "operator", event, {"key": name}, is_for_program=True)
        self._last_key, self._sent_at = key, session.active_at
        self._last_text = "" if keys.CONTROL.match(key) else (self._last_text + key)[-_CLUE:]

    def finish(self) -> None:
        """The program may have ended before it read the last text, which would then stand at the prompt."""
        if self._last_text and not self._is_answered and self._session.is_live:
            self._session.note_unseen_keys(self._last_text)

    @property
    def _is_answered(self) -> bool:
        return self._session.active_at > self._sent_at

    @property
    def _line(self) -> str:
        program = self._session.stream.program
        return program.cursor_line if program else ""

    def _must_wait(self, key: str) -> bool:
        if self._last_key in keys.RUNS_LINE:
            return not self._is_answered
        return key in keys.RUNS_LINE and self._last_text.strip() not in self._line

    def _describe(self) -> dict[str, object]:
        """It is taken from the screen, so it holds nothing that the program has not shown."""
        line = self._session.masker.record(self._line.strip())
        if self._last_text.strip() not in self._line:
            return {"data": line, "echoed": False}
        return {"data": line, "class": str(self._session.dialogue.commands.classify(line))}
