"""A device that knows the truth: what it waits for, what it ran and what it printed."""

import asyncio
import re
from collections import deque
from collections.abc import Callable, Generator
from dataclasses import dataclass
from enum import StrEnum
from random import Random

from tests.simulation.families import Echo, Question
from tests.simulation.manner import Manner

USER, PASSWORD = "ops", "Vq7-login-Lr2x"
# Marks a place where the bytes so far are exactly those of a device that waits. No reader could tell a
# pause there from the end of the reply, so the link makes none. docs/devices.md lists these places.
NO_PAUSE = "\uf000"
POSITION_QUERY = "\x1b[6n"
_POSITION = re.compile(r"\x1b\[\d+;\d+R")
_SEQUENCE = re.compile(r"\x1b\[\d*[A-Za-z]")
_PAGE_ROWS = 3
_EDITOR_WIDTH = 16
_MAX_LOGS = 70
_LINES_TO_LEARN = 3  # before ntm can be sure to have seen one whole echo and its copy
_AFTER_SECRETS = "end of secrets\r\n"
_KEY = object()
Steps = Generator[object, str, object]


class Waits(StrEnum):
    """The values are those of the states that tell the truth about each."""

    NOTHING = "running"
    COMMAND = "prompt"
    REST_OF_LINE = "input"
    ANSWER = "question"
    SECRET = "secret"
    PAGE_KEY = "pager"


@dataclass(frozen=True)
class Job:
    """What a command does, in this order."""

    pause_s: float = 0
    pauses_after: str = ""  # unfinished text that stands during the pause
    rows: int = 0
    page_s: float = 0  # between pages, after the key for all
    look_alike: str = ""  # a line of output; PROMPT stands for the prompt
    secret_lines: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
    answer_pause_s: float = 0
    asks_secret: bool = False
    refused_by: frozenset[int] = frozenset()
    switches_mode: bool = False

    @property
    def reads_no_key(self) -> bool:
        return self.rows <= _PAGE_ROWS and not self.questions and not self.asks_secret


class Device:
    def __init__(self, number: int, manner: Manner, jobs: dict[str, Job], chance: Random) -> None:
        self.number, self._manner, self._jobs, self._chance = number, manner, jobs, chance
        self._family, self._loop = manner.family, asyncio.get_running_loop()
        self.waits = Waits.NOTHING
        self.question: Question | None = None
        self.job = Job()
        self.begun: list[str] = []
        self.refused: list[str] = []
        self.messages: list[str] = []
        self.has_ignored_key = False  # at the present marker
        self.queries = 0  # that are still unanswered
        self._keys: deque[str] = deque()
        self._output: list[str] = []
        self._line = ""  # what a repaint would draw
        self._mode = self._rows = 0
        self._has_repainted_text = False
        self._steps = self._run()
        self._pause: asyncio.TimerHandle | None = None

    def start(self, write: Callable[[str], None], is_congested: Callable[[], bool]) -> None:
        self._write, self._is_congested = write, is_congested
        self._advance(None)
        if self._manner.log_interval_s:
            self._loop.call_later(self._chance.uniform(0, self._manner.log_interval_s), self._log_by_the_clock)

    @property
    def has_unread_keys(self) -> bool:
        return bool(self._keys)

    def receive(self, text: str) -> None:
        self._keys.extend(_POSITION.sub("", text))
        if self._pause and "\x03" in text:
            self._pause.cancel()
            self._keys.clear()
            self._output.append("^C\r\n")
            self._steps = self._take_commands()
            self._advance(None)
        elif self._keys and not self._pause:
            self._advance(self._keys.popleft())

    def _advance(self, key: str | None) -> None:
        self._pause, self.waits = None, Waits.NOTHING
        while (step := self._steps.send(key)) is _KEY and self._keys:
            key = self._keys.popleft()
        if step is not _KEY:
            self.waits, self._pause = Waits.NOTHING, self._loop.call_later(step, self._advance, None)
        text, self._output = "".join(self._output), []
        self._write(text, True)

    def _say(self, text: str, *, whole: bool = False) -> None:
        """A message may fall at any byte. One with no line end would make `whole` text unreadable, so spares it."""
        if text and self._chance.random() < self._manner.log_chance:
            cut = 0 if whole and not self._manner.ends_logs else self._chance.randrange(len(text))
            inside = any(found.start() < cut < found.end() for found in _SEQUENCE.finditer(text))
            if not inside and NO_PAUSE not in text:
                self._output += [text[:cut], self._message()]
                text = text[cut:]
        self._output.append(text)

    def _message(self) -> str:
        if len(self.messages) >= _MAX_LOGS:
            return ""
        is_alarm = self._family.alarm and self._chance.random() < 0.7
        text = self._family.alarm if is_alarm else self._family.log
        self.messages.append(text := text.replace("TOKEN", f"m{self.number}x{len(self.messages)};"))
        return f"\r\n{text}\r\n" if self._manner.ends_logs else f"\r\n{text}"

    def _log_by_the_clock(self) -> None:
        if not self._is_congested() and (message := self._message()):
            self._write(message + (self._line if self._manner.repaints else ""), False)
        if len(self.messages) < _MAX_LOGS:
            self._loop.call_later(self._manner.log_interval_s, self._log_by_the_clock)

    def _show(self, text: str) -> None:
        """Draws what the device is going to wait at."""
        self._say(text, whole=True)
        self._line = "" if text.endswith("\n") else text

    def _key(self, waits: Waits) -> Steps:
        self.waits = waits
        return (yield _KEY)

    def _run(self) -> Steps:
        self._say("\r\n##########\r\n# lab #\r\n\r\n")
        if self._manner.asks_login:
            yield from self._read_line("Username: ", Waits.ANSWER)
            yield from self._read_line("Password: ", Waits.SECRET)
            yield self._chance.choice([0, 1.5])
        yield from self._take_commands()

    def _prompt(self) -> str:
        return self._family.prompts[self._mode].replace("NAME", f"sw{self.number}")

    def _take_commands(self) -> Steps:
        while True:
            self.question, self.job = None, Job()
            command = yield from self._read_line(self._prompt(), Waits.COMMAND)
            if command is not None:
                self.begun.append(command)
                self.job = self._jobs.get(command, Job())
                yield from self._do(command, self.job)

    def _read_line(self, label: str, waits: Waits) -> Steps:
        """Returns None after Ctrl-C."""
        self._show(label)
        text, is_command = "", waits is Waits.COMMAND
        echoes = waits is not Waits.SECRET and self._manner.echo is not Echo.ABSENT
        log_before = self._chance.randrange(24) if self._chance.random() < self._manner.log_chance else None
        while True:
            key = yield from self._key(Waits.REST_OF_LINE if text else waits)
            if len(text) == log_before:
                self._interrupt_editor(label, text if echoes else "", key)
            if key in "\r\x03":
                break
            if key == "?" and is_command:
                self._output.append("?\r\n" if echoes else "\r\n")
                self._say("  item  One item\r\n  <cr>\r\n\r\n")
                self._show(label + text)
            elif key == self._family.clear_key:
                self._output.append("\b \b" * len(text))
                text, self._line = "", label
            elif key >= " ":
                text += key
                if echoes:
                    self._output.append(self._echo(label, text) if is_command else key)
                    self._line = label + text
        self._line = ""
        self._output.append("\r\n")
        if key == "\r" and is_command and text and self._manner.echo is Echo.REPAINTED:
            self._output.append(f"\r{label}{NO_PAUSE if len(self.begun) < _LINES_TO_LEARN else ''}{text}\r\n")
        return text if key == "\r" else None

    def _echo(self, label: str, text: str) -> str:
        if self._manner.echo is Echo.REPAINTED:
            return f"\r{label}{text}"
        if self._manner.echo is Echo.SCROLLED and len(text) > _EDITOR_WIDTH:
            return "\b" * _EDITOR_WIDTH + "$" + text[1 - _EDITOR_WIDTH :]
        return text[-1]

    def _interrupt_editor(self, label: str, shown: str, next_key: str) -> None:
        if not (message := self._message()):
            return
        self._output.append(message)
        if self._manner.repaints:
            # The whole line, one message and the prompt are also what a command that logs looks like.
            looks_done = next_key == "\r" and shown and not self._has_repainted_text
            self._output.append(label + (NO_PAUSE if looks_done else "") + shown)
            self._has_repainted_text |= bool(shown) and self.waits is Waits.REST_OF_LINE and label == self._prompt()

    def _do(self, command: str, job: Job) -> Steps:
        if job.pause_s:
            self._say(job.pauses_after)
            yield job.pause_s
            self._say("\r\n" if job.pauses_after else "")
        if self.number in job.refused_by:
            self.refused.append(command)
            self._say(self._family.refusal, whole=True)
            return
        if job.look_alike:
            self._say(job.look_alike.replace("PROMPT", self._prompt().rstrip() + NO_PAUSE) + "\r\n")
        if job.secret_lines:
            self._print_secrets(job.secret_lines)
        yield from self._list(job.rows)
        for question in job.questions:
            if not (yield from self._ask(question)):
                break
        if job.asks_secret:
            yield from self._read_line("Password: ", Waits.SECRET)
        if job.switches_mode:
            self._mode = (self._mode + 1) % len(self._family.prompts)

    def _print_secrets(self, lines: tuple[str, ...]) -> None:
        """Where messages follow a secret or its name, the next line may be the secret's rest, and is masked too."""
        for line in lines:
            self._say(line + "\r\n")
        messages = len(self.messages)
        self._say(_AFTER_SECRETS)
        if len(self.messages) > messages and not self._manner.ends_logs:  # so it may have had no line of its own
            self._output.append(_AFTER_SECRETS)

    def _list(self, count: int) -> Steps:
        shows_all = False
        for index in range(count):
            self._rows += 1
            start, end = "port is up, ", f"r{self.number}x{self._rows};\r\n"
            starts_page = index and not index % _PAGE_ROWS
            if starts_page and shows_all:
                yield self.job.page_s
            elif starts_page:
                if self._manner.pages_in_mid_line and "\b" in self._family.erasure:
                    self._say(start)
                    start = ""
                key = yield from self._wait_at_marker()
                shows_all = key.lower() == self._manner.key_for_all
                if key != " " and not shows_all:
                    self._say("" if start else "\r\n")
                    return
            self._say(start + end)

    def _wait_at_marker(self) -> Steps:
        self._say(self._family.marker, whole=True)
        if self._manner.queries_at_pager:
            self._output.append(POSITION_QUERY)
            self.queries += 1
        key = yield from self._key(Waits.PAGE_KEY)
        while key.lower() == self._manner.key_for_all and self._manner.ignores_key_for_all:
            self.has_ignored_key = True
            key = yield from self._key(Waits.PAGE_KEY)
        self.has_ignored_key = False
        self._say(self._family.erasure, whole=True)
        return key

    def _ask(self, question: Question) -> Steps:
        self.question = question
        if question.takes_one_key:
            self._show(question.text)
            answer = yield from self._key(Waits.ANSWER)
            self._line = ""
            self._output.append(answer if answer.isprintable() and self._manner.echo is not Echo.ABSENT else "")
        else:
            answer = yield from self._read_line(question.text, Waits.ANSWER)
        self.question = None
        if self.job.answer_pause_s:
            yield self.job.answer_pause_s
        self._say("\r\n" if question.takes_one_key else "")
        return answer in ("y", "yes", "\r")
