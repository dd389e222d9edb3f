"""Takes a session from its first byte to the device's first prompt, or to a question that ntm cannot answer."""

import asyncio
from collections import defaultdict
from collections.abc import Callable

from ntm.credentials.secret import Secret
from ntm.dialogue.state import ASKING, AT_REST, State, Status
from ntm.errors import NtmError
from ntm.sessions.link.askpass import Askpass
from ntm.sessions.link.in_band import InBandLogin
from ntm.sessions.link.lockout import LockoutGuard
from ntm.sessions.link.passwords import Passwords
from ntm.sessions.session import Life, Session
from ntm.sessions.waiting import wait

_MORE_S = 1.0  # for a banner to go on, where a login in band is still to be expected
_going_on: set[asyncio.Task[None]] = set()  # the loop itself keeps no task alive


async def log_in(
    session: Session,
    secrets: dict[str, Secret],
    guards: defaultdict[str, LockoutGuard],
    timeout: float,
    ends_at: float,
    on_hop_passed: Callable[[int], None],
) -> Status:
    """Waiting for other hosts to try the password counts towards `ends_at`, and not towards `timeout`."""
    deadline = min(ends_at, session.now() + timeout)
    passwords = Passwords(session, secrets, guards, ends_at)
    in_band = InBandLogin(session, passwords)
    session.start(Askpass(session, passwords, on_hop_passed))
    status = await _attempt(session, passwords, in_band, deadline)
    if status.guessed and in_band.has_answers_left:
        _going_on.add(task := asyncio.create_task(_go_on(session, passwords, in_band, deadline)))
        task.add_done_callback(_going_on.discard)
    return status


async def log_in_again(
    session: Session, secrets: dict[str, Secret], guards: defaultdict[str, LockoutGuard], timeout: float
) -> Status:
    """On a line that has stayed up."""
    deadline = session.now() + timeout
    passwords = Passwords(session, secrets, guards, deadline)
    return await _attempt(session, passwords, InBandLogin(session, passwords), deadline)


async def _attempt(session: Session, passwords: Passwords, in_band: InBandLogin, deadline: float) -> Status:
    has_opened = False
    try:
        status = await _until_open(session, passwords, in_band, deadline)
        has_opened = status.state not in (State.RUNNING, State.QUIET)
        return status
    finally:
        passwords.note_end(has_opened=has_opened)


async def _go_on(session: Session, passwords: Passwords, in_band: InBandLogin, deadline: float) -> None:
    """The opening has ended on a guess. If that was only a pause, the login goes on, unless somebody has typed."""
    inputs = session.inputs
    while session.is_live and session.inputs == inputs and not _is_certain(session.status):
        if (time_left := deadline - session.now()) <= 0:
            return
        await session.changed(time_left)
    if session.status.is_certain(*ASKING) and session.inputs == inputs and not session.turns.operator_has_keyboard:
        try:
            async with session.turns.take(session.turns.ticket(), 0):
                await _attempt(session, passwords, in_band, deadline)
        except NtmError as error:
            if error.code != "session_busy":
                session.close(error.code, failure=error)
        session.notify()


def _is_certain(status: Status) -> bool:
    return not status.guessed and status.state is not State.RUNNING


async def _until_open(session: Session, passwords: Passwords, in_band: InBandLogin, deadline: float) -> Status:
    while True:
        status = await wait(session, max(0, passwords.extended(deadline) - session.now()))
        if status.guessed and status.state in AT_REST and in_band.is_expected:
            status = await wait(session, min(_MORE_S, max(0, deadline - session.now())), ends_at=_is_certain)
        if status.state is State.RUNNING and passwords.is_queued:
            await session.changed()
        elif status.state is State.RUNNING and session.now() < passwords.extended(deadline):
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
        elif session.login_question:
            return status
        else:
            goes_on = await in_band.answer(status) or await _has_late_verdict(session, passwords, status, deadline)
            if not goes_on:
                return status


async def _has_late_verdict(session: Session, passwords: Passwords, status: Status, deadline: float) -> bool:
    """A slow TACACS+ server refuses after a long silence. On a console, silence is the usual way in."""
    is_console = session.route.protocol in ("console", "serial")
    if status.state is not State.QUIET or is_console or not passwords.is_verdict_awaited:
        return False
    time_left = max(0, passwords.extended(deadline) - session.now())
    later = await wait(session, time_left, ends_at=lambda status: status.state is not State.QUIET)
    return later.state not in (State.QUIET, State.RUNNING)
