"""The whole conversation with one device.

It changes only through `received`, `sent`, `resized`, `tick` and `ended`. All that only looks is in `Outlook`.
"""

import re
from math import inf
from typing import NamedTuple

from ntm import keys
from ntm.dialects.rulebook import Rulebook
from ntm.dialects.schema import Pager
from ntm.dialogue import endings, markers
from ntm.dialogue.answers import Lesson, LineQuestions
from ntm.dialogue.echo import Echo
from ntm.dialogue.events import (
    Drawn,
    Event,
    Input,
    PageTurn,
    Queried,
    Rested,
    Stroke,
    Typed,
    TypedAhead,
    Withdrawn,
)
from ntm.dialogue.exchange import Exchange, Stage
from ntm.dialogue.input_line import InputLine
from ntm.dialogue.judging import JUDGES
from ntm.dialogue.knowledge import Knowledge
from ntm.dialogue.messages import Passage, Sieve
from ntm.dialogue.outlook import Outlook
from ntm.dialogue.pages import Pages
from ntm.dialogue.phases import MOVES, Move, Phase
from ntm.dialogue.silence import Silence
from ntm.dialogue.state import ASKING, AT_REST, NOT_YET, RUNNING, State, Status
from ntm.dialogue.toll import TollMeter
from ntm.screen.renderer import Renderer

_JUMP = re.compile(r"(\x1b\[\d{0,4};?\d{0,4}[Hf])")
_MAX_JUMPS = 500


class Size(NamedTuple):
    columns: int = 200
    rows: int = 100


class Dialogue(Outlook):
    def __init__(
        self, rules: Rulebook, size: Size, line_questions: LineQuestions, now: float, *, has_logged_in: bool = False
    ) -> None:
        """With `has_logged_in`, the device is sure to speak, and may take long to."""
        self._rules, self._line_questions = rules, line_questions
        self._known = Knowledge(rules, has_logged_in=has_logged_in)
        self._prompts = self._known.prompts
        self._screen = Renderer(size.columns, size.rows, rules.is_log)
        self._sieve, self._silence = Sieve(rules, self._prompts), Silence(now)
        self._pages = Pages(rules, self._screen, size.columns)
        self._exchange = Exchange(0, RUNNING, Echo([], self._prompts), self._known.habits, self._known.permits(""))
        self._exchange.skip_echo()
        self._lesson: Lesson | None = None
        self._toll = TollMeter()
        self._line_when_sent = ""
        self._events: list[Event] = []
        self.phase, self.status, self.verdict = Phase.REPLY, RUNNING, NOT_YET
        self.deadline = inf  # when `tick` is due, unless something comes or goes first
        self.replied_at = now  # when the device last printed something, other than after its prompt
        self._judge(now)

    def received(self, text: str, now: float, *, goes_on: bool = False) -> list[Event]:
        """If it `goes_on`, more has come already, so the middle of a reply need not be judged."""
        screen = self._screen
        self._silence.note_bytes(len(text), now, continues_line=bool(screen.line) and not text.startswith("\r\n"))
        if self.phase is not Phase.READY:
            self.replied_at = now
        text = screen.whole_sequences(text)
        if has_sequences := "\x1b" in text:
            self._exchange.note_raw(text)
        # A secret on a full screen then costs the repaint of one row, and the others keep their places.
        for index, piece in enumerate(_JUMP.split(text, _MAX_JUMPS) if has_sequences else [text]):
            if not piece:
                continue
            if lines := screen.feed(piece):
                self._toll.note_output(now)
            self._take(self._pages.push(self._sieve.sift(lines), at_prompt=self._prompts.is_known(screen.line)), now)
            line = self._cursor_line(RUNNING)
            self._events.append(Drawn(line, piece, lines, screen.edited, is_jump=index % 2 == 1))
        if answer := screen.take_answers():
            self._events.append(Queried(answer))
        is_in_reply = self.phase is Phase.REPLY and not self._exchange.trail.messages  # logs may hide a prompt
        return self._keep_running(now) if goes_on and is_in_reply else self._judge(now)

    def sent(self, what: Input, now: float) -> list[Event]:
        was_at_bare_prompt = self._is_at_bare_prompt
        if isinstance(what, Stroke):
            self._type(what, now)
        elif isinstance(what, PageTurn) and (waiting := markers.waiting_pager(self._scene())):
            self._turn_page(waiting.pager, now)
        elif isinstance(what, Withdrawn):
            self._withdraw(what.length)
        self._silence.note_input(now)
        self._line_when_sent = self._screen.line
        if was_at_bare_prompt and self.phase is Phase.ECHO:  # no rule can fire before the device has said something
            return self._keep_running(now)
        return self._judge(now)

    def resized(self, size: Size) -> None:
        self._screen.resize(size.columns, size.rows)
        self._pages.resize(size.columns)

    def tick(self, now: float) -> list[Event]:
        if now >= self.deadline:
            self._accept(now)
        events, self._events = self._events, []
        return events

    def ended(self, now: float) -> list[Event]:
        """The connection is over, so lines that were held back are output after all."""
        self._take(self._pages.release(), now)
        self._redraw()
        self.deadline = inf
        return self.tick(now)

    def _move(self, move: Move) -> None:
        self.phase = MOVES[self.phase][move]

    def _turn_page(self, pager: Pager, now: float) -> None:
        self._take(self._pages.turn(pager, self._exchange.reply.end), now)
        self._exchange.turn_page()
        if (key := self._pages.last_key) and not (key.quits or key.asks_for_all):
            self._toll.note_turn(now - self.verdict.silence_s)

    def _type(self, stroke: Stroke, now: float) -> None:
        # Input may come before a certain state has stood for its short while.
        status = self.status if self.verdict.status.guessed else self.verdict.status
        if status.state is State.PAGER:
            if waiting := markers.waiting_pager(self._scene()):
                self._pages.leave(waiting.pager, stroke.text)
            self._exchange.turn_page(may_leave=stroke.text not in (" ", keys.ENTER))
            if len(stroke.text) == 1 or stroke.text.startswith("\x1b"):
                return
            stroke, status = stroke._replace(text=stroke.text[1:]), RUNNING  # whatever comes next gets the rest
        if self._is_typed_ahead(stroke.text, status):
            self._events.append(TypedAhead(self._exchange.type_ahead(stroke.text).text))
        else:
            self._type_on_line(stroke, status, now)

    def _is_typed_ahead(self, text: str, status: Status) -> bool:
        if self.phase not in (Phase.ECHO, Phase.REPLY) or text.endswith(keys.ENTER):
            return False
        if status.state is State.QUIET:
            return bool(self._prompts) or text in keys.STOPS  # with no prompt known, the line may be one
        return status.state is State.RUNNING or (status.guessed and text in keys.STOPS)

    def _type_on_line(self, stroke: Stroke, status: Status, now: float) -> None:
        body = stroke.text[:-1] if stroke.text[-1:] in keys.RUNS_LINE else stroke.text
        takes_one_key = status.state is State.QUESTION and self._rules.is_one_key(status.line)
        is_entered, is_new = body != stroke.text or bool(takes_one_key), not self._is_begun(status)
        line = self._typed_at(status)
        if is_new:
            line = self._begin_line(status, line)
        elif not status.is_certain(State.INPUT):
            self._continue_unsure_line(stroke.text, body, now)
        exchange, line = self._exchange, line.with_typed(body, stroke.display)
        exchange.type(line, is_entered=is_entered)
        self._move(Move.ENTER if is_entered else Move.KEY)
        if is_entered and exchange.began_at.state is State.PROMPT:
            self._known.note_command(line.text)
        is_secret = exchange.began_at.state is State.SECRET
        self._events.append(Typed(exchange.label, line.text, line.display, is_new, is_entered, is_secret))

    def _continue_unsure_line(self, text: str, body: str, now: float) -> None:
        """The device may be at work on an earlier key, and take this input for something else."""
        exchange = self._exchange
        if text == keys.ENTER and exchange.has_stood_still_at_question(self.status):
            self._lesson = Lesson(exchange.label, now, self._line_questions)
        elif text in keys.STOPS or (body != text and body and exchange.began_at.state is State.QUESTION):
            exchange.type_ahead(body)
        elif body and exchange.line.is_empty and self.status.state is State.INPUT:
            exchange.note_unseen_erasure()

    def _begin_line(self, status: Status, line: InputLine) -> InputLine:
        """Returns what is on the line already."""
        if self._is_at_bare_prompt:
            self._begin_exchange(status, [], is_blind=False)
            return line
        earlier, scene, prompts = self._exchange, self._scene(), self._prompts
        may_be_at_work = status.state is State.RUNNING or (status.guessed and status.state is not State.INPUT)
        is_at_prompt = self.phase is Phase.READY or (status.state is State.PROMPT and scene.is_prompt(status.line))
        is_blind = may_be_at_work and bool(prompts) and not (is_at_prompt or self.is_silent_line)
        if self.is_silent_line:
            self._known.leave_device()
        labels = [scene.line, *scene.standing]
        if status.state is State.INPUT and (length := prompts.length_in(scene.line)):
            status, labels = Status(State.PROMPT, line=scene.line[:length]), []  # somebody has left text on the line
            line = InputLine(line.text, line.display, is_edited=True, may_hold_more=True)
        elif status.state is State.RUNNING and self.phase is Phase.READY:
            status = Status(State.PROMPT, True, prompts.latest)
        elif status.guessed:
            self._known.adopt_guess(status, earlier, is_on_message=bool(scene.message))
        self._begin_exchange(status, labels, is_blind=is_blind)
        return line

    def _begin_exchange(self, status: Status, labels: list[str], *, is_blind: bool) -> None:
        """`labels` are further readings of what the line follows."""
        earlier = self._exchange
        echo = Echo([status.line, *labels], self._prompts, at_question=status.state in ASKING)
        self._exchange = Exchange(
            earlier.number + 1,
            status,
            echo,
            self._known.habits,
            self._permits(),
            is_blind=is_blind,
            owed_echoes=earlier.owed_echoes(),
            overwrites_before=self._screen.overwrites,
        )
        self._lesson = None

    def _withdraw(self, length: int) -> None:
        if self.phase is Phase.ECHO:
            self._move(Move.WITHDRAWN)
            length -= len(keys.ENTER)
        if self.phase is Phase.TYPING:
            self._exchange.type(self._exchange.line.cut_short(length), is_entered=False)

    def _take(self, passages: list[Passage], now: float) -> None:
        exchange = self._exchange
        for passage in passages:
            self._silence.note_lines(passage, now)
            if self._lesson:
                self._lesson.note(passage, now, self._is_prompt_or_question)
            self._events += exchange.take(passage)
            if self.phase is Phase.ECHO and exchange.stage is not Stage.ENTERED:
                self._move(Move.TAKEN)
                self._known.note_echo(exchange)
            elif self.phase is Phase.TYPING and exchange.began_at.state in ASKING and exchange.has_spoken:
                exchange.skip_echo()
                self._move(Move.TAKEN)
            elif self.phase is Phase.READY and not passage.messages and self._continues_prompt(passage.text):
                self._move(Move.RESUMED)

    def _is_prompt_or_question(self, line: str) -> bool:
        return self._prompts.is_known(line) or self._rules.asks(line)

    def _continues_prompt(self, lines: str) -> bool:
        line = lines[: lines.index("\n")]
        return 0 < self._prompts.length_in(line) < len(line)

    def _keep_running(self, now: float) -> list[Event]:
        self.status, self.verdict, self.deadline = RUNNING, NOT_YET, inf
        return self.tick(now)

    def _judge(self, now: float) -> list[Event]:
        scene = self._scene()
        self.status, self.verdict = RUNNING, JUDGES[self.phase](scene)
        self.deadline = self._silence.ends_at(
            self.verdict.silence_s, "" if scene.message else self._screen.line.strip()
        )
        return self.tick(now)

    def _accept(self, now: float) -> None:
        self.status, self.deadline = self.verdict.status, inf
        state, is_guess, _ = self.status
        if self.verdict.rule == endings.start_of_free_text.__name__ and not is_guess:
            self._known.note_free_text(self._scene().above)
        if state not in AT_REST:
            return
        self._toll.note_output(now)
        if not is_guess:
            self._known.note_rest(self.status, self._exchange)
            self._take(self._pages.release(), now)
            if self._lesson:
                self._lesson.note_ending()
        if state is State.PROMPT and not is_guess:
            self._exchange.finish(
                self.status.line, has_overwritten=self._screen.overwrites > self._exchange.overwrites_before
            )
            self._move(Move.PROMPTED)
        self._events.append(Rested(not is_guess))
        self._redraw()

    def _redraw(self) -> None:
        self._events.append(Drawn(self._cursor_line(self.status)))
