"""Which rules judge each phase."""

from collections.abc import Callable

from ntm.dialogue import doubts, endings, pending
from ntm.dialogue.phases import Phase
from ntm.dialogue.scene import Scene, first_verdict
from ntm.dialogue.state import DOUBT_S, EDIT_S, State, Verdict, guess


def _in_reply(scene: Scene) -> Verdict:
    return doubts.weigh(first_verdict(endings.ENDINGS, scene), scene)


def _before_echo(scene: Scene) -> Verdict:
    exchange = scene.exchange
    if exchange.has_ended_line or scene.standing:
        is_echo = not scene.message and exchange.echo.find(scene.screen.line)
        if not is_echo:
            return _in_reply(scene)
    elif scene.has_overwritten and not scene.habits.has_echoed and exchange.echo.is_bare(scene.line):
        return guess(exchange.began_at.state, scene.line, DOUBT_S)._replace(rule="redrawn_without_echo")
    return first_verdict([endings.silence], scene)


def _while_typing(scene: Scene) -> Verdict:
    return first_verdict(pending.PENDING, scene)


def _when_ready(scene: Scene) -> Verdict:
    """The device speaks by itself after its prompt."""
    verdict = first_verdict(endings.ENDINGS, scene)
    if verdict.rule in ("unknown_line", "message_in_no_known_form", "silence", "progress", "question_like"):
        return guess(State.PROMPT, scene.prompts.latest, EDIT_S)._replace(rule="text_below_prompt")
    return verdict


JUDGES: dict[Phase, Callable[[Scene], Verdict]] = {
    Phase.REPLY: _in_reply,
    Phase.READY: _when_ready,
    Phase.TYPING: _while_typing,
    Phase.ECHO: _before_echo,
}
