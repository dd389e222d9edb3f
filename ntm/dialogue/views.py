"""What a dialogue tells others about the line under the cursor, the one being typed, and the one entered."""

from typing import NamedTuple

from ntm.dialects.rulebook import Rulebook
from ntm.dialogue.echo import is_scrolled
from ntm.dialogue.events import CursorLine, Role
from ntm.dialogue.exchange import Exchange, Help, Stage
from ntm.dialogue.input_line import InputLine
from ntm.dialogue.messages import Sieve
from ntm.dialogue.pages import Pages
from ntm.dialogue.phases import Phase
from ntm.dialogue.prompts import Prompts
from ntm.dialogue.refusals import has_error, is_refusal, unknown_lines
from ntm.dialogue.scene import Scene
from ntm.dialogue.state import AT_REST, RUNNING, Status
from ntm.screen.renderer import Renderer


class PendingLine(NamedTuple):
    began_at: Status  # RUNNING if nothing has been typed where the device waits
    typed: InputLine
    before_cursor: str  # of the input, as the device shows it
    after_cursor: str
    is_heard: bool  # the device has reacted to the latest input
    is_echoed: bool
    has_had_help: bool
    unseen: InputLine | None  # input that may stand on the line although the device does not show it

    def readings(self, text: str) -> list[str] | None:
        """Each line that Enter could run once `text` is added; None if part of it is out of sight."""
        typed, shown = self.typed, self.before_cursor + self.after_cursor
        seen = self.before_cursor + text + self.after_cursor
        if self.unseen:
            starts = self.unseen.unseen_readings()
            return None if starts is None else list(dict.fromkeys([*(start + text for start in starts), seen]))
        if not typed.is_edited:
            return [typed.text + text] if typed.text else [seen]
        return None if is_scrolled(shown) else [seen]


NOTHING_PENDING = PendingLine(
    RUNNING, InputLine(), "", "", is_heard=True, is_echoed=False, has_had_help=False, unseen=None
)


class EnteredLine(NamedTuple):
    number: int  # 0 stands for the greeting
    display: str
    began_at: Status
    is_read: bool
    is_finished: bool
    is_refused: bool
    follows_refusal: bool  # of an earlier line, whose reply came late
    unknown_lines: list[str]  # that a change drew
    has_own_output: bool  # more than a notice
    is_cut_by_help: bool
    is_cut_short: bool  # a key has stopped its reply
    last_lines: str  # of its reply


def cursor_line(
    phase: Phase, status: Status, exchange: Exchange, prompts: Prompts, screen: Renderer, pages: Pages, sieve: Sieve
) -> CursorLine:
    drawn, echo = screen.line, exchange.echo
    text = pages.held.text if pages.held else drawn
    may_be_input = phase in (Phase.TYPING, Phase.ECHO) or (phase is Phase.REPLY and echo.label_length(text))
    if prompts.is_known(text) or (status.state in AT_REST and status.line == text):
        role = Role.WHOLE
    elif phase is not Phase.TYPING and text and sieve.is_message(text):
        role = Role.MESSAGE
    elif not may_be_input or echo.is_bare(text):
        role = Role.OUTPUT
    else:
        role = Role.REST_OF_ECHO if echo.has_begun and not echo.label_length(text) else Role.ECHO
    return CursorLine(text, drawn, screen.cursor, role)


def pending_line(scene: Scene, typed: InputLine, *, is_begun: bool) -> PendingLine:
    exchange, line = scene.exchange, scene.screen.line
    start = exchange.echo.label_length(line) if is_begun else scene.prompts.length_in(line)
    if scene.message or not (start or (is_begun and typed.is_edited)):
        start = len(line)
    cursor = max(start, scene.screen.cursor)
    return PendingLine(
        exchange.began_at if is_begun else RUNNING,
        typed,
        line[start:cursor],
        line[cursor:],
        scene.is_heard or not is_begun,
        is_begun and exchange.echo.has_text and scene.shows_typed_text(),
        is_begun and (exchange.help is Help.GIVEN or bool(exchange.reply)),
        _unseen_input(scene, line[start:] if start < len(line) else None),
    )


def _unseen_input(scene: Scene, shown: str | None) -> InputLine | None:
    """`shown` is the text after the prompt, unless there is none or a message has taken its place."""
    exchange = scene.exchange
    if exchange.stage is not Stage.OPEN:
        return exchange.typed_ahead if not shown else None
    is_out_of_sight = not (shown and scene.is_heard and exchange.echo.label_length(scene.screen.line))
    return exchange.line if exchange.line.is_edited and is_out_of_sight else None


def entered_line(exchange: Exchange, rules: Rulebook, *, is_finished: bool) -> EnteredLine:
    is_refused = bool(exchange.reply) and is_refusal(exchange, rules)
    may_be_earlier_reply = exchange.may_show_earlier_reply
    unknown = unknown_lines(exchange, rules) if exchange.reply and not is_refused else []
    return EnteredLine(
        exchange.number,
        exchange.line.display,
        exchange.began_at,
        exchange.is_read,
        is_finished,
        is_refused and not may_be_earlier_reply,
        (is_refused and may_be_earlier_reply) or has_error(exchange.earlier_output, rules, is_read=False),
        unknown,
        bool(unknown or (exchange.reply and not exchange.expects_silence)),
        exchange.help is Help.IN_MID_LINE,
        exchange.was_stopped,
        exchange.reply.end,
    )
