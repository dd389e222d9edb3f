"""Answers a device that asks for a login on the terminal itself: over Telnet, on a console, or again inside SSH."""

from ntm.connect import failures
from ntm.dialects.schema import Kind
from ntm.dialogue.state import ASKING, State, Status
from ntm.errors import NtmError
from ntm.keys import ENTER
from ntm.sessions.link.passwords import Passwords
from ntm.sessions.session import Session

_LAST_LINES = 12


class InBandLogin:
    def __init__(self, session: Session, passwords: Passwords) -> None:
        self._session, self._passwords, self._target = session, passwords, session.route.target
        self._answered: dict[Kind, str] = {}  # each with its question

    @property
    def has_answers_left(self) -> bool:
        return self._target.password_entry is not None and "password" not in self._answered

    @property
    def is_expected(self) -> bool:
        """Inside SSH, few devices ask again."""
        return self.has_answers_left and not self._target.ssh

    async def answer(self, status: Status) -> bool:
        """Returns whether the login goes on. Raises if it has failed."""
        session, target = self._session, self._target
        kind = session.rules.kind(status.line) if status.state in ASKING else "other"
        if "password" in self._answered and status.state is not State.PROMPT:
            self._check_password(status, kind)
            if status.state is not State.CLOSED:
                return False  # another login, such as that of the device behind a console server
        if status.state is State.CLOSED:
            raise NtmError(
                "connect_failed", "\n".join([f"The connection to {target} ended at once:", *self._last_lines()])
            )
        if status.guessed:
            return False
        if kind in self._answered:
            raise failures.refused_login(target, "It asked for the user name again.")
        if kind == "username" and target.user:
            session.send(target.user + ENTER, "ntm", "login", {"data": target.user})
        elif kind == "password" and target.password_entry is not None:
            entry = await self._passwords.claim_try(target)
            if not session.status.is_certain(State.SECRET):
                return True  # the device has moved on while other hosts tried the password
            self._passwords.send(target, entry, ENTER)
        else:
            return False
        self._answered[kind] = status.line.strip()
        return True

    def _check_password(self, status: Status, kind: Kind) -> None:
        rules, question, line = self._session.rules, status.line.strip(), self._session.dialogue.entered_line()
        output = list(filter(str.strip, line.last_lines.split("\n") if line else [])) or self._last_lines()
        # Banners use the words of a refusal too, so those count only with a request to try again.
        refusal = next(filter(rules.is_login_failure, [*output[:3], *output[-2:], question]), "")
        asks_again = question in self._answered.values() or (refusal and kind in ("username", "password"))
        gives_up = refusal and (status.state in (State.CLOSED, State.QUIET) or rules.is_login_failure(question))
        hangs_up = status.state is State.CLOSED and len(output) < 3
        if (asks_again and not status.guessed) or gives_up or hangs_up:
            self._passwords.note_refused(self._target)
            raise failures.refused_login(self._target, refusal.strip())

    def _last_lines(self) -> list[str]:
        scrollback = self._session.scrollback
        text = "".join(text for _, text in scrollback.pieces(scrollback.next - _LAST_LINES, scrollback.next))
        return [line[:300] for line in text.split("\n") if line]
