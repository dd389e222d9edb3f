"""Reasons why an ending that looks certain may not be the end of this line's reply. Each can only weaken a verdict."""

from collections.abc import Callable

from ntm.dialogue import endings
from ntm.dialogue.echo import squeezed
from ntm.dialogue.exchange import Stage
from ntm.dialogue.scene import Scene, first_verdict
from ntm.dialogue.state import ASKING, DOUBT_S, EDIT_S, LOGIN_S, NOT_YET, PAUSE_S, State, Verdict

_MESSAGES_BEFORE_REPAINT = 3  # more are a listing of the log


def echo_is_missing(verdict: Verdict, scene: Scene) -> Verdict:
    """A reply belongs to the line whose echo it follows. Before that, a prompt is an earlier one, or a repaint."""
    exchange = scene.exchange
    if exchange.stage is not Stage.ENTERED or not exchange.needs_echo:
        return verdict
    if not exchange.may_show_earlier_reply and verdict.status.state in (State.PAGER, *ASKING):
        return verdict  # no earlier line is left that could have drawn it
    if exchange.has_spoken or exchange.has_skipped_line or exchange.typed_ahead or not _has_had_message(scene):
        return verdict.doubted(DOUBT_S)
    if not exchange.echo.is_label(verdict.status.line):
        return verdict.doubted(DOUBT_S)
    if exchange.echo.has_begun:
        return verdict.doubted(LOGIN_S)
    return NOT_YET if scene.habits.has_echoed else verdict.doubted(2 * LOGIN_S)


def may_be_repaint(verdict: Verdict, scene: Scene) -> Verdict:
    """Below a message, many devices draw the line again that it interrupted."""
    exchange, trail = scene.exchange, scene.exchange.trail
    if exchange.has_spoken or not _has_had_message(scene) or not exchange.echo.is_label(verdict.status.line):
        return verdict
    follows_blank_line = scene.line and exchange.has_skipped_line  # so the line of the input had ended before
    if not trail.has_block and (follows_blank_line or (scene.line and trail.messages > _MESSAGES_BEFORE_REPAINT)):
        return verdict
    # A command's whole echo, a log line and the prompt are far more often a command that logs.
    is_echoed_command = exchange.needs_echo and exchange.stage is not Stage.OPEN
    if is_echoed_command and exchange.is_read and scene.rules.lists_messages(exchange.line.text):
        return verdict.held(EDIT_S)
    if is_echoed_command and not (scene.habits.repaints_input or trail.has_block):
        return verdict.held(PAUSE_S)
    return verdict.doubted(DOUBT_S)


def copy_of_echo_is_due(verdict: Verdict, scene: Scene) -> Verdict:
    """An editor that draws the entered line a second time starts with its prompt."""
    exchange = scene.exchange
    is_first_line = exchange.stage is Stage.ECHOED and exchange.echo.has_begun and not exchange.reply
    if not (is_first_line and scene.has_overwritten):
        return verdict
    if squeezed(verdict.status.line) != squeezed(exchange.label):  # a cut prompt may have gained or lost a blank
        return verdict
    if scene.habits.copies_echo is None:
        return verdict.held(EDIT_S)
    return verdict.doubted(DOUBT_S) if scene.habits.copies_echo else verdict


def prompt_may_be_erased(verdict: Verdict, scene: Scene) -> Verdict:
    """A client that edits lines for a daemon draws its prompt again before it passes the line on."""
    exchange = scene.exchange
    if exchange.reply or not exchange.echo.has_text:
        return verdict
    if not exchange.has_erased_below_echo and scene.rules.is_flashing_prompt(exchange.label):
        return verdict.doubted(DOUBT_S)
    return verdict.held(EDIT_S) if scene.habits.flashes_prompt else verdict


def line_was_typed_ahead(verdict: Verdict, scene: Scene) -> Verdict:
    """Unless its echo follows a prompt, this may be the end of the command before it."""
    exchange = scene.exchange
    if not exchange.is_blind:
        return verdict
    came_back = verdict.rule == endings.line_that_came_back.__name__
    took_it_there = exchange.echo.is_labelled and (exchange.began_at.state is not State.QUIET or came_back)
    return verdict if took_it_there or exchange.echo.prompt else verdict.doubted(PAUSE_S)


def keys_are_under_way(verdict: Verdict, scene: Scene) -> Verdict:
    """What the device prints before it has read a key says nothing of what that key will do."""
    ahead = scene.exchange.typed_ahead
    if not ahead:
        return verdict
    if verdict.status.state is State.PROMPT and ahead.is_empty:
        # Ctrl-C may draw one more prompt, which only an echo would tell from that of the next line.
        return verdict if scene.habits.has_echoed else verdict.held(PAUSE_S)
    return verdict.doubted(PAUSE_S)


_DOUBTS: list[Callable[[Verdict, Scene], Verdict]] = [
    echo_is_missing,
    may_be_repaint,
    copy_of_echo_is_due,
    prompt_may_be_erased,
    line_was_typed_ahead,
    keys_are_under_way,
]


def _has_had_message(scene: Scene) -> bool:
    """Before the line that is being judged."""
    trail = scene.exchange.trail
    return bool(trail.messages) if scene.line else trail.last_followed_message


def weighed_ending(scene: Scene) -> Verdict:
    return weigh(first_verdict(endings.ENDINGS, scene), scene)


def weigh(verdict: Verdict, scene: Scene) -> Verdict:
    for doubt in _DOUBTS:
        if verdict.status.state is State.RUNNING:
            break
        verdict = doubt(verdict, scene)
    return verdict
