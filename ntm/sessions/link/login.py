"""Answers the questions of a login: those of ssh through askpass, and those of the device in band."""

import asyncio
import logging
import re
from collections import defaultdict

from ntm.connect import failures, host_keys
from ntm.connect.route import Hop
from ntm.connect.ssh_command import new_keys_file
from ntm.credentials.secret import Secret
from ntm.dialogue.state import State
from ntm.errors import NtmError
from ntm.keys import CONTROL, ENTER
from ntm.sessions.link.trial import MAX_REFUSALS, Trial
from ntm.sessions.session import OpenQuestion, Session
from ntm.sessions.waiting import wait

_SERVER_TEXT = re.compile(r"\(\S+@\S+\) ")
_TRIAL_CHECK_S = 0.25
_PASSPHRASE = re.compile(r"Enter passphrase for key '(.*)': ")


class Login:
    def __init__(self, session: Session, secrets: dict[str, Secret], trials: defaultdict[str, Trial]) -> None:
        self._session, self._secrets, self._trials = session, secrets, trials
        self._answered: set[tuple[int, str]] = set()
        self._in_band_questions: set[str] = set()
        self._on_trial: set[str] = set()
        self._answering: asyncio.Task[None] | None = None
        self._new_keys: list[int] = []
        self._deadline, self._is_queued = 0.0, False
        session.on_question, session.on_login_over = self._on_question, self._on_over

    @property
    def _target_index(self) -> int:
        return len(self._session.route.hops) - 1

    async def run(self, timeout: float) -> State:
        """Waits until the session is open, and returns its state."""
        session, accepted = self._session, False
        self._deadline = session.now() + timeout
        try:
            state = await self._until_open()
            accepted = state not in (State.RUNNING, State.QUIET)
            return state
        finally:
            session.terminal.judge.patient = False
            for entry in list(self._on_trial):
                self._end_trial(entry, accepted or None)

    async def _until_open(self) -> State:
        session, target = self._session, self._session.route.target
        session.terminal.judge.patient = bool(target.ssh)
        while True:
            time_left = self._deadline - session.now()
            self._end_passed_trials()
            # Only its log tells that a hop took its password, and other hosts may be waiting to know.
            state = await wait(session, time_left if session.link.is_connected else _TRIAL_CHECK_S)
            if state is State.RUNNING and (self._is_queued or session.now() < self._deadline):
                continue
            if state is State.RUNNING and not session.link.is_connected:
                raise NtmError(
                    "connect_failed",
                    f"No answer in time from {failures.stalled_hop(session.route, session.link.scratch)}. "
                    "Check the address and the protocol, or raise timeout.",
                )
            if session.failure:
                if session.failure.code == "auth_failed":
                    self._blame(failures.stalled_hop(session.route, session.link.scratch))
                raise session.failure
            if session.question or not await self._answer_in_band(state):
                return state

    async def _answer_in_band(self, state: State) -> bool:
        session, target, index = self._session, self._session.route.target, self._target_index
        terminal = session.terminal
        kind = terminal.rules.kind(session.verdict().line) if state in (State.QUESTION, State.SECRET) else "other"
        asked = session.verdict().line.strip()
        asks_again = (index, f"in-band {kind}") in self._answered
        if (index, "in-band password") in self._answered and state is not State.PROMPT:
            output = terminal.exchange.output_lines() or self._last_lines()
            # Banners use the words of a refusal too, so those count only with a request to try again.
            refusal = next(filter(terminal.rules.is_login_failure, [*output[:3], *output[-2:], asked]), "")
            repeats = asked in self._in_band_questions or (refusal and kind in ("username", "password"))
            stops = refusal and (state in (State.CLOSED, State.QUIET) or terminal.rules.is_login_failure(asked))
            if repeats or stops or (state is State.CLOSED and len(output) < 3):
                self._blame(target)
                raise failures.refused_login(target, refusal.strip())
            if state is not State.CLOSED:
                return False  # another login, such as that of the device behind a console server
        if state is State.CLOSED:
            raise NtmError(
                "connect_failed", "\n".join([f"The connection to {target} ended at once:", *self._last_lines()])
            )
        if asks_again:
            raise failures.refused_login(target, "It asked for the user name again.")
        if kind == "username" and target.user:
            session.send(target.user + ENTER, "ntm", "login", {"data": target.user})
        elif kind == "password" and target.password_entry is not None:
            await self._send_password(target, ENTER)
        else:
            return False
        self._answered.add((index, f"in-band {kind}"))
        self._in_band_questions.add(asked)
        terminal.judge.patient = True
        return True

    def _last_lines(self) -> list[str]:
        scrollback = self._session.scrollback
        text = "".join(text for _, text in scrollback.pieces(scrollback.next - 12, scrollback.next))
        return [line[:300] for line in text.split("\n") if line]

    def _on_question(self, index: int, text: str) -> None:
        self._answering = asyncio.create_task(self._answer_or_hang_up(index, text))

    async def _answer_or_hang_up(self, index: int, text: str) -> None:
        try:
            await self._answer(index, self._session.route.hops[index], text)
        except NtmError as error:
            # Hanging up is the only way to refuse: ssh takes a failed askpass for an empty password.
            self._session.close(error.code, failure=error)

    async def _answer(self, index: int, hop: Hop, text: str) -> None:
        session = self._session
        if hop.ssh and host_keys.is_host_key_question(text):
            await self._accept_key(index, hop, text)
            return
        key = _PASSPHRASE.fullmatch(text)
        is_passphrase = bool(key and hop.ssh and any(path.startswith(key[1]) for path in hop.ssh.key_files))
        last_line = _SERVER_TEXT.sub("", text, 1).strip().rpartition("\n")[2].strip()
        kind = text if is_passphrase else session.terms.rules.kind(last_line)
        if hop.role == "proxy" or re.fullmatch(r"\S+'s password: ", text):
            kind = "password"
        asks_again = (index, kind) in self._answered
        if is_passphrase and hop.passphrase_entry:
            if asks_again:
                raise NtmError(
                    "credential_error", f"{hop.passphrase_entry} does not unlock the key for {hop}. Check both."
                )
            self._send_secret(hop, hop.passphrase_entry, "\n")
        elif kind == "password" and hop.password_entry is not None:
            if asks_again:
                raise failures.refused_login(hop)
            await self._send_password(hop, "\n")
        elif kind == "password" and self._key_was_refused(index, hop):
            raise failures.refused_login(hop, "It did not accept the key, and asks for a password.")
        elif kind == "username" and hop.user and not asks_again:
            session.send(f"{hop.user}\n", "ntm", "login", {"data": hop.user, "to": hop.name})
        else:
            session.question = OpenQuestion(hop, State.QUESTION if kind == "question" else State.SECRET, is_passphrase)
            session.terminal.end_line()
            # On one line and behind the hop's name, so that a hop cannot pose as another.
            shown = " ".join(CONTROL.sub(" ", text).split())
            session.terminal.show_question(f"{str(hop).capitalize()} asks: {shown} ", session.now())
            session.notify()
            return
        self._answered.add((index, kind))

    def _key_was_refused(self, index: int, hop: Hop) -> bool:
        log = failures.read_log(self._session.link.scratch, index)
        return bool(hop.ssh and hop.ssh.key_is_named) and "partial success" not in log

    async def _accept_key(self, index: int, hop: Hop, question: str) -> None:
        session, policy = self._session, self._session.terms.policy
        assert hop.ssh
        fingerprint, outcome = host_keys.check_new_key(hop, hop.ssh, question), "new"
        if hop.ssh.ignores_known_keys:
            known = await host_keys.known_fingerprints(hop, hop.ssh, policy.runtime.known_hosts_file)
            outcome = "known" if fingerprint in known else "changed" if known else "new"
        if outcome == "changed":
            if not policy.defaults.allow_changed_host_key:
                raise NtmError(
                    "policy_denied",
                    f"The key of {hop} has changed to {fingerprint}, and defaults.allow_changed_host_key is false. "
                    "Ask the operator to check the device and update known_hosts.",
                )
            session.warnings.append("host_key_changed")
        session.send("yes\n", "ntm", "host_key", {"to": hop.name, "fingerprint": fingerprint, "key": outcome})
        if outcome != "known":
            self._new_keys.append(index)

    async def _send_password(self, hop: Hop, line_end: str) -> None:
        entry = hop.password_entry
        assert entry is not None
        if entry not in self._on_trial:
            began, self._is_queued = self._session.now(), True
            try:
                allowed = await self._trials[entry].begin()
            finally:
                self._is_queued = False
                self._deadline += self._session.now() - began  # waiting for others is not this host's delay
            if not allowed:
                raise NtmError(
                    "auth_failed",
                    f"Not tried: the first {MAX_REFUSALS} logins refused this password, and more could lock the "
                    f"account. Check {hop.argument('password_entry')}.",
                )
            self._on_trial.add(entry)
        self._send_secret(hop, entry, line_end)

    def _send_secret(self, hop: Hop, entry: str, line_end: str) -> None:
        value = self._secrets[entry].reveal()
        self._session.send(value + line_end, "ntm", "secret", {"entry": entry or None, "to": hop.name}, secrets=[value])

    def _end_passed_trials(self) -> None:
        hops, scratch = self._session.route.hops, self._session.link.scratch
        for index, hop in enumerate(hops[:-1]):
            entry = hop.password_entry
            needed_later = any(entry == later.password_entry for later in hops[index + 1 :])
            if entry in self._on_trial and not needed_later and failures.has_passed(failures.read_log(scratch, index)):
                self._end_trial(entry, True)

    def _blame(self, hop: Hop) -> None:
        if hop.password_entry in self._on_trial:
            self._end_trial(hop.password_entry, False)

    def _end_trial(self, entry: str, accepted: bool | None) -> None:
        self._on_trial.remove(entry)
        self._trials[entry].end(accepted)

    def _on_over(self) -> None:
        session = self._session
        if self._answering:
            self._answering.cancel()
        while self._new_keys:
            try:
                accepted = new_keys_file(session.link.scratch, self._new_keys.pop())
                host_keys.keep_new_keys(accepted, session.terms.policy.runtime.known_hosts_file)
            except OSError as error:
                logging.warning("cannot save the host key of %s: %s", session.id, error)
                session.warnings.append("host_key_not_saved")
