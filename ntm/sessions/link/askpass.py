"""Answers the questions that ssh asks through askpass."""

import asyncio
import logging
import re
from collections.abc import Callable

from ntm.connect import config_notes, failures, host_keys
from ntm.connect.route import Hop, SshSettings
from ntm.dialogue.state import State, Status
from ntm.errors import NtmError
from ntm.keys import CONTROL
from ntm.sessions.link.passwords import Passwords
from ntm.sessions.session import LoginQuestion, Session

_SERVER_TEXT = re.compile(r"\(.+?@\S+\) ")
_PASSPHRASE = re.compile(r"Enter passphrase for key '(.*)': ")
_SSH_PASSWORD = re.compile(r"(?!\().+@\S+'s password: ")
_PIN = "Enter PIN for "


class Askpass:
    def __init__(self, session: Session, passwords: Passwords, on_hop_passed: Callable[[int], None]) -> None:
        self._session, self._passwords, self._on_hop_passed = session, passwords, on_hop_passed
        self._answered: set[tuple[int, str]] = set()
        self._answering: asyncio.Task[None] | None = None
        self._new_keys: list[int] = []

    def on_question(self, hop_index: int, text: str) -> None:
        self._answering = asyncio.create_task(self._answer_or_hang_up(hop_index, text))

    def on_hop_passed(self, hop_index: int) -> None:
        self._passwords.note_passed(hop_index)
        self._on_hop_passed(hop_index)

    def on_login_over(self) -> None:
        session = self._session
        if self._answering:
            self._answering.cancel()
        while self._new_keys:
            try:
                session.link.keep_host_key(self._new_keys.pop())
            except OSError as error:
                logging.warning("cannot save the host key of %s: %s", session.id, error)
                session.warn("host_key_not_saved")

    async def _answer_or_hang_up(self, index: int, text: str) -> None:
        hop = self._session.route.hops[index]
        try:
            if hop.ssh and host_keys.is_host_key_question(text):
                self._accept_key(index, hop, hop.ssh, text)
            elif (key := _PASSPHRASE.fullmatch(text)) and _has_key_file(hop, key[1]):
                self._give_passphrase(index, hop, text)
            elif text.startswith(_PIN) and hop.ssh and not hop.ssh.is_legacy_program:
                # Never answered unasked: on a fleet, one wrong entry would block the token.
                self._leave_open(hop, text, State.SECRET, is_passphrase=True)
            else:
                await self._answer(index, hop, text)
        except NtmError as error:
            # Hanging up is the only way to refuse: ssh takes a failed askpass for an empty password.
            self._session.close(error.code, failure=error)

    def _give_passphrase(self, index: int, hop: Hop, text: str) -> None:
        if not hop.passphrase_entry:
            self._note_missing_agent(hop)
            self._leave_open(hop, text, State.SECRET, is_passphrase=True)
        elif self._is_asked_again(index, text):
            raise NtmError("credential_error", f"{hop.passphrase_entry} does not unlock the key for {hop}. Check both.")
        else:
            self._passwords.send(hop, hop.passphrase_entry, "\n")

    async def _answer(self, index: int, hop: Hop, text: str) -> None:
        session = self._session
        kind = session.rules.kind(_SERVER_TEXT.sub("", text, 1).strip().rpartition("\n")[2].strip())
        if hop.role == "proxy" or _SSH_PASSWORD.fullmatch(text):
            kind = "password"
        if kind == "password" and hop.password_entry is not None:
            if self._is_asked_again(index, kind):
                raise failures.refused_login(hop)
            self._passwords.send(hop, await self._passwords.claim_try(hop), "\n")
        elif kind == "password" and self._key_was_refused(index, hop):
            raise failures.refused_login(hop, "It did not accept the key, and asks for a password.")
        elif kind == "username" and hop.user and not self._is_asked_again(index, kind):
            session.send(f"{hop.user}\n", "ntm", "login", {"data": hop.user, "to": hop.name})
        else:
            if kind == "password":
                self._note_missing_agent(hop)
            self._leave_open(hop, text, State.QUESTION if kind == "question" else State.SECRET, is_passphrase=False)

    def _is_asked_again(self, index: int, what: str) -> bool:
        was_asked = (index, what) in self._answered
        self._answered.add((index, what))
        return was_asked

    def _note_missing_agent(self, hop: Hop) -> None:
        """The user's own ssh may never get this question."""
        if hop.ssh and config_notes.lacks_agent(hop.ssh):
            self._session.warn("no_ssh_agent")

    def _leave_open(self, hop: Hop, text: str, state: State, *, is_passphrase: bool) -> None:
        # On one line and behind the hop's name, so that a hop cannot pose as another.
        line = f"{str(hop).capitalize()} asks: {' '.join(CONTROL.sub(' ', text).split())} "
        self._session.ask(LoginQuestion(hop, Status(state, line=line), is_passphrase))

    def _key_was_refused(self, index: int, hop: Hop) -> bool:
        return bool(hop.ssh and hop.ssh.key_is_named) and "partial success" not in self._session.link.hop_log(index)

    def _accept_key(self, index: int, hop: Hop, ssh: SshSettings, question: str) -> None:
        session, policy = self._session, self._session.policy
        fingerprint, outcome = host_keys.check_new_key(hop, ssh, question), "new"
        if ssh.ignores_known_keys:
            known = {key.fingerprint for key in ssh.keys_on_record}
            outcome = "known" if fingerprint in known else "changed" if known else "new"
        if outcome == "changed":
            if not policy.defaults.allow_changed_host_key:
                raise NtmError(
                    "policy_denied",
                    f"The key of {hop} has changed to {fingerprint}, and defaults.allow_changed_host_key is false. "
                    "Ask the operator to check the device and update known_hosts.",
                )
            session.warn("host_key_changed")
        session.send("yes\n", "ntm", "host_key", {"to": hop.name, "fingerprint": fingerprint, "key": outcome})
        if outcome != "known":
            self._new_keys.append(index)


def _has_key_file(hop: Hop, shown_path: str) -> bool:
    """ssh cuts a long path short."""
    return bool(hop.ssh and any(path.startswith(shown_path) for path in hop.ssh.key_files))
