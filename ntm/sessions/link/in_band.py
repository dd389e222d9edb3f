"""Answers a device that asks for a login on the terminal itself: over Telnet, on a console, or again inside SSH."""

import re

from ntm.connect import failures
from ntm.dialects.schema import Kind
from ntm.dialogue.state import ASKING, State, Status
from ntm.errors import NtmError
from ntm.keys import ENTER
from ntm.sessions.link.passwords import Passwords
from ntm.sessions.session import Session

_LAST_LINES = 12
_LABEL = re.compile(r"\W*(?:\w+ ?:)?\W*")  # such as `% ` or `Error: `
_END_OF_WORD = re.compile(r"\w*\W*")
_ABOUT_LOGIN = re.compile(r"passw|log ?[io]n|authenticat|credential", re.IGNORECASE)
_OFFERS_A_CHOICE = re.compile(r"\?|[\[(]\w+/\w+[\])]")
_OFFERS_A_RETRY = re.compile(r"again|retry|re-?enter", re.IGNORECASE)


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
        if "password" in self._answered and not status.is_certain(State.PROMPT):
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
        rules, question, output = self._session.rules, status.line.strip(), self._reply_to_password()
        # Banners use the words of a refusal too, so those count only alone on their line, or with a request to retry.
        refusal = next(filter(rules.is_login_failure, [*output[:3], *output[-2:], question]), "")
        says_only_that = any(map(self._is_bare_refusal, output[:3]))
        asks_again = question in self._answered.values() or (refusal and kind in ("username", "password"))
        gives_up = refusal and (status.state in (State.CLOSED, State.QUIET) or rules.is_login_failure(question))
        hangs_up = status.state is State.CLOSED and len(output) < 3
        if any((says_only_that, asks_again and not status.guessed, gives_up, hangs_up)):
            self._passwords.note_refused(self._target)
            raise failures.refused_login(self._target, refusal.strip())
        may_be_refusal = refusal or any(_ABOUT_LOGIN.search(text) and rules.has_refusal_words(text) for text in output)
        offers_to_go_on = _OFFERS_A_CHOICE.search(question) and not _OFFERS_A_RETRY.search(question)
        is_being_served = status.state is State.PROMPT or kind == "secret" or offers_to_go_on
        if may_be_refusal and not is_being_served:
            self._passwords.note_doubt(self._target)

    def _reply_to_password(self) -> list[str]:
        line = self._session.dialogue.entered_line()
        if reply := list(filter(str.strip, line.last_lines.split("\n") if line else [])):
            return reply
        # It may stand on the question's own line, or look like a log. What came before the question is no reply.
        shown = "\n".join(self._last_lines()).rpartition(self._answered["password"])[2]
        return list(filter(str.strip, shown.split("\n")))

    def _is_bare_refusal(self, line: str) -> bool:
        found = self._session.rules.is_login_failure(line)
        return bool(found and _LABEL.fullmatch(line[: found.start()]) and _END_OF_WORD.fullmatch(line[found.end() :]))

    def _last_lines(self) -> list[str]:
        scrollback = self._session.scrollback
        start = max(self._session.first_line, scrollback.next - _LAST_LINES)
        text = "".join(text for _, text in scrollback.pieces(start, scrollback.next))
        return [line[:300] for line in text.split("\n") if line]
