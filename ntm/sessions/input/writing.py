"""Carries out one write: a key, or lines one at a time, each after the last one's reply."""

from ntm import keys
from ntm.dialects.commands import CommandClass
from ntm.dialogue.state import State
from ntm.errors import NtmError
from ntm.sessions.input import guard
from ntm.sessions.input.typist import Typist
from ntm.sessions.input.write_order import BREAK, Write
from ntm.sessions.outcome import Outcome
from ntm.sessions.session import Session
from ntm.sessions.timeouts import bounded_timeout
from ntm.sessions.waiting import Watch, settle, wait

_STOPS_TYPING = (keys.INTERRUPT, "\x1e")


async def write(session: Session, order: Write) -> Outcome:
    writer = _Writer(session, order)
    try:
        guard.check_usable(session)
        if order.key is not None:
            await writer.press(order.key)
        else:
            async with session.turn:
                await writer.paste()
    except NtmError as error:
        return writer.failed(error)
    writer.outcome.was_sent, writer.outcome.error = True, session.failure
    return writer.outcome


class _Writer:
    def __init__(self, session: Session, order: Write) -> None:
        self._session, self._order = session, order
        self._timeout = bounded_timeout(order.timeout, session.terms.policy)
        self._typist = Typist(session, order, self._timeout)
        self.outcome = Outcome(session, warnings=self._typist.warnings)

    def failed(self, error: NtmError) -> Outcome:
        session, outcome, typist = self._session, self.outcome, self._typist
        # Text that was refused for any other reason may have been meant for a password prompt.
        judged = typist.judged if error.code in ("read_only", "sensitive_command") else None
        details = {"data": session.terminal.masker.record(judged)} if judged else {}
        session.record_if_possible("write", error.code, "model", **details)
        outcome.error, outcome.state = error, session.state()
        if typist.sent_lines:
            outcome.was_sent, outcome.unsent = True, len(self._order.lines) - typist.sent_lines
        elif error.code not in ("session_busy", "session_closed"):
            outcome.session, outcome.session_id = None, session.id
        return outcome

    async def press(self, key: str) -> None:
        session = self._session
        if session.question and key != keys.ENTER:
            raise NtmError("session_busy", "The login waits for an answer. Give it, or end it with close_session.")
        details: dict[str, object] = {"key": keys.key_name(key) or key}
        if key == BREAK:
            session.link.check_break()
            guard.check_class(session, CommandClass.CHANGE, approved=True, state=State.PROMPT, what="BREAK")
        elif key in keys.RUNS_LINE:
            details |= await self._typist.judge_pending_line()
        session.interruptions += 1
        if key in _STOPS_TYPING:
            session.link.pty.discard_unsent()
        start = session.scrollback.next
        session.send("" if key == BREAK else key, "model", "key", details, acts_as="\0" if key == BREAK else None)
        if key == BREAK:
            await session.link.send_break()
        self.outcome.note(await self._wait(start, last=True))

    async def paste(self) -> None:
        session, order, outcome, typist = self._session, self._order, self.outcome, self._typist
        state = await self._check_before_typing()
        typist.begin()
        for number, line in enumerate(order.lines, 1):
            is_last, start = number == len(order.lines), session.scrollback.next
            guard.check_usable(session)
            after_help = await typist.type_line(line, state, enter=order.enter or not is_last)
            exchange = session.terminal.exchange
            exchange.number = number
            outcome.note(state := after_help or await self._wait(start, last=is_last))
            # Help in place of a line, or in the middle of one, means that it did not run as written.
            is_altered = exchange.cut_by_help or (after_help and not is_last and not self._is_comment(line))
            if is_altered:
                outcome.warnings.append("help_in_line")
            if not is_last and session.operator_has_keyboard:
                guard.check_usable(session)
            if (
                is_altered
                or (outcome.rejected and order.stop_on_error)
                or typist.was_interrupted
                or not self._may_go_on(state)
            ):
                break
        outcome.unsent = len(order.lines) - typist.sent_lines
        if len(order.lines) > 1:
            outcome.output = None  # the last line's alone, so no diff of the paste

    async def _check_before_typing(self) -> State:
        session, order = self._session, self._order
        limit = session.terms.policy.runtime.max_write_bytes
        if sum(len(line.encode(errors="replace")) + 1 for line in order.lines) - 1 > limit:
            raise NtmError("limit_exceeded", f"data is over max_write_bytes ({limit}). Send it in parts.")
        state = await settle(session)
        guard.check_usable(session)
        if session.link.pty.unsent_bytes > limit // 2:
            raise NtmError("session_busy", "The device has not taken the earlier input yet. Wait with terminal_read.")
        if state is not State.INPUT:
            session.text_left_on_line = False
        if (order.enter or len(order.lines) > 1) and not order.force:
            guard.check_not_blind(session, state, order.called_at)
        if len(order.lines) > 1:
            guard.check_paste(session, state, order.lines, approved=order.approved)
        return state

    def _is_comment(self, line: str) -> bool:
        return self._session.terms.rules.commands.is_comment(line)

    def _may_go_on(self, state: State) -> bool:
        prompts = self._session.terminal.judge.prompts
        return (
            prompts.is_trusted(prompts.latest) if state is State.PROMPT else guard.takes_free_text(self._session, state)
        )

    async def _wait(self, start: int, *, last: bool) -> State:
        session, pattern = self._session, self._order.wait_for
        watch = Watch(session, pattern, start) if pattern and last else None
        return await wait(session, self._timeout, watch=watch, pager=self._order.pager)
