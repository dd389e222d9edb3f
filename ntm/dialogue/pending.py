"""What a device waits for while a line is begun and has had no Enter. The first rule that fires decides."""

from ntm.dialogue import doubts, endings, markers
from ntm.dialogue.exchange import Help
from ntm.dialogue.scene import Rule, Scene
from ntm.dialogue.state import (
    ANSWER_S,
    ASKING,
    CLEAR_S,
    DOUBT_S,
    EDIT_S,
    PAUSE_S,
    UNKNOWN_S,
    State,
    Verdict,
    certain,
    guess,
)


def paged_help(scene: Scene) -> Verdict | None:
    return markers.pager(scene) if scene.exchange.has_ended_line else None


def key_at_question(scene: Scene) -> Verdict | None:
    """An echoed key looks the same whether the device waits for more or has gone to work on it."""
    exchange = scene.exchange
    if exchange.began_at.state not in ASKING:
        return None
    has_left_line = exchange.has_ended_line and not (exchange.trail.messages or scene.message)
    shows_key = bool(scene.line) and exchange.echo.has_text and exchange.echo.is_completed_by(scene.line)
    if not shows_key and (has_left_line or not exchange.echo.is_bare(scene.line)):
        return doubts.weighed_ending(scene)
    if exchange.line.is_empty:
        return guess(exchange.began_at.state, exchange.label, PAUSE_S)
    if exchange.began_at.state is State.SECRET:
        return guess(State.INPUT, scene.line, EDIT_S)
    return guess(State.INPUT, scene.line, ANSWER_S if scene.shows_typed_text() else DOUBT_S)


def line_after_help(scene: Scene) -> Verdict | None:
    exchange = scene.exchange
    if not exchange.line.text.endswith("?"):
        return None
    if exchange.help is Help.GIVEN or exchange.reply:
        if not exchange.echo.has_text:
            return endings.known_prompt(scene)
        return certain(State.INPUT, scene.line) if scene.shows_typed_text() else None
    return guess(State.INPUT, scene.line, DOUBT_S)


def echoed_text(scene: Scene) -> Verdict | None:
    line = scene.exchange.line
    if line.is_edited or line.text.endswith("?") or not scene.shows_typed_text():
        return None
    return (
        guess(State.INPUT, scene.line, EDIT_S) if scene.exchange.began_at.guessed else certain(State.INPUT, scene.line)
    )


def emptied_line(scene: Scene) -> Verdict | None:
    exchange = scene.exchange
    if not exchange.line.is_empty:
        return None
    if scene.line and scene.is_prompt(scene.line):
        verdict = certain(State.PROMPT, scene.line, CLEAR_S)
        return doubts.weigh(verdict, scene) if scene.is_heard else verdict.doubted(PAUSE_S)
    if scene.line and exchange.began_at.state is State.PROMPT and exchange.echo.is_bare(scene.line):
        return guess(State.PROMPT, exchange.label, PAUSE_S)  # its end, below a message that cut it
    if scene.prompts.length_in(scene.line):
        return guess(State.INPUT, scene.line, DOUBT_S)  # the erasure may come in parts
    has_erased_all = scene.is_heard and not (scene.screen.line.strip() or exchange.has_ended_line)
    if has_erased_all and exchange.began_at.is_certain(State.PROMPT):
        return certain(State.PROMPT, exchange.label, CLEAR_S)  # it stands above a message
    is_below_message = scene.message or exchange.trail.messages or not exchange.reply
    if exchange.began_at.state is State.PROMPT and (not scene.is_heard or (not scene.line and is_below_message)):
        return guess(State.PROMPT, exchange.label, PAUSE_S)
    return doubts.weighed_ending(scene) if scene.is_heard else doubts.weighed_ending(scene).doubted(PAUSE_S)


def edited_text(scene: Scene) -> Verdict | None:
    line, echo = scene.screen.line, scene.exchange.echo
    if not scene.exchange.line.is_edited or not echo.label_length(line) or echo.is_bare(line):
        return None
    return certain(State.INPUT, line, EDIT_S) if scene.is_heard else guess(State.INPUT, line, PAUSE_S)


def unseen_text(scene: Scene) -> Verdict:
    """The device has not echoed the text, has dropped it, or is about to draw it again."""
    verdict = doubts.weighed_ending(scene)
    if verdict.status.state in (State.RUNNING, State.QUIET) or not (scene.is_heard or scene.exchange.line.is_edited):
        return guess(State.INPUT, scene.line, UNKNOWN_S)
    if not scene.exchange.reply and not scene.exchange.line.is_edited:
        return guess(State.INPUT, scene.line, UNKNOWN_S)
    return verdict.doubted(PAUSE_S)


PENDING: list[Rule] = [
    paged_help,
    key_at_question,
    line_after_help,
    echoed_text,
    emptied_line,
    edited_text,
    unseen_text,
]
