"""Turns a dialogue's events into masked text: finished lines, the unfinished one, and the replay."""

from collections import deque
from collections.abc import Callable, Sequence

from ntm import keys
from ntm.dialects.rulebook import Rulebook
from ntm.dialogue.echo import is_scrolled
from ntm.dialogue.events import CursorLine, Drawn, Echoed, EchoEnded, Event, Printed, Rested, Role, Typed, TypedAhead
from ntm.masking import redaction
from ntm.masking.marks import Spot, with_look_alikes_marked
from ntm.masking.masker import Masker, Source
from ntm.screen.cursor_keys import CursorKeys
from ntm.screen.renderer import SEQUENCE
from ntm.screen.replay import Replay
from ntm.sessions.output.full_screen import ADDRESSING, FullScreen

_MAX_TYPED_SECRETS = 32
_MAX_CHECKED_FOR_PIECES = 4096
_SHORTEST_TYPED_SECRET = 4
_MAX_REDACTED = 100_000
_FLOOD_LINES = 300  # with no cursor addressing among them, they are output again
PromptLength = Callable[[str], int]


class MaskedStream:
    def __init__(
        self,
        rules: Rulebook,
        masker: Masker,
        replay: Replay,
        on_lines: Callable[[str], int],
        earlier: "MaskedStream | None" = None,
    ) -> None:
        """`on_lines` keeps lines and counts them. The stream goes on from an `earlier` one of a reopened session."""
        self._rules, self._masker, self._replay, self._on_lines = rules, masker, replay, on_lines
        self.tail = ""  # the unfinished line
        self.echo_line = 0  # the number of the line on which the latest echo ends
        self.output_line = 0  # and of the first line that can be output
        self.line_count: int = earlier.line_count if earlier else 0
        self._redacted: deque[tuple[Spot, str]] = earlier._redacted if earlier else deque(maxlen=_MAX_REDACTED)
        self._line = CursorLine("", "", 0, Role.OUTPUT)
        self._undrawn: list[str] = []  # lines that the replay has not had yet
        self._typed = Typed("", "", "", is_new=True, is_entered=True, is_secret=False)
        self._stand_in: str | None = None  # shown in place of an echo that holds a secret
        self._typed_secrets: list[str] = []
        self._unechoed_secrets: list[str] = []  # an echo that is cut or garbled passes for output, with their pieces
        self._screen: FullScreen | None = None  # from cursor addressing until the next prompt
        self._unaddressed_lines = 0
        self.cursor_keys = CursorKeys()

    @property
    def program(self) -> FullScreen | None:
        """The screen, if a full-screen program runs."""
        return self._screen if self._screen and self._screen.is_program else None

    @property
    def has_unfinished_line(self) -> bool:
        return bool(self._line.drawn)

    @property
    def tail_is_echo(self) -> bool:
        return self._line.role in (Role.ECHO, Role.REST_OF_ECHO)

    @property
    def cursor_back(self) -> int:
        """How far the cursor is from the end of the tail."""
        return max(0, len(self.tail) - self._line.cursor) if self.tail == self._line.drawn else 0

    def take(self, events: list[Event], prompt_length: PromptLength) -> None:
        addressed = 0  # how many of the events lead up to the last cursor addressing
        for count, event in enumerate(events, 1):
            if type(event) is Drawn and "\x1b" in event.piece:
                self.cursor_keys.follow(event.piece)
                addressed = count if ADDRESSING.search(event.piece) else addressed
        if not (addressed or self._screen):
            self._take(events, prompt_length)
            return
        if addressed or self.program:  # a pager turns page after page with none
            self._unaddressed_lines = 0
        self._unaddressed_lines += sum(piece.count("\n") for piece in _pieces_in(events[addressed:]))
        is_flood = self._unaddressed_lines > _FLOOD_LINES
        end = addressed if is_flood else len(events)
        screen = self._take_on_screen(events[:end], prompt_length)
        is_at_prompt = any(type(event) is Rested for event in events) and prompt_length(self._line.text)
        is_over = not screen.is_on_other_screen if is_flood else is_at_prompt and screen.can_become_lines
        if is_over:
            self._screen = None
            self._replay.end_pictures(self.tail, is_faithful=self.tail == self._line.drawn)
        if is_flood:
            (self._take_on_screen if self._screen else self._take)(events[end:], prompt_length)

    def resize(self, columns: int, rows: int) -> None:
        self._replay.resize(columns, rows)
        if self._screen:
            self._screen.resize(columns, rows)

    def _take_on_screen(self, events: list[Event], prompt_length: PromptLength) -> FullScreen:
        if not self._screen:
            self._screen = FullScreen(self._masker, self._replay, self._line.drawn, prompt_length, self._typed_in)
        if pieces := _pieces_in(events):
            self._screen.draw(pieces, has_own_keys=self.cursor_keys.are_programs_own)
        self._take(events, prompt_length)
        if pieces:
            self._screen.show(self._withheld_word())
        return self._screen

    def _withheld_word(self) -> str:
        """At the end of a line of output. A letter or two are let through, or an editor would hide what is typed."""
        word = self._line.drawn.rpartition(" ")[2]
        is_withheld = self._line.role is Role.OUTPUT and not self.tail.endswith(word)
        return word if is_withheld and len(word) >= redaction.TELLING else ""

    def _typed_in(self, line: str) -> list[str]:
        """The typed secrets of which this line of a screen may show pieces."""
        being_typed = self._masker.secrets_in(self._typed.text) if self._stand_in else []
        return being_typed + (self._typed_secrets if is_scrolled(line) else self._unechoed_secrets)

    def _take(self, events: list[Event], prompt_length: PromptLength) -> None:
        for event in events:
            match event:
                case Printed():
                    self._print(event, prompt_length)
                case Drawn():
                    self._draw(event, prompt_length)
                case Echoed():
                    self._echo(event, prompt_length)
                case EchoEnded():
                    self._end_echo()
                case Rested():
                    self._rest(event)
                case Typed():
                    self._type(event)
                case TypedAhead():
                    self._expect_echo_of(self._masker.secrets_in(event.text))

    def hide(self, secrets: Sequence[str]) -> None:
        """These have just been typed, so they are hidden even if they are plain words."""
        if values := [value.strip() for value in secrets if value.strip()]:
            self._masker.expect_echo_of(values)
            self._remember(values)

    def redacted_in(self, lines: range) -> dict[Spot, str] | None:
        """What the stand-ins of these lines hide where no number tells; None if some have been forgotten."""
        if len(self._redacted) == _MAX_REDACTED and self._redacted[0][0].line >= lines.start:
            return None
        return {spot: value for spot, value in self._redacted if spot.line in lines}

    def without_typed_secrets(self, text: str) -> str:
        """An editor that scrolls sideways shows any part of a secret that was typed in this session."""
        return redaction.redact_pieces(text, self._typed_secrets) if is_scrolled(text) else text

    def finish(self, last_words: str, prompt_length: PromptLength) -> None:
        if (line := self._withheld_echo()) is None:
            line = self._hide_pieces(self._line.drawn.rstrip(), prompt_length)
        if self._line.role is Role.MESSAGE:
            self._emit(self._masker.push_messages(line + "\n", 0))
            line = ""
        self._emit(self._masker.finish(line))
        if self._screen:
            self._undrawn, self._screen = ["\n"], None
            self._replay.end_pictures("", is_faithful=False)
        self._emit(self._masker.finish(last_words))
        self._draw(Drawn(CursorLine("", "", 0, Role.OUTPUT)), lambda _: 0)

    def _type(self, typed: Typed) -> None:
        if typed.is_new:
            self._masker.end_echo()
            self.output_line = self.line_count + 2
        earlier, self._typed, self._stand_in = self._stand_in, typed, None
        if typed.is_secret:
            self._masker.end_line()  # what comes next is not the value of this label
            return
        # An editor may scroll the words that mark a secret out of sight and leave the secret, so such an
        # echo is not shown at all.
        values = self._masker.secrets_in(typed.text)
        may_grow = values and not typed.is_entered
        masked = self._masker.unfinished(typed.display, Source.TYPING) if may_grow else self._masker.text(typed.display)
        if masked != typed.text:
            self._stand_in = masked
        elif earlier is not None and not typed.is_new and not typed.text:
            self._stand_in = ""  # the secret may stand on the line until it is erased
        if typed.is_entered and self._stand_in is not None:
            self._expect_echo_of(values)
            self._masker.add_set(values)

    def _expect_echo_of(self, values: list[str]) -> None:
        """Pieces of a shorter one would spoil other text."""
        if telling := [value for value in values if len(value) >= _SHORTEST_TYPED_SECRET]:
            self._unechoed_secrets = (self._unechoed_secrets + telling)[-_MAX_TYPED_SECRETS:]
            self._remember(telling)

    def _remember(self, values: list[str]) -> None:
        self._typed_secrets = (self._typed_secrets + values)[-_MAX_TYPED_SECRETS:]

    def _echo(self, echoed: Echoed, prompt_length: PromptLength) -> None:
        line, start, end, is_first = echoed
        is_on_message = not is_first and self._typed.is_entered and self._rules.is_log(line)
        if self._stand_in is None or (is_on_message and self._unechoed_secrets):
            line = self._hide_pieces(line, prompt_length)
        elif is_first and line[:start] == self._typed.label.rstrip():
            line = self._typed.label + self._stand_in + line[end:]
        elif not (line := line[:start] + (self._stand_in if is_first else "") + line[end:]):
            return
        masker = self._masker
        self._emit(masker.push_messages(line + "\n", 0) if is_on_message else masker.push(line + "\n"))

    def _end_echo(self) -> None:
        self.echo_line = self.line_count + self._masker.waiting_lines
        self.output_line = self.echo_line + 1
        self._unechoed_secrets = []
        self._masker.end_line()
        if self._typed.is_secret:
            self._emit(self._masker.release())
            self._masker.end_echo()

    def _print(self, printed: Printed, prompt_length: PromptLength) -> None:
        lines, message_start = printed
        lines = with_look_alikes_marked(lines)
        if self._typed_secrets and len(lines) < _MAX_CHECKED_FOR_PIECES:
            lines = "".join(self._hide_pieces(line, prompt_length) + "\n" for line in lines.split("\n")[:-1])
        if message_start is None or (message_start and lines != printed.lines):
            self._emit(self._masker.push(lines))
        else:
            self._emit(self._masker.push_messages(lines, message_start))
        if self._typed.is_secret and lines[:message_start].strip() == self._typed.label.strip():
            self._masker.end_line()  # the question, drawn again below a message

    def _rest(self, rested: Rested) -> None:
        if self._masker.waiting_lines:
            self._emit(self._masker.release())
        if rested.is_certain:
            self._masker.end_section()
            self._stand_in, self._unechoed_secrets = None, []

    def _hide_pieces(self, line: str, prompt_length: PromptLength) -> str:
        start = prompt_length(line) if self._typed_secrets else 0
        if self._unechoed_secrets:
            line = line[:start] + redaction.redact_pieces(line[start:], self._unechoed_secrets)
        return line[:start] + self.without_typed_secrets(line[start:]) if start else line

    def _emit(self, lines: str) -> None:
        if lines:
            if screen := self._screen:
                lines = "\n".join(
                    screen.without_secrets(line, self._masker.marks.stand_in_for) for line in lines.split("\n")
                )
            lines, redacted = self._masker.marks.taken_out(lines, self.line_count + 1)
            self._redacted += redacted
            self._undrawn.append(lines)
            self.line_count += self._on_lines(lines)

    def _withheld_echo(self) -> str | None:
        if self._stand_in is None or not self.tail_is_echo:
            return None
        return self._masker.text(self._typed.label) + self._stand_in if self._line.role is Role.ECHO else ""

    def _masked_tail(self, prompt_length: PromptLength) -> str:
        line, masker = self._line.text, self._masker
        if self._line.role is Role.WHOLE and not masker.waiting_lines:
            return masker.text(line)
        if (echo := self._withheld_echo()) is not None:
            return echo
        line = self._hide_pieces(line, prompt_length)
        start = prompt_length(line)
        prompt, line = masker.text(line[:start]) if start else "", line[start:]
        source = self._source_of_tail()
        safe = masker.unfinished(line, source)
        if safe != line and (marker := self._rules.marker(line)):
            safe = masker.unfinished(line[: marker.start], source) + line[marker.start :]
        return prompt + safe

    def _source_of_tail(self) -> Source:
        if self._line.role is Role.MESSAGE:
            return Source.MESSAGE
        return Source.TYPING if self.tail_is_echo and not self._typed.is_entered else Source.OUTPUT

    def _draw(self, drawn: Drawn, prompt_length: PromptLength) -> None:
        """A piece of the device's text passes into the replay as it came, if masking has changed nothing."""
        is_same_prompt = drawn.line == self._line and drawn.line.role is Role.WHOLE
        if is_same_prompt and not (drawn.piece or self._undrawn):
            return
        lines, self._undrawn = "".join(self._undrawn), []
        earlier_tail, self._line = self.tail, drawn.line
        self.tail = self._masked_tail(prompt_length)
        if self._screen:
            self.tail = self._screen.without_secrets(self.tail)
        if not (drawn.piece or lines or self.tail != earlier_tail):
            return
        is_faithful = self.tail == drawn.line.drawn
        passes = bool(drawn.piece) and is_faithful and self._replay.is_faithful and lines == drawn.lines
        if passes and drawn.overwrote:
            passes = not self._masker.holds_secret(keys.CONTROL.sub("\n", SEQUENCE.sub("", drawn.piece)) + "\n")
        if self._screen:
            if drawn.piece and not passes:
                self._screen.note_masking()
        elif passes:
            self._replay.pass_on(drawn.piece, self.tail)
        else:
            self._replay.repaint(lines, self.tail, self.cursor_back, is_faithful=is_faithful, original=drawn.piece)


def _pieces_in(events: list[Event]) -> list[str]:
    return [event.piece for event in events if type(event) is Drawn and event.piece]
