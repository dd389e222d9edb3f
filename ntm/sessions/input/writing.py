"""Carries out one write: a key, or lines one at a time, each after the last one's reply."""

import contextlib

from ntm import keys
from ntm.dialects.commands import CommandClass
from ntm.dialogue.state import State, Status
from ntm.errors import NtmError
from ntm.sessions.input import guard, readiness, unsent
from ntm.sessions.input.place import Place, place_of
from ntm.sessions.input.progress import Progress
from ntm.sessions.input.turns import Ticket
from ntm.sessions.input.typist import Typist
from ntm.sessions.input.write_order import BREAK, Write
from ntm.sessions.outcome import Drawn, Outcome
from ntm.sessions.output.results import Expectation
from ntm.sessions.output.watch import Watch
from ntm.sessions.session import Session
from ntm.sessions.waiting import settle, wait


async def write(session: Session, order: Write, ticket: Ticket) -> Outcome:
    writer = _Writer(session, order, ticket)
    try:
        readiness.check_usable(session)
        return writer.finished(await (writer.paste() if order.key is None else writer.press(order.key)))
    except NtmError as error:
        return writer.failed(error)
    finally:
        writer.record_progress()


class _Writer:
    def __init__(self, session: Session, order: Write, ticket: Ticket) -> None:
        self._session, self._order, self._ticket = session, order, ticket
        self._timeout = session.approval.bounded_timeout(order.timeout)
        self._typist = Typist(session, order, self._timeout)
        self._outcome = Outcome(warnings=self._typist.warnings, order_number=order.called_at)

    def finished(self, status: Status) -> Outcome:
        outcome = self._outcome
        outcome.was_sent, outcome.error = True, self._session.failure
        outcome.was_interrupted = self._order.key is None and self._typist.was_interrupted
        outcome.unsent = len(self._order.lines) - self._typist.sent_lines
        return self._with_counts(outcome.stands_at(self._session, status))

    def record_progress(self) -> None:
        outcome = self._outcome
        self._session.intent.note_progress(
            Progress.of(self._order, self._typist.sent_lines, outcome.rejected, outcome.unexpected)
        )
        if 0 < self._typist.sent_lines < len(self._order.lines):
            unsent.record_unsent(self._session, self._order, self._typist.sent_lines)

    def _with_counts(self, outcome: Outcome) -> Outcome:
        if self._order.origin:
            outcome.keys["sent"] = self._typist.sent_lines
            if outcome.unsent:
                outcome.keys["from_line"] = self._order.skipped_lines + self._typist.sent_lines + 1
        return outcome

    def failed(self, error: NtmError) -> Outcome:
        session, outcome, typist = self._session, self._outcome, self._typist
        # Text that was refused for any other reason may have been meant for a password prompt.
        details = typist.judged if error.code in ("read_only", "sensitive_command") else {}
        session.record.add_if_possible("write", error.code, "model", **details)
        outcome.error, outcome.session_id = error, session.id
        if typist.sent_lines:
            outcome.was_sent, outcome.unsent = True, len(self._order.lines) - typist.sent_lines
            return self._with_counts(outcome.stands_at(session, session.status))
        # Another write has the first claim on its own reply.
        if error.code == "session_closed" or (error.code == "session_busy" and not session.turns.is_taken):
            return outcome.stands_at(session, session.status)
        return outcome

    async def press(self, key: str) -> Status:
        session = self._session
        if session.login_question and key != keys.ENTER:
            raise NtmError("session_busy", "The login waits for an answer. Give it, or end it with close_session.")
        details: dict[str, object] = {"key": keys.key_name(key) or key}
        if key == BREAK:
            session.link.check_break()
            guard.check_class(session, CommandClass.CHANGE, "BREAK", approved=True)
        elif key in keys.RUNS_LINE or key == " ":
            details |= await self._check_key_that_answers(key)
        if key in keys.STOPS or key == BREAK:
            session.turns.stop()
            session.withdraw_unsent("model")
        else:
            session.turns.interrupt()
        is_own_line = session.status.state is State.PROMPT or session.intent.is_composing(session.inputs)
        start = session.scrollback.next
        if key == BREAK:
            await session.send_break()
        else:
            session.send(key, "model", "key", details)
        if key in keys.RUNS_LINE:
            self._expect(1)
        if is_own_line and key not in keys.STOPS:
            session.intent.note_composing(session.inputs, approved=False)
        status = await self._wait(start, is_last=True)
        self._outcome.take_result(session, status)
        return status

    async def _check_key_that_answers(self, key: str) -> dict[str, object]:
        session, order = self._session, self._order
        status = await self._settle()  # so that the line shows what earlier keys did to it
        readiness.check_prompt_has_not_moved(session)
        if key in " \r\n" and not order.force:
            readiness.check_question_was_shown(session, status, order.called_at)
        return self._typist.judge_pending_line(status) if key in keys.RUNS_LINE else {}

    async def paste(self) -> Status:
        session, order = self._session, self._order
        turn = contextlib.nullcontext() if order.is_one_key else session.turns.take(self._ticket, self._timeout)
        async with turn:
            status = await self._check_before_typing()
            if order.is_one_key:
                session.turns.interrupt()
            self._typist.begin()
            self._outcome.first_line = session.scrollback.next if order.origin else 0
            for place, line in enumerate(order.lines, 1):
                status, may_go_on = await self._type_line(place, line, status)
                if not may_go_on:
                    break
        return status

    async def _type_line(self, place: int, line: str, status: Status) -> tuple[Status, bool]:
        """Returns the status after it, and whether the next line may follow."""
        session, order, outcome, typist = self._session, self._order, self._outcome, self._typist
        is_last, start, warned = place == len(order.lines), session.scrollback.next, len(outcome.warnings)
        readiness.check_usable(session)
        after_help = await typist.type_line(line, status, enter=order.enter or not is_last)
        self._expect(place)
        status = after_help or await self._wait(start, is_last=is_last)
        outcome.take_result(session, status, is_last=is_last)
        if order.origin:
            self._note_output(place, start, status)
        if typist.has_kept_enter and status.state is State.INPUT:
            outcome.warnings.append("enter_not_sent")
        if is_last:
            return status, False
        if after_help and not session.rules.commands.is_comment(line):
            outcome.warnings.append("help_in_line")  # help came in place of the line
        if session.turns.operator_has_keyboard:
            readiness.check_usable(session)
        ran_as_written = not {"help_in_line", "enter_not_sent"}.intersection(outcome.warnings[warned:])
        was_refused = outcome.rejected or outcome.unexpected or "earlier_line_rejected" in outcome.warnings
        is_stopped = typist.was_interrupted or (was_refused and order.stop_on_error)
        return status, ran_as_written and not is_stopped and self._takes_next_line(status)

    async def _check_before_typing(self) -> Status:
        session, order = self._session, self._order
        limit = session.policy.runtime.max_write_bytes
        if not order.origin and sum(len(line.encode(errors="replace")) + 1 for line in order.lines) - 1 > limit:
            raise NtmError("limit_exceeded", f"data is over max_write_bytes ({limit}). Send it in parts, or as a file.")
        status = await self._settle()
        readiness.check_prompt_has_not_moved(session)
        if session.link.unsent_bytes > limit // 2:
            raise NtmError("session_busy", "The device has not taken the earlier input yet. Wait with terminal_read.")
        self._check_ready(status)
        if len(order.lines) > 1:
            await guard.check_paste(session, status, order)
        if len(order.lines) >= guard.LINES_AT_A_TIME:  # time has passed
            self._check_ready(status := await self._settle())
        return status

    def _check_ready(self, status: Status) -> None:
        session, order = self._session, self._order
        if order.needs_prompt and status.state is not State.PROMPT:
            hint = 'Write to it alone; key="y" or force=true answers a whole group\'s question.'
            raise NtmError("session_busy", f"Skipped: not at a prompt. {hint}")
        if order.needs_certain_prompt and not status.is_certain(State.PROMPT):
            raise NtmError("session_busy", "Nothing was sent. until needs a prompt that is no guess.")
        if not order.force and order.runs_a_line:
            readiness.check_ready_for_line(session, status, order.lines[0], order.called_at)
        elif not order.force:
            readiness.check_question_was_shown(session, status, order.called_at)

    async def _settle(self) -> Status:
        session = self._session
        inputs, status = session.inputs, await settle(session)
        readiness.check_usable(session)
        session.turns.check_ticket(self._ticket)
        if session.inputs != inputs:  # a login that went on, or another call's key
            raise NtmError("session_busy", "Nothing was sent. Other input went out first. Read the reply, then decide.")
        return status

    def _takes_next_line(self, status: Status) -> bool:
        if status.is_certain(State.INPUT):
            return place_of(self._session, status) is Place.FREE_TEXT
        return status.is_certain(State.PROMPT)

    def _expect(self, place: int) -> None:
        session, order = self._session, self._order
        expectation = Expectation(place, order.fails_safe, order.allow_output, order.skipped_lines)
        session.results.expect(session.dialogue.line_number, expectation)

    def _note_output(self, place: int, echo_line: int, status: Status) -> None:
        """`echo_line` is where the prompt stood. Anything below it but the echo is output, or a message."""
        scrollback = self._session.scrollback
        lines = range(echo_line + 1, scrollback.next)
        has_output = lines and any(text.strip() for _, text in scrollback.pieces(lines.start, lines.stop))
        if has_output or not self._takes_next_line(status):
            self._outcome.drawn.append(Drawn(self._order.skipped_lines + place, echo_line, lines))

    async def _wait(self, start: int, *, is_last: bool) -> Status:
        session, pattern = self._session, self._order.wait_for
        watch = Watch(session, pattern, start) if pattern and is_last else None
        return await wait(session, self._timeout, watch=watch, pager=self._order.pager)
