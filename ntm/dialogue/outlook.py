"""All that can be asked of a dialogue. Nothing here changes it."""

from ntm import keys
from ntm.dialects.commands import Classifier
from ntm.dialects.permits import Permits
from ntm.dialects.rulebook import Rulebook
from ntm.dialects.schema import LineEnd
from ntm.dialogue import answers, endings, markers, views
from ntm.dialogue.answers import LineQuestions, Manner
from ntm.dialogue.events import CursorLine
from ntm.dialogue.exchange import Exchange, Stage
from ntm.dialogue.free_text import FreeText
from ntm.dialogue.input_line import InputLine
from ntm.dialogue.knowledge import Knowledge
from ntm.dialogue.messages import Sieve
from ntm.dialogue.pages import Pages
from ntm.dialogue.phases import Phase
from ntm.dialogue.prompts import Prompts
from ntm.dialogue.scene import Scene
from ntm.dialogue.silence import Silence
from ntm.dialogue.state import AT_REST, State, Status, Verdict
from ntm.dialogue.toll import Toll, TollMeter
from ntm.screen.renderer import Renderer


class Outlook:
    """`Dialogue` owns and assigns all of this state."""

    phase: Phase
    status: Status
    verdict: Verdict
    _rules: Rulebook
    _line_questions: LineQuestions
    _known: Knowledge
    _prompts: Prompts
    _screen: Renderer
    _sieve: Sieve
    _pages: Pages
    _silence: Silence
    _toll: TollMeter
    _exchange: Exchange
    _line_when_sent: str

    @property
    def knows_a_prompt(self) -> bool:
        return bool(self._prompts)

    @property
    def has_proven_prompt(self) -> bool:
        """The latest has echoed a command, or is a mode of one that has."""
        return self._prompts.latest_is_proven

    @property
    def prompt(self) -> str:
        """The latest."""
        return self._prompts.latest

    @property
    def visited(self) -> str:
        """The name of the device that a typed login has led to, if any."""
        return self._known.whereabouts.visited

    @property
    def has_echoed(self) -> bool:
        return self._known.habits.has_echoed

    @property
    def never_echoes(self) -> bool:
        return self._known.habits.never_echoes

    @property
    def free_text(self) -> FreeText | None:
        return self._known.free_text

    @property
    def line_number(self) -> int:
        """Counts the lines that have been begun."""
        return self._exchange.number

    @property
    def awaits_echo(self) -> bool:
        """What the device prints now may still repeat the input."""
        exchange = self._exchange
        seems_unechoed = exchange.reply and not exchange.echo.has_begun
        return self.phase is Phase.ECHO and exchange.needs_echo and not seems_unechoed

    @property
    def would_echo(self) -> bool:
        """A live device would show at once whatever is typed now."""
        return self.status.is_certain(State.PROMPT) and not self.never_echoes

    @property
    def has_shown_input(self) -> bool:
        """The device has echoed all of the latest line, so that was no password."""
        return self._exchange.echo.has_begun and self._exchange.echo.is_complete

    @property
    def typed(self) -> InputLine:
        """What the next input would be added to."""
        return self._typed_at(self.status)

    @property
    def clear_line_key(self) -> str:
        line, exchange = self._screen.line, self._exchange
        # A message may have cut any one of these, and a part of a prompt matches no rule.
        readings = (line[: self._prompts.length_in(line)], exchange.echo.prompt, exchange.label, self.prompt)
        found = (self._known.permits_at(prompt).clear_line_key(prompt.strip()) for prompt in readings if prompt)
        return next(filter(None, found), keys.CLEAR_LINE)

    @property
    def commands(self) -> Classifier:
        """It knows the reads of those families alone that can be at this prompt."""
        return self._permits().commands

    @property
    def line_end(self) -> LineEnd | None:
        """What the family at this prompt or greeting wants for Enter over Telnet, if it has a wish."""
        return self._permits().line_end

    @property
    def is_silent_line(self) -> bool:
        """As a console is until it gets an Enter."""
        is_unknown_device = not self._prompts or self.verdict.rule == endings.silent_line.__name__
        return self.status.state is State.QUIET and not self._screen.line.strip() and is_unknown_device

    @property
    def page_key(self) -> str:
        waiting = markers.waiting_pager(self._scene())
        return self._pages.key_for(waiting.pager, self._exchange.reply.end) if waiting else ""

    @property
    def paging(self) -> Toll:
        """Of all the pages that ntm has turned."""
        return self._toll.total

    def prompt_length(self, line: str) -> int:
        return self._prompts.length_in(line)

    def is_known_prompt(self, line: str) -> bool:
        return self._prompts.is_known(line)

    def manner_of(self, question: str) -> Manner:
        return answers.manner_of(question, self._rules, self._permits(), self._line_questions)

    def pending_line(self) -> views.PendingLine:
        if self._is_at_bare_prompt:
            return views.NOTHING_PENDING
        return views.pending_line(self._scene(), self.typed, is_begun=self._is_begun(self.status))

    def entered_line(self) -> views.EnteredLine | None:
        """The latest line, if it has been entered."""
        if self._exchange.stage is Stage.OPEN:
            return None
        return views.entered_line(self._exchange, self._rules, is_finished=self.phase is Phase.READY)

    def _permits(self) -> Permits:
        if self.status.guessed and self.status.state is State.PROMPT:
            return self._known.permits_at(self.status.line)
        return self._known.permits(self._exchange.reply.end + self._screen.line)

    @property
    def _is_at_bare_prompt(self) -> bool:
        """The usual place for a command, where there is nothing to work out."""
        is_ready = self.phase is Phase.READY and self.status.is_certain(State.PROMPT)
        return is_ready and self._screen.line == self.status.line

    def _is_begun(self, status: Status) -> bool:
        return self.phase is Phase.TYPING and status.state not in AT_REST

    def _typed_at(self, status: Status) -> InputLine:
        exchange = self._exchange
        if self._is_begun(status):
            return exchange.line.without_help_key() if exchange.has_ended_line else exchange.line
        ahead = exchange.typed_ahead
        return InputLine() if not ahead or ahead.is_empty or status.state in AT_REST else ahead

    def _scene(self) -> Scene:
        line = self._screen.line
        message = self._sieve.message_in(line) if line else None
        has_changed = line != self._line_when_sent and not message and (line or not self._exchange.has_ended_line)
        is_heard = self._silence.has_own_line or bool(has_changed)
        return Scene(self.phase, self._exchange, self._known, self._screen, self._pages, message, is_heard=is_heard)

    def _cursor_line(self, status: Status) -> CursorLine:
        return views.cursor_line(
            self.phase, status, self._exchange, self._prompts, self._screen, self._pages, self._sieve
        )
