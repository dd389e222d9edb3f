"""One line of input and what the device has said since: the echo first, then the reply."""

from collections import deque
from collections.abc import Sequence
from enum import Enum, auto

from ntm import keys
from ntm.dialects.commands import CommandClass
from ntm.dialects.permits import Permits
from ntm.dialogue.echo import Echo, squeezed
from ntm.dialogue.events import Echoed, EchoEnded, Event, Printed
from ntm.dialogue.habits import Habits
from ntm.dialogue.input_line import InputLine
from ntm.dialogue.messages import Passage
from ntm.dialogue.reply import Reply
from ntm.dialogue.state import ASKING, State, Status
from ntm.dialogue.trail import Trail

_ECHO_WITHIN = 4096  # characters at each end of a piece of output in which an echo is looked for
_MAX_OWED_ECHOES = 8
_ERASE = "\x1b[K"


class Stage(Enum):
    """How far the device has got with the line."""

    OPEN = auto()  # it has had no Enter, so the device may draw it any number of times
    ENTERED = auto()
    ECHOED = auto()
    COPIED = auto()


class Help(Enum):
    NONE = auto()
    GIVEN = auto()  # for a ? at the end of the line
    IN_MID_LINE = auto()  # so the line did not run as it was written


class Exchange:
    def __init__(
        self,
        number: int,
        began_at: Status,
        echo: Echo,
        habits: Habits,
        permits: Permits,
        *,
        is_blind: bool = False,
        owed_echoes: Sequence[Echo] = (),
        overwrites_before: int = 0,
    ) -> None:
        self.number, self.began_at, self.echo, self._habits = number, began_at, echo, habits
        self._permits = permits  # of the device at which it was typed
        self.is_blind = is_blind  # it was typed where the device may still have been at work
        self._owed_echoes = deque(owed_echoes, _MAX_OWED_ECHOES)  # of earlier lines, which come first
        self._follows_unechoed_line = bool(owed_echoes)
        self.overwrites_before = overwrites_before  # the screen's count
        self.stage, self.help = Stage.OPEN, Help.NONE
        self.line = InputLine()
        self.typed_ahead: InputLine | None = None  # keys that were sent while the reply was under way
        self.reply, self.trail = Reply(), Trail()
        self.earlier_output = Reply()  # came before the echo, and so belongs to an earlier line
        self.has_ended_line = False  # the device has, since the latest input
        self.has_spoken = False  # it has finished a line that is no echo, message or repaint
        self.has_skipped_line = False  # it has finished a blank one
        self.seems_unechoed = False  # the line of the input ended with nothing on it, and no message explains that
        self.was_stopped = False  # somebody has sent Ctrl-C during the reply, or has left its pager
        self.cut_prompt = ""  # the one that ended the reply, if a message may have left its start in the reply
        self.has_erased_below_echo = False  # before any reply
        self._echo_line = ""
        self._has_flashed_prompt = False

    @property
    def label(self) -> str:
        """The prompt or question that the line follows."""
        return self.began_at.line

    @property
    def is_answer(self) -> bool:
        return self.began_at.is_certain(*ASKING)

    @property
    def is_read(self) -> bool:
        return self._permits.commands.classify(self.line.text) is CommandClass.READ

    def is_line_question(self, line: str) -> bool:
        return bool(self._permits.is_line_question(line))

    @property
    def expects_silence(self) -> bool:
        """On network gear, a change that works prints nothing."""
        return not (self._permits.is_shell or self.is_answer or self.is_read)

    @property
    def needs_echo(self) -> bool:
        """Otherwise the end of the line is all that a device need show."""
        return self._is_command and not self._habits.never_echoes

    @property
    def _is_command(self) -> bool:
        return self.echo.has_text and not (self.is_answer or self.line.is_edited)

    @property
    def may_show_earlier_reply(self) -> bool:
        if self.is_blind:
            return not self.echo.is_labelled  # a terminal driver echoes at once, whatever is running
        return self._follows_unechoed_line and self.needs_echo and not self.echo.has_begun

    def type(self, line: InputLine, *, is_entered: bool) -> None:
        self.line, self.stage = line, Stage.ENTERED if is_entered else Stage.OPEN
        self.echo.expect(line.text, exactly=self.is_blind or self._follows_unechoed_line)
        self.reply, self.help = Reply(), Help.NONE
        self.has_ended_line = self.has_spoken = self.has_skipped_line = False
        if is_entered and self._is_command and self.echo.is_complete and self.trail.messages:
            self.line = InputLine(line.text, line.display, is_edited=True)  # only its line end is still to come

    def type_ahead(self, text: str) -> InputLine:
        self.was_stopped |= text in keys.STOPS
        self.typed_ahead = (self.typed_ahead or InputLine()).with_typed(text)
        return self.typed_ahead

    def note_unseen_erasure(self) -> None:
        """The key that emptied the line may yet draw a prompt, which is no reply to what is typed now."""
        self.is_blind = True
        self.echo.forget()

    def note_raw(self, text: str) -> None:
        """What is drawn and erased within one read shows in no line."""
        if self.label and not (self.reply or self.trail.messages):
            below_echo = text[:_ECHO_WITHIN] if self.has_ended_line else text[:_ECHO_WITHIN].partition("\n")[2]
            self._has_flashed_prompt |= f"{self.label}\r{_ERASE}" in below_echo
            self.has_erased_below_echo |= _ERASE in below_echo

    def skip_echo(self) -> None:
        self.stage = Stage.COPIED

    def turn_page(self, *, may_leave: bool = False) -> None:
        self.was_stopped |= may_leave
        self.trail, self.typed_ahead = Trail(), None

    def finish(self, prompt: str, *, has_overwritten: bool) -> None:
        if self.trail.messages:
            self.cut_prompt = prompt
        elif self._has_flashed_prompt and self.has_spoken:  # and did not just make way for a message
            self._habits.note_flash()
        if self.stage is Stage.ECHOED and self.echo.prompt and has_overwritten and not self.trail.messages:
            self._habits.note_copy(was_drawn=False)
        if self.stage is Stage.OPEN and not self.is_answer:
            self.line, self.reply = InputLine(), Reply()  # it was never run
        self.stage, self.typed_ahead = Stage.COPIED, None

    def owed_echoes(self) -> list[Echo]:
        is_due = self.stage is Stage.ENTERED and self._is_command
        return [*self._owed_echoes, self.echo.owed()] if is_due else []

    def has_stood_still_at_question(self, status: Status) -> bool:
        """A key has been typed at a question, and the device has done no more than echo it."""
        is_at_question = self.began_at.state is State.QUESTION and status.state is State.INPUT
        return is_at_question and not self.has_ended_line

    def text_after_input(self, line: str) -> list[str]:
        """Each reading of the line on which the input was typed: a device may go on there with no line end."""
        rest = line[self.echo.label_length(line) :]
        rest = rest.lstrip().removeprefix(self.line.text)
        return [rest] if rest.strip() else []

    def take(self, passage: Passage) -> list[Event]:
        events = self._take_message(passage) if passage.messages else self._take_lines(passage.text)
        self.has_ended_line = True
        return events

    def _take_lines(self, text: str) -> list[Event]:
        events: list[Event] = []
        start = 0
        while start < len(text) and self._awaits_input:
            if _ECHO_WITHIN < start < (last := text.rfind("\n", 0, -_ECHO_WITHIN) + 1):
                events += self._take_output(text[start:last])
                start = last
            end = text.index("\n", start)
            events += self._take_line(text[start:end])
            start, self.has_ended_line = end + 1, True
        return events + self._take_output(text[start:]) if start < len(text) else events

    @property
    def _awaits_input(self) -> bool:
        """Whether the next line may repeat the input."""
        return self.stage is not Stage.COPIED and not (self.stage is Stage.ECHOED and self.reply)

    def _take_line(self, line: str) -> list[Event]:
        if self.stage is Stage.ECHOED:
            if self.echo.is_labelled and line == self._echo_line:
                self._habits.note_copy(was_drawn=True)
                self.stage, self.trail = Stage.COPIED, Trail()
                return []
            return self._take_output(line + "\n")
        if self._is_owed_echo(line):
            return self._take_output(line + "\n")
        if echoed := self._echo_in(line):
            return [echoed, *self._end_echo(line)]
        is_bare = self.echo.is_bare(line)
        if self.stage is Stage.ENTERED and not self.needs_echo and not self._is_repaint(line):
            is_line_end = not squeezed(line) or (is_bare and not self.has_ended_line)
            if is_line_end or (not is_bare and self._is_edited_echo(line)):
                echoed = Echoed(line, self.echo.label_length(line), len(line), not self.echo.has_begun)
                return [echoed, *self._end_echo(line, is_over=True)]
            self.stage = Stage.COPIED
            return [EchoEnded(), *self._take_output(line + "\n")]
        if is_bare:
            if self.has_ended_line:
                self._note_speech(line + "\n")
                self.trail.note(Passage(line + "\n"))
            else:
                self.seems_unechoed = True
            return [Printed(line + "\n")]
        if self.stage is Stage.OPEN:
            self.echo.start_again()
        return self._take_output(line + "\n")

    def _is_owed_echo(self, line: str) -> bool:
        """However like this line an earlier one is, its echo is the first to come."""
        if not (self._owed_echoes and (sighting := self._owed_echoes[0].find(line))):
            return False
        self._owed_echoes[0].take(sighting)
        self.echo.forget()
        self._habits.note_echo()
        if self._owed_echoes[0].is_complete:
            self._owed_echoes.popleft()
        return True

    def _is_edited_echo(self, line: str) -> bool:
        """After keys, or at a question, whatever follows the label is taken for the echo."""
        return self.line.is_edited or (self.is_answer and bool(self.echo.label_length(line)))

    def _echo_in(self, line: str) -> Echoed | None:
        sighting = self.echo.find(line)
        asks_help = line.endswith("?") and "?" in self.line.text
        if not sighting:
            if not (asks_help and self.echo.is_bare(line[:-1])):
                return None
            echoed = Echoed(line, len(line) - 1, len(line), not self.echo.has_begun)
        else:
            if self.echo.has_begun and sighting.is_labelled and self.trail.messages:
                self._habits.note_repaint()
            is_first_part = not self.echo.has_begun or (self.is_blind and sighting.prompt)
            if is_first_part:
                self._set_earlier_output_aside()
            echoed = Echoed(line, sighting.start, len(line), sighting.is_labelled or not self.echo.has_begun)
            self.echo.take(sighting)
            self.trail, self.has_spoken, self.has_skipped_line = Trail(), False, False
        if asks_help and self.stage is Stage.OPEN:
            self.help = Help.GIVEN
            self.echo.start_again()
        elif asks_help and not self.echo.is_complete:
            self.help = Help.IN_MID_LINE
        return echoed

    def _set_earlier_output_aside(self) -> None:
        if self.reply:
            self.earlier_output, self.reply = self.reply, Reply()

    def _end_echo(self, line: str, *, is_over: bool = False) -> list[Event]:
        if self.stage is not Stage.ENTERED or not (is_over or self.echo.is_complete or self.line.is_edited):
            return []
        if self.echo.has_begun and not self.is_answer:
            self._habits.note_echo()
        if self.help is Help.IN_MID_LINE:
            self.reply = Reply()
        self.stage, self._echo_line, self.trail = Stage.ECHOED, line, Trail()
        self.has_spoken = self.has_skipped_line = False
        return [EchoEnded()]

    def _take_output(self, lines: str) -> list[Event]:
        self._note_speech(lines)
        self._keep(lines)
        self.trail.note(Passage(lines))
        return [Printed(lines)]

    def _note_speech(self, lines: str) -> None:
        if self.has_spoken:
            return
        first, _, rest = lines.partition("\n")
        is_repaint = self._is_repaint(first)
        if lines.isspace() or (is_repaint and rest.isspace()):
            self.has_skipped_line = True
        elif rest or not is_repaint:
            self.has_spoken = True

    def _is_repaint(self, line: str) -> bool:
        follows_message = self.trail.messages and (self.trail.has_block or not self.has_skipped_line)
        return bool(follows_message) and self.echo.is_label(line) and self.echo.is_bare(line)

    def _keep(self, lines: str) -> None:
        if self.trail.messages and (first := lines[: lines.index("\n")]):
            self.reply.add_readings(self.trail.ending_in(first)[1:])
        self.reply.add(lines)

    def _take_message(self, passage: Passage) -> list[Event]:
        event: Event = Printed(passage.text, len(passage.before))
        ending: list[Event] = []
        self.seems_unechoed = False
        if self.stage in (Stage.OPEN, Stage.ENTERED) and not passage.is_block:
            line = passage.text[:-1]
            if not self.has_ended_line and self.echo.label_length(passage.after):
                passage = passage._replace(after="")  # it stood there before the input
            if echoed := self._echo_in(passage.before):
                event, passage = echoed._replace(line=line), passage._replace(before="")
            elif self.echo.is_bare(passage.before):
                passage = passage._replace(before="")
            had_begun = self.echo.has_begun
            if (start := self.echo.take_end_of(line)) < len(line):
                if self.echo.has_begun and not had_begun:
                    self._set_earlier_output_aside()
                event = Echoed(line, echoed.start if echoed else start, len(line), bool(echoed and echoed.is_first))
            if self.echo.has_text and self.echo.is_complete and start < len(line):
                ending = self._end_echo("")
                if not self.echo.is_faint:
                    return [event, *ending]
        for own in filter(str.strip, (passage.before, passage.after)):
            self._note_speech(own + "\n")
            self._keep(own + "\n")
        self.trail.note(passage)
        return [event, *ending]
