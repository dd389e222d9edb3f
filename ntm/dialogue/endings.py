"""The ways in which a reply can end. The first rule that fires decides."""

import re

from ntm.dialects.schema import Kind
from ntm.dialogue import free_text, markers
from ntm.dialogue.prompts import has_counted_on, name_in
from ntm.dialogue.scene import Rule, Scene
from ntm.dialogue.state import (
    CLEAR_S,
    DOUBT_S,
    EDIT_S,
    LOGIN_S,
    NOT_YET,
    PAUSE_S,
    UNKNOWN_S,
    State,
    Verdict,
    certain,
    guess,
)

_STATES: dict[Kind, State] = {
    "question": State.QUESTION,
    "username": State.QUESTION,
    "password": State.SECRET,
    "secret": State.SECRET,
}
_PROMPT_LIKE = re.compile(r"(?=.*\w).{1,120}[>#$%»❯]\s*")
_UNUSUAL_PROMPT = re.compile(r"\s*(?:\S+ ){0,2}\S*\w\S*[\])] ")
_PROMPT_ENDS = tuple(">#$]")  # of a message with no line end, on which a prompt may have been printed
_QUESTION_LIKE = re.compile(r"(?=.*\w).{1,200}[?:]\s*")
_BARE_QUESTION = re.compile(r"[^\[(<{/]*\?\s*")
_ASKING_WORDS = re.compile(r"(?i)\?|\}:|\b(?:enter|type|press|select|choose|please|confirm|continue|proceed|sure)\b")
_SHORT_CHOICE = re.compile(r"(?i)\s*(?:\S+ ){1,3}[\[(](?:y|yes)/(?:n|no)[\])] ?:\s*")
_MENU_CHOICE = re.compile(r"\s*(?:\w+ )?\d{1,4}\s*")
_SHORT_REPLY_LINES = 3


def known_prompt(scene: Scene) -> Verdict | None:
    # The end of a prompt that a message has cut can pass for a mode of it, so the longest reading is tried first.
    for is_prompt in (scene.prompts.is_known, scene.is_prompt):
        if line := next(filter(is_prompt, reversed(scene.standing)), None):
            return certain(State.PROMPT, line)
    return None


def known_question(scene: Scene) -> Verdict | None:
    # If any reading is a question that takes one key, it must get no Enter.
    for line in sorted(scene.standing, key=lambda line: not scene.rules.is_one_key(line)):
        if state := _STATES.get(scene.rules.kind(line)):
            may_go_on = _may_be_label(scene, line) or _may_lack_its_choices(scene, line)
            return guess(state, line, PAUSE_S) if may_go_on else certain(state, line, CLEAR_S)
    return None


def line_that_came_back(scene: Scene) -> Verdict | None:
    """It took a command and stands there again, so it is a prompt whatever its shape."""
    exchange = scene.exchange
    began_at, echo = exchange.began_at, exchange.echo
    # Not any other reading of where it was typed: that may be the start of a message, which the next one repeats.
    starts_as_label = scene.line and scene.line.strip().startswith(exchange.label.strip())
    is_label = starts_as_label and len(scene.standing) == 1 and echo.is_label(scene.line) and echo.is_bare(scene.line)
    is_back = exchange.has_ended_line and (is_label or has_counted_on(exchange.label, scene.line))
    was_taken_elsewhere = echo.has_begun and not (echo.is_labelled and (not echo.prompt or echo.is_label(echo.prompt)))
    if not (began_at.guessed and is_back) or was_taken_elsewhere:
        return None
    if began_at.state is State.QUESTION:
        # A question comes back too: after no answer, or after a bad one.
        was_refused = any(map(scene.rules.is_error, exchange.reply.first_lines()[:_SHORT_REPLY_LINES]))
        if was_refused or not echo.has_text:
            return guess(State.QUESTION, scene.line, CLEAR_S)
    elif began_at.state not in (State.QUIET, State.PROMPT):
        return None
    return certain(State.PROMPT, scene.line, CLEAR_S)


def continuation(scene: Scene) -> Verdict | None:
    if not scene.line or scene.rules.kind(scene.line) != "continuation":
        return None
    readings = [*scene.standing, *scene.exchange.trail.ending_in(scene.line)]
    if any(scene.rules.kind(line) == "prompt" for line in readings):
        return None  # the end of a prompt that a message has cut
    if _expects_new_prompt(scene):
        return guess(State.PROMPT, scene.line, CLEAR_S)
    if scene.exchange.reply or not (scene.exchange.has_ended_line or scene.is_heard):
        return guess(State.INPUT, scene.line, DOUBT_S)
    return certain(State.INPUT, scene.line, 0 if scene.line == scene.exchange.label else CLEAR_S)


def more_free_text(scene: Scene) -> Verdict | None:
    text, typed = scene.free_text, scene.exchange.line.text
    if scene.line or not text or text.is_ended_by(typed):
        return None
    if scene.exchange.line.is_edited:
        return guess(State.INPUT, "", UNKNOWN_S)  # Ctrl-C or Ctrl-D may be ending it
    may_have_ended = scene.exchange.reply or (text.may_end_at_blank_line and not typed)
    return guess(State.INPUT, "", DOUBT_S) if may_have_ended else certain(State.INPUT)


def start_of_free_text(scene: Scene) -> Verdict | None:
    if scene.line or scene.free_text:
        return None
    if any(free_text.announced_in(line, scene.rules) for line in scene.above):
        return certain(State.INPUT, "", CLEAR_S)
    if not scene.exchange.reply and free_text.begun_by(scene.exchange.line.text, scene.rules):
        return guess(State.INPUT, "", UNKNOWN_S)
    return None


def progress(scene: Scene) -> Verdict | None:
    if not scene.line or scene.rules.kind(scene.line) != "progress":
        return None
    return NOT_YET if scene.prompts else guess(State.QUIET, scene.line, LOGIN_S)


def new_prompt(scene: Scene) -> Verdict | None:
    rules = scene.rules
    for line in scene.standing:
        is_joined_to_repaint = line != scene.standing[0] and scene.prompts.length_in(line)
        if scene.prompts.is_variant(line) and not (rules.is_not_prompt(line) or is_joined_to_repaint):
            return certain(State.PROMPT, line, CLEAR_S)
    shaped = [line for line in scene.standing if rules.kind(line) == "prompt"]
    if not shaped:
        return None
    may_be_cut = len(scene.standing) > 1 and not (scene.line and scene.exchange.trail.follows_blank)
    line = max(shaped, key=lambda line: len(line.replace(" ", ""))) if may_be_cut else shaped[0]
    if not (_expects_new_prompt(scene) or _is_named_by_command(scene, line)):
        return guess(State.PROMPT, line, DOUBT_S)
    may_be_banner = scene.exchange.reply or not scene.exchange.echo.has_begun
    if len(text := line.strip()) == 1 and may_be_banner:
        is_in_frame = any(above.lstrip().startswith(text) for above in scene.above)
        return guess(State.PROMPT, line, UNKNOWN_S if is_in_frame else CLEAR_S)
    return guess(State.PROMPT, line, CLEAR_S) if may_be_cut else certain(State.PROMPT, line, CLEAR_S)


def question_on_a_line_of_its_own(scene: Scene) -> Verdict | None:
    """Some devices end the line of a question. Listings quote questions too, but are longer."""
    if scene.line or not (line := next(filter(scene.rules.is_one_key, scene.above), None)):
        return None
    is_short = len(scene.exchange.reply.first_lines()) <= _SHORT_REPLY_LINES
    return certain(State.QUESTION, line, CLEAR_S) if is_short else None


def prompt_like(scene: Scene) -> Verdict | None:
    if scene.rules.is_not_prompt(scene.line):
        return NOT_YET if scene.prompts else guess(State.QUIET, scene.line, UNKNOWN_S)
    if _PROMPT_LIKE.fullmatch(scene.line):
        return guess(State.PROMPT, scene.line, DOUBT_S)
    is_unusual_prompt = _UNUSUAL_PROMPT.fullmatch(scene.line) and _expects_new_prompt(scene)
    return guess(State.PROMPT, scene.line, DOUBT_S) if is_unusual_prompt else None


def question_above(scene: Scene) -> Verdict | None:
    """What has come since may be the start of a message."""
    for line in scene.above:
        if state := _STATES.get(scene.rules.kind(line)):
            return guess(state, line, UNKNOWN_S if scene.line and not scene.rules.is_one_key(line) else PAUSE_S)
    # Some devices add a line of explanation, and then wait for a key.
    last_lines = [*scene.exchange.trail.recent, *filter(None, [scene.line])][-2:]
    question = next(filter(scene.rules.is_one_key, last_lines), None)
    return None if question is None else guess(State.QUESTION, question, PAUSE_S)


def question_like(scene: Scene) -> Verdict | None:
    line = next(filter(_QUESTION_LIKE.fullmatch, scene.standing), None)
    return None if line is None else guess(State.QUESTION, line, UNKNOWN_S)


def text_after_prompt(scene: Scene) -> Verdict | None:
    """Somebody else's typing, or keys that were sent ahead."""
    exchange = scene.exchange
    has_keys = exchange.typed_ahead and exchange.typed_ahead.text
    if scene.prompts.length_in(scene.line) and (has_keys or not exchange.line.text):
        return guess(State.INPUT, scene.line, EDIT_S if has_keys else DOUBT_S)
    return None


def unknown_line(scene: Scene) -> Verdict | None:
    if scene.line and scene.exchange.typed_ahead and scene.line.strip() == scene.exchange.typed_ahead.text.strip():
        return NOT_YET  # a command that still runs may echo keys
    if scene.line or scene.message.rstrip().endswith(_PROMPT_ENDS):
        return guess(State.QUIET, scene.line, UNKNOWN_S)
    return None


def message_in_no_known_form(scene: Scene) -> Verdict | None:
    """A prompt or a marker stands a little above. Or a listing has quoted one."""
    prompts, recent = scene.prompts, scene.exchange.trail.recent
    for line in reversed(recent):
        if len(line) > 1 and prompts.is_known(line):
            return guess(State.PROMPT, line, UNKNOWN_S)
        if (marker := scene.rules.marker(line)) and not marker.pager.weak and not line[: marker.start].strip():
            return guess(State.PAGER, line, UNKNOWN_S)
    has_passed_prompt = len(prompts.latest) > 1 and f"\n{prompts.latest}\n" in f"\n{scene.exchange.reply.end}"
    if has_passed_prompt or (recent and prompts.length_in(recent[-1]) > 2):
        return guess(State.QUIET, "", LOGIN_S)
    return None


def silent_line(scene: Scene) -> Verdict | None:
    """A console server has put the session through to a line, which says nothing until it gets an Enter."""
    exchange = scene.exchange
    is_put_through = any(map(scene.rules.says_connected, exchange.trail.recent))
    is_chosen_port = _MENU_CHOICE.fullmatch(exchange.line.text) and (
        exchange.line.text.strip().isdigit() or scene.rules.commands.is_remote_login(exchange.line.text)
    )
    return guess(State.QUIET, "", UNKNOWN_S) if is_put_through or (scene.prompts and is_chosen_port) else None


def silence(scene: Scene) -> Verdict:
    if scene.prompts:
        return NOT_YET
    return guess(State.QUIET, "", LOGIN_S if scene.is_logging_in else UNKNOWN_S)


ENDINGS: list[Rule] = [
    known_prompt,
    markers.pager,
    known_question,
    line_that_came_back,
    continuation,
    more_free_text,
    start_of_free_text,
    progress,
    new_prompt,
    question_on_a_line_of_its_own,
    prompt_like,
    question_above,
    question_like,
    text_after_prompt,
    unknown_line,
    message_in_no_known_form,
    silent_line,
    silence,
]


def _may_be_label(scene: Scene, line: str) -> bool:
    """Listings have rows such as `PFS (Y/N): N` and `User: ops`, and can pause before the value."""
    exchange = scene.exchange
    if _ASKING_WORDS.search(line) or scene.rules.is_one_key(line) or exchange.is_line_question(line):
        return False
    if scene.rules.kind(line) == "question" and _SHORT_CHOICE.fullmatch(line):
        return True
    is_listing = exchange.echo.has_text and exchange.is_read and not exchange.is_answer
    is_first_secret = not exchange.reply and scene.rules.kind(line) in ("password", "secret")
    return is_listing and not (is_first_secret or scene.rules.commands.is_hop(exchange.line.text))


def _may_lack_its_choices(scene: Scene, line: str) -> bool:
    """`Are you sure?` is also how `Are you sure? (y/n)` begins."""
    return bool(_BARE_QUESTION.fullmatch(line)) and not scene.exchange.is_line_question(line)


def _expects_new_prompt(scene: Scene) -> bool:
    """After a login or a hop."""
    exchange = scene.exchange
    if not scene.prompts.latest_is_proven and not exchange.echo.has_text:
        return True
    if not scene.prompts or scene.is_between_devices or exchange.began_at.state is State.SECRET:
        return True
    return scene.rules.commands.is_hop(exchange.line.text)


def _is_named_by_command(scene: Scene, line: str) -> bool:
    name = name_in(line).rpartition("@")[2]
    words = re.split("[ =]", scene.exchange.line.text)[1:]
    if scene.coming_name and not scene.exchange.is_read:
        words.append(scene.coming_name)
    return len(name) > 1 and any(word.strip('"').startswith(name) for word in words)
