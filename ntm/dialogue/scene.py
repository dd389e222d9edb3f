"""All that the rules may look at when they judge what a device waits for."""

from collections.abc import Callable, Sequence

from ntm.dialogue.exchange import Exchange
from ntm.dialogue.knowledge import Knowledge
from ntm.dialogue.messages import Passage
from ntm.dialogue.pages import Pages
from ntm.dialogue.phases import Phase
from ntm.dialogue.prompts import has_counted_on
from ntm.dialogue.state import NOT_YET, Verdict
from ntm.screen.renderer import Renderer

_RIGHT_MARGIN_GAP = " " * 8


class Scene:
    def __init__(
        self,
        phase: Phase,
        exchange: Exchange,
        known: Knowledge,
        screen: Renderer,
        pages: Pages,
        message: Passage | None,
        *,
        is_heard: bool,
    ) -> None:
        """`message` is the one under the cursor, and `is_heard` says that the latest input has had a reaction."""
        self.exchange, self.screen, self.pages, self.is_heard = exchange, screen, pages, is_heard
        self.rules, self.prompts, self.habits, self.free_text = (
            known.rules,
            known.prompts,
            known.habits,
            known.free_text,
        )
        self.is_logging_in = known.has_logged_in or exchange.is_answer  # so silence is not yet a silent console
        self.is_between_devices, self.coming_name = known.is_between_devices, known.coming_name
        self.message = message.text if message else ""
        line, trail = screen.line, exchange.trail
        self.above = trail.last_line()  # each reading of the last line that the device left
        if message:
            line = message.after or message.before
        elif screen.cursor < len(line.rstrip()):
            if line.startswith(_RIGHT_MARGIN_GAP, screen.cursor):
                line = line[: screen.cursor]  # a shell's clock at the right margin is no part of its prompt
            elif phase is not Phase.TYPING:
                line, self.above = "", trail.ending_in(line)
        self.line = line if line.strip() else ""  # the exchange's own text under the cursor
        self.standing: list[str] = []  # each reading of what the cursor would follow, had no message come
        if self.line and phase in (Phase.ECHO, Phase.TYPING) and not exchange.has_ended_line:
            self.standing = exchange.text_after_input(line)
        elif self.line:
            self.standing = trail.ending_in(line)
        elif message or (trail.messages and not screen.line.strip()):
            self.standing = self.above

    @property
    def has_overwritten(self) -> bool:
        """The device has drawn over text since the line was begun."""
        return self.screen.overwrites > self.exchange.overwrites_before

    def is_prompt(self, line: str) -> bool:
        """A known prompt, a mode of one, or the last one with its counter or clock moved on."""
        if self.prompts.is_known(line) or has_counted_on(self.prompts.latest, line):
            return True
        return self.prompts.is_variant(line) and self.rules.kind(line) == "prompt"

    def shows_typed_text(self) -> bool:
        echo = self.exchange.echo
        if self.line:
            return echo.is_completed_by(self.line)
        if self.message and echo.is_completed_by_message(self.message):
            return True
        return echo.is_complete and bool(self.exchange.trail.messages or self.message or not echo.has_text)


Rule = Callable[[Scene], Verdict | None]


def first_verdict(rules: Sequence[Rule], scene: Scene) -> Verdict:
    for rule in rules:
        if verdict := rule(scene):
            return verdict if verdict.rule else Verdict(verdict.status, verdict.silence_s, rule.__name__)
    return NOT_YET
