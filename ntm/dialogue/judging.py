"""Which rules judge each phase."""

from collections.abc import Callable

from ntm.dialogue import doubts, endings, markers, pending
from ntm.dialogue.phases import Phase
from ntm.dialogue.scene import Rule, Scene, first_verdict
from ntm.dialogue.state import DOUBT_S, EDIT_S, State, Verdict, guess


def _before_echo(scene: Scene) -> Verdict:
    exchange = scene.exchange
    if exchange.has_ended_line or scene.standing:
        is_echo = not scene.message and exchange.echo.find(scene.screen.line)
        if not is_echo:
            return doubts.weighed_ending(scene)
    elif scene.has_overwritten and not scene.habits.has_echoed and exchange.echo.is_bare(scene.line):
        return guess(exchange.began_at.state, scene.line, DOUBT_S)._replace(rule="redrawn_without_echo")
    return first_verdict([endings.silence], scene)


def _while_typing(scene: Scene) -> Verdict:
    return first_verdict(pending.PENDING, scene)


def _text_below_prompt(scene: Scene) -> Verdict:
    return guess(State.PROMPT, scene.prompts.latest, EDIT_S)


_UNASKED: list[Rule] = [
    endings.known_prompt,
    markers.pager,
    endings.known_question,
    endings.new_prompt,
    endings.question_on_a_line_of_its_own,
    endings.question_above,
    endings.text_after_prompt,
    _text_below_prompt,
]


def _when_ready(scene: Scene) -> Verdict:
    """The device speaks by itself after its prompt."""
    return first_verdict(_UNASKED, scene)


JUDGES: dict[Phase, Callable[[Scene], Verdict]] = {
    Phase.REPLY: doubts.weighed_ending,
    Phase.READY: _when_ready,
    Phase.TYPING: _while_typing,
    Phase.ECHO: _before_echo,
}
