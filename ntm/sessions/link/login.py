"""Takes a session from its first byte to the device's first prompt, or to a question that ntm cannot answer."""

from collections import defaultdict

from ntm.credentials.secret import Secret
from ntm.dialogue.state import State, Status
from ntm.errors import NtmError
from ntm.sessions.link.askpass import Askpass
from ntm.sessions.link.in_band import InBandLogin
from ntm.sessions.link.lockout import LockoutGuard
from ntm.sessions.link.passwords import Passwords
from ntm.sessions.session import Life, Session
from ntm.sessions.waiting import wait


async def log_in(
    session: Session, secrets: dict[str, Secret], guards: defaultdict[str, LockoutGuard], timeout: float
) -> Status:
    passwords, has_opened = Passwords(session, secrets, guards), False
    session.start(Askpass(session, passwords))
    try:
        status = await _until_open(session, passwords, session.now() + timeout)
        has_opened = status.state not in (State.RUNNING, State.QUIET)
        return status
    finally:
        passwords.note_end(has_opened=has_opened)


async def _until_open(session: Session, passwords: Passwords, deadline: float) -> Status:
    in_band = InBandLogin(session, passwords)
    while True:
        # Waiting for other hosts to try the password is not this host's delay.
        status = await wait(session, max(0, deadline + passwords.queued_s - session.now()))
        if status.state is State.RUNNING and passwords.is_queued:
            await session.changed()
        elif status.state is State.RUNNING and session.now() < deadline + passwords.queued_s:
            continue
        elif status.state is State.RUNNING and session.life is Life.CONNECTING:
            raise NtmError(
                "connect_failed",
                f"No answer in time from {session.link.stalled_hop()}. Check the address and the protocol, or "
                "raise timeout.",
            )
        elif session.failure:
            if session.failure.code == "auth_failed":
                passwords.note_refused(session.link.stalled_hop())
            raise session.failure
        elif session.login_question or not await in_band.answer(status):
            return status
