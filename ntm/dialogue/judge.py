"""Decides why a reply has ended, and how much silence it takes to be sure."""

import re

from ntm.dialects.rulebook import Rulebook
from ntm.dialects.schema import Kind
from ntm.dialogue.exchange import Exchange
from ntm.dialogue.prompts import Prompts, name_in
from ntm.dialogue.state import RUNNING, State, Verdict
from ntm.screen.renderer import Renderer

CLEAR_S = 0.025  # a clear shape where one is expected
EDIT_S = 0.1  # a line that a key has changed
PAUSE_S = 0.5  # a clear shape in an unusual place
DOUBT_S = 1.0  # a shape that output can have too
UNKNOWN_S = 2.0
LOGIN_S = 5.0  # authorisation servers and shell start-up are slow, and print nothing

_ASKING: dict[Kind, State] = {
    "question": State.QUESTION,
    "username": State.QUESTION,
    "password": State.SECRET,
    "secret": State.SECRET,
}
_GAP = " " * 8
_PROMPT_LIKE = re.compile(r"(?=.*\w).{1,120}[>#$%»❯]\s*")
_QUESTION_LIKE = re.compile(r"(?=.*\w).{1,200}[?:]\s*")


class Judge:
    def __init__(self, rules: Rulebook, renderer: Renderer) -> None:
        self._rules, self._renderer = rules, renderer
        self.prompts = Prompts()
        self.patient = False  # a login is under way, so silence is not yet a silent console
        self.text_end: str | None = None  # the delimiter, while the device takes free text
        self.question = ""  # the latest
        self.device_echoes: bool | None = None

    def verdict(self, exchange: Exchange) -> Verdict:
        line, cursor = self._renderer.line, self._renderer.cursor
        if line[:cursor].strip() and line.startswith(_GAP, cursor):
            line = line[:cursor]  # a shell's clock at the right margin is no part of its prompt
        if exchange.finished:
            return self._after_prompt(exchange, line)
        if not exchange.entered:
            return self._while_typing(exchange, line)
        if exchange.echoed:
            return self._after_echo(exchange, line)
        return self._without_echo(exchange, line)

    def accept(self, verdict: Verdict, exchange: Exchange) -> None:
        """The silence has passed, so learn from it."""
        if exchange.entered and not exchange.finished and exchange.text.strip() and exchange.asked is State.PROMPT:
            self.device_echoes = exchange.echoed
            self.prompts.prove()
        if verdict.state is State.QUESTION:
            self.question = verdict.line
        if verdict.state is State.PROMPT:
            self.prompts.learn(verdict.line, doubted=verdict.silence_s >= DOUBT_S and bool(self.prompts))
            self.text_end = None
        elif verdict.state is State.INPUT and exchange.entered and self.text_end is None:
            self.text_end = self._announced_text(exchange) or self._rules.text_end_after_command(exchange.text)
        elif verdict.state is not State.INPUT:
            self.text_end = None

    def is_prompt(self, line: str) -> bool:
        """A known prompt, or a mode of one."""
        if self.prompts.is_known(line):
            return True
        return self.prompts.is_variant(line) and self._rules.kind(line) == "prompt"

    def asks(self, line: str) -> State | None:
        return _ASKING.get(self._rules.kind(line))

    def _after_echo(self, exchange: Exchange, line: str) -> Verdict:
        if not line.strip() or self._renderer.cursor < len(line.rstrip()):
            return self._at_line_end(exchange, line)
        if self.is_prompt(line):
            if exchange.interrupted and exchange.awaits_echo:
                return Verdict(State.PROMPT, LOGIN_S, line)  # the rest of the echo is due
            # An editor that repaints may be about to paint the command after this prompt once more.
            repaints = self._renderer.overwrites > exchange.overwrites_before
            unsure = repaints and exchange.text and not (exchange.head or exchange.copied)
            return Verdict(State.PROMPT, CLEAR_S if unsure else 0, line)
        kind = self._rules.kind(line)
        if kind in _ASKING:
            return Verdict(_ASKING[kind], CLEAR_S, line)
        if kind == "continuation":
            return Verdict(State.INPUT, CLEAR_S if line != exchange.base else 0, line)
        if kind == "progress":
            return RUNNING if self.prompts else Verdict(State.QUIET, LOGIN_S)
        if kind == "prompt" or (self.prompts.is_variant(line) and not self._rules.is_not_prompt(line)):
            return Verdict(State.PROMPT, CLEAR_S if self._expects(exchange, line) else DOUBT_S, line)
        if exchange.asked is State.QUIET and line == exchange.base:
            return Verdict(State.PROMPT, CLEAR_S, line)  # it took a command here and came back
        if self._rules.before_log(line) is not None:
            return self._at_line_end(exchange, line)
        if self._rules.is_not_prompt(line):
            return RUNNING if self.prompts else Verdict(State.QUIET, UNKNOWN_S)
        if _PROMPT_LIKE.fullmatch(line):
            return Verdict(State.PROMPT, DOUBT_S, line)
        if _QUESTION_LIKE.fullmatch(line):
            return Verdict(State.QUESTION, CLEAR_S if line == exchange.base else UNKNOWN_S, line)
        if self.prompts.length_in(line) and not exchange.text:
            return Verdict(State.INPUT, DOUBT_S, line)
        return Verdict(State.QUIET, UNKNOWN_S, line)

    def _at_line_end(self, exchange: Exchange, line: str) -> Verdict:
        """Nothing stands before the cursor, so the lines above it must tell."""
        last, logged = self._last_line(exchange, line)
        if logged and self.is_prompt(last):
            return Verdict(State.PROMPT, LOGIN_S if exchange.interrupted and exchange.awaits_echo else 0, last)
        if logged and not last and exchange.passed_prompt:
            return Verdict(State.PROMPT, 0, exchange.base)
        if self.text_end is not None and not (self.text_end and self.text_end in exchange.text):
            # Where a word ends the text, a blank line may end it too.
            return Verdict(State.INPUT, DOUBT_S if len(self.text_end) > 2 and not exchange.text else 0)
        if self._announced_text(exchange) is not None:
            return Verdict(State.INPUT, CLEAR_S)
        if not last and self._rules.text_end_after_command(exchange.text):
            return Verdict(State.INPUT, UNKNOWN_S)
        kind = self._rules.kind(last)
        if kind == "question" or (logged and kind in _ASKING):
            return Verdict(_ASKING[kind], PAUSE_S, last)
        if logged and kind == "prompt" and self._expects(exchange, last):
            return Verdict(State.PROMPT, PAUSE_S, last)
        recent = exchange.output_lines()[-4:]
        for earlier in recent:
            if len(earlier) > 1 and self.prompts.is_trusted(earlier):
                return Verdict(State.PROMPT, UNKNOWN_S, earlier)  # then a message in no known form
        glued = [text for text in recent[-1:] if self.prompts.length_in(text) > 2 and not exchange.shows_input(text)]
        if (exchange.passed_prompt or glued) and not exchange.finished:
            return Verdict(State.QUIET, LOGIN_S)  # the same, or a listing that quotes the prompt
        if self.prompts:
            return RUNNING
        return Verdict(State.QUIET, LOGIN_S if self.patient else UNKNOWN_S)

    def _without_echo(self, exchange: Exchange, line: str) -> Verdict:
        """A prompt here may be a repaint, or follow a log message, with the command yet to run."""
        if not exchange.heard:
            return RUNNING if self.prompts or exchange.asked is not State.QUIET else Verdict(State.QUIET, UNKNOWN_S)
        if not exchange.new_lines and line != exchange.base and line.startswith(exchange.base):
            asked = self.asks(line[len(exchange.base) :].removeprefix(exchange.text))
            if asked:
                return Verdict(asked, PAUSE_S, line)
            if self.is_prompt(line[len(exchange.base) :]) or not exchange.base:
                return self._doubted(self._after_echo(exchange, line[len(exchange.base) :]), DOUBT_S)
            return RUNNING if self.prompts else Verdict(State.QUIET, UNKNOWN_S)
        verdict = self._after_echo(exchange, line)
        spoke = any(not self._rules.is_log(text) and not self.is_prompt(text) for text in exchange.output_lines())
        if self.device_echoes is False and exchange.new_lines and (spoke or len(exchange.output_lines()) < 2):
            return verdict
        echo_is_due = self.device_echoes or any(map(self._rules.is_log, exchange.output_lines()))
        if echo_is_due and not spoke and exchange.text.strip() and exchange.asked is State.PROMPT:
            return RUNNING
        return self._doubted(verdict, DOUBT_S)

    def _while_typing(self, exchange: Exchange, line: str) -> Verdict:
        asks_help = exchange.text.endswith("?")
        if not exchange.heard and exchange.asked is not State.RUNNING:
            if exchange.text.strip() and not exchange.edited:
                return Verdict(State.INPUT, UNKNOWN_S, line)
            return self._doubted(self._typed_line(exchange, line), PAUSE_S)
        verdict = self._typed_line(exchange, line)
        return self._doubted(verdict, DOUBT_S) if asks_help and not exchange.new_lines else verdict

    def _typed_line(self, exchange: Exchange, line: str) -> Verdict:
        base, moved_on = exchange.base.rstrip(), exchange.new_lines > 0
        if moved_on and not line.strip():
            last, logged = self._last_line(exchange, line)
            if logged and (not last or exchange.shows_input(last)) and exchange.text.strip():
                return Verdict(State.INPUT, EDIT_S, line)
        if self.is_prompt(line):
            # The device may be about to paint the pending text again.
            if exchange.asked is State.PROMPT and exchange.text.strip("? ") and not exchange.edited:
                return Verdict(State.PROMPT, PAUSE_S, line)
            return Verdict(State.PROMPT, 0 if moved_on else CLEAR_S, line)
        if exchange.asked in (State.QUESTION, State.SECRET):
            if moved_on or not line.startswith(base) or line[len(base) :].strip() not in exchange.text:
                return self._after_echo(exchange, line)
            return Verdict(State.INPUT if exchange.text else exchange.asked, EDIT_S, line)
        on_line = self.prompts.length_in(line) or (base and line.startswith(base) and line.rstrip() != base)
        if exchange.asked is State.RUNNING and not (
            self.prompts.length_in(line) and (moved_on or self.is_prompt(base))
        ):
            # A command that is still running may echo keys too.
            verdict = self._after_echo(exchange, line)
            return RUNNING if verdict.state in (State.QUIET, State.INPUT) and self.prompts else verdict
        if on_line or exchange.shows_input(line):
            complete = exchange.shows_input(line) and not exchange.edited
            return Verdict(State.INPUT, 0 if complete else EDIT_S, line)
        return self._after_echo(exchange, line)

    def _after_prompt(self, exchange: Exchange, line: str) -> Verdict:
        """The device spoke by itself after its prompt."""
        prompt = self.prompts.latest
        if self.prompts.is_trusted(prompt) or self._rules.is_log(line[self.prompts.length_in(line) :]):
            verdict = self._after_echo(exchange, line)
            if verdict.state is State.RUNNING or not line.strip():
                return verdict if verdict.state is State.QUESTION else Verdict(State.PROMPT, 0, prompt)
            return verdict
        return self._after_echo(exchange, line)

    def _last_line(self, exchange: Exchange, line: str) -> tuple[str, bool]:
        """The last line that is no log message, and whether any followed it."""
        logged = False
        for text in reversed([*exchange.output_lines(), *([line] if line.strip() else [])]):
            length = self.prompts.length_in(text)
            before_log = text[:length] if length and self._rules.is_log(text[length:]) else self._rules.before_log(text)
            if before_log != "":
                return (text, logged) if before_log is None else (before_log, True)
            logged = True
        return "", logged

    def _announced_text(self, exchange: Exchange) -> str | None:
        lines = exchange.output_lines()
        return self._rules.text_end_after_notice(lines[-1]) if lines else None

    def _expects(self, exchange: Exchange, line: str) -> bool:
        """Whether a prompt never seen before is likely now: a login, a hop or a new name."""
        if not self.prompts or exchange.asked is State.SECRET or self.prompts.is_variant(line):
            return True
        if self._rules.commands.is_hop(exchange.text):
            return True
        name = name_in(line).rpartition("@")[2]
        return len(name) > 1 and any(word.strip('"').startswith(name) for word in re.split("[ =]", exchange.text)[1:])

    @staticmethod
    def _doubted(verdict: Verdict, silence_s: float) -> Verdict:
        return verdict._replace(silence_s=max(verdict.silence_s, silence_s))
