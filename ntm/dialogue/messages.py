"""Tells log lines and alarms from the exchange. This is the only place that looks for them."""

import re
from typing import NamedTuple

from ntm.dialects.rulebook import Rulebook
from ntm.dialects.schema import LogBlock
from ntm.dialogue.prompts import Prompts

# Bulk output is not read line by line. Only its first lines can be an echo or a refusal, and only a
# message near its end can hide what the device waits at. One in its middle can still cut a secret's line.
_FIRST_LINES = 4
_LAST_CHARACTERS = 2048
_LOOK_BACK = 100
_SIGNS_OF_MESSAGES = {":": re.compile(r":[0-5]\d:[0-5]\d(?:[ .+-]|: )"), "%": re.compile("%[%A-Z]")}
_MAY_WAIT = re.compile(r"[>#$%\]):?-]\s*$|[Qq]uit")  # a marker that lists its keys may end in any word
_JOINT = re.compile(r"(?<=[a-z\d.])(?=[A-Z]| {2,}[A-Z])")


class Passage(NamedTuple):
    """Finished lines: either the exchange's own, or messages."""

    text: str
    messages: int = 0
    before: str = ""  # text of the exchange on which a message was printed
    after: str = ""  # and text that was printed on a message with no line end
    is_block: bool = False


class Sieve:
    def __init__(self, rules: Rulebook, prompts: Prompts) -> None:
        self._rules, self._prompts = rules, prompts
        self._block: LogBlock | None = None
        self._block_lines = 0
        self._is_short_read = True  # a listing of the log is not searched for refusals

    def sift(self, lines: str) -> list[Passage]:
        passages: list[Passage] = []
        position = own_start = own_lines = 0
        self._is_short_read = len(lines) < _LAST_CHARACTERS
        search_from = 0 if self._is_short_read or _may_hold_message(lines) else len(lines) - _LAST_CHARACTERS
        while position < len(lines):
            if own_lines >= _FIRST_LINES and not self._block:
                position = self._skip_own_lines(lines, max(position, search_from), position)
            end = lines.index("\n", position) + 1
            if message := self._finished_message(lines[position:end]):
                if len(lines) - end > _LAST_CHARACTERS and not (message.before or self._block):
                    end = self._rules.end_of_logs(lines, end, len(lines) - _LAST_CHARACTERS)
                    message = Passage(lines[position:end], lines.count("\n", position, end))
                if own_start < position:
                    passages.append(Passage(lines[own_start:position]))
                passages.append(message)
                own_start = end
            else:
                own_lines += 1
            position = end
        if own_start < len(lines):
            passages.append(Passage(lines[own_start:]))
        return passages

    def is_message(self, line: str) -> bool:
        """Whether the unfinished line is one, from its start."""
        return bool(self._block or self._rules.is_log(line))

    def message_in(self, line: str) -> Passage | None:
        """For a line that may be unfinished."""
        prompt_length = self._prompts.length_in(line)
        if prompt_length == len(line):
            return None
        if prompt_length and self._rules.is_log(line[prompt_length:]):
            return Passage(line, 1, line[:prompt_length])
        before = self._rules.before_log(line)
        return None if before is None else Passage(line, 1, before, self._text_after(line[len(before) :]))

    def _skip_own_lines(self, lines: str, search_from: int, position: int) -> int:
        """Where the next line starts that is worth a look."""
        found = self._rules.next_log(lines, search_from - 1)
        end = found.start() if found else len(lines) - 1
        if inside := self._rules.next_log_in_line(lines, search_from, end):
            end = inside.start()
        return max(position, lines.rfind("\n", 0, end) + 1)

    def _finished_message(self, text: str) -> Passage | None:
        line = text[:-1]
        if self._block and (self._block_lines >= self._block.lines or self._prompts.length_in(line)):
            self._block = None  # its end never came
        if self._block:
            self._block_lines += 1
            if re.match(self._block.end, line.lstrip()):
                self._block = None
            return Passage(text, 1, is_block=True)
        if block := self._rules.log_block(line):
            self._block, self._block_lines = block, 1
            return Passage(text, 1, is_block=True)
        message = self.message_in(line)
        return message and message._replace(text=text)

    def _text_after(self, message: str) -> str:
        """Some devices end no message, so what they print next goes on its line."""
        start = max(0, len(message) - _LOOK_BACK)
        if _MAY_WAIT.search(message, start):
            if prompt := self._prompts.at_end_of(message):
                return prompt
            if (marker := self._rules.marker(message)) and not marker.pager.weak:
                return message[marker.start :]
            endings = [message[joint.start() :] for joint in _JOINT.finditer(message, start)]
            if question := next(filter(self._rules.asks, reversed(endings)), ""):
                return question
        return self._rules.error_glued_to(message[start:]) if self._is_short_read else ""


def _may_hold_message(lines: str) -> bool:
    """Far quicker than the dialects' patterns: nearly every message has a time, or a %FACILITY."""
    return any(character in lines and sign.search(lines) for character, sign in _SIGNS_OF_MESSAGES.items())
