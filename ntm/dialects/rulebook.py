"""All dialects together. What protects applies to every device; what permits, only where its family can be."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ntm.dialects.commands import Classifier
from ntm.dialects.schema import Dialect, Kind, LogBlock, Pager
from ntm.keys import CLEAR_LINE

_LOOK_BACK = 240  # prompts, questions and markers are short, and matching must not grow with a line
_WHOLE, _ENDING, _OPENING = r"^\s*+(?:{})\s*+$", r"(?i)(?:{})\s*+$", r"^\s*+(?:{})"
_ASKING: tuple[Kind, ...] = ("question", "secret", "password", "username")


class Marker(NamedTuple):
    pager: Pager
    start: int


def _any_of(patterns: Iterable[str], template: str = "(?:{})") -> re.Pattern[str]:
    return re.compile(template.format("|".join(f"(?:{pattern})" for pattern in patterns) or "(?!)"))


def _listed(dialects: Sequence[Dialect], *names: str) -> list[str]:
    return list(dict.fromkeys(item for dialect in dialects for name in names for item in getattr(dialect, name)))


class Permits:
    """What the dialects of one device's possible families allow ntm to type."""

    def __init__(self, dialects: Sequence[Dialect]) -> None:
        self.is_line_question = _any_of(_listed(dialects, "line_questions"), _ENDING).search
        self._clearing = [rule for dialect in dialects for rule in dialect.clear_line]

    def clear_line_key(self, prompt: str) -> str:
        return next((rule.key for rule in self._clearing if re.fullmatch(rule.prompt, prompt)), CLEAR_LINE)


class Rulebook:
    def __init__(self, by_name: Mapping[str, Dialect]) -> None:
        self._by_name = by_name
        self.dialects = dialects = list(by_name.values())

        def listed(*names: str) -> list[str]:
            return _listed(dialects, *names)

        # In order of precedence: `New password>` is no prompt, and `One-time password:` no password.
        self._kinds: list[tuple[Kind, re.Pattern[str]]] = [
            ("question", _any_of(listed("questions", "one_key_questions", "line_questions"), _ENDING)),
            ("secret", _any_of(listed("secrets"), _ENDING)),
            ("password", _any_of(listed("passwords"), _ENDING)),
            ("username", _any_of(listed("usernames"), _ENDING)),
            ("continuation", _any_of(listed("continuations"), _WHOLE)),
            ("progress", _any_of(listed("progress"), _ENDING)),
            ("other", _any_of(listed("not_prompts"), _WHOLE)),
            ("prompt", _any_of(listed("prompts"), _WHOLE)),
        ]
        self.is_not_prompt = dict(self._kinds)["other"].match
        self.is_one_key = _any_of(listed("one_key_questions"), _ENDING).search
        self.is_error = _any_of(listed("errors"), _OPENING).match
        self._glued_error = _any_of(listed("errors"), r"(?<=[a-z\d.])(?: {{2,}}+)?(?:{})")
        self.is_log = _any_of(listed("logs"), _OPENING).match
        self._log_anywhere = _any_of(listed("logs"), r"(?=.{{0,80}}%)(?:{})")
        self._log_lines = _any_of(listed("logs"), r"(?m)(?:[ \t]*+(?:{}).*+\n)*+")
        self._blocks = [block for dialect in dialects for block in dialect.log_blocks]
        starts = [block.start for block in self._blocks]
        self._block_start = _any_of(starts, _OPENING)
        self.next_log = _any_of([*listed("logs"), *starts], r"(?m)\n[ \t]*+(?:{})").search
        self.is_login_failure = _any_of(listed("login_failures"), "(?i)(?:{})").search
        self.asks_to_save = _any_of(listed("saving_questions"), "(?i)(?:{})").search
        self._menus = [re.compile(pattern) for pattern in listed("menus")]
        self._text_commands = [re.compile(pattern) for pattern in listed("text_commands")]
        self._text_notices = [re.compile(pattern) for pattern in listed("text_notices")]
        pagers = [pager for dialect in dialects for pager in dialect.pagers]
        self._pagers = [(pager, _any_of([pager.marker], r"{}\s*$")) for pager in pagers]
        self.commands = Classifier([dialect.commands for dialect in dialects])
        self.kind = lru_cache(maxsize=512)(self._kind)
        self.marker = lru_cache(maxsize=512)(self._marker)
        self.permits = lru_cache(maxsize=64)(self._permits)

    def _kind(self, line: str) -> Kind:
        """What an unfinished line looks like, knowing nothing about the session."""
        if self.marker(line):
            return "pager"
        start = max(0, len(line) - _LOOK_BACK)
        return next((kind for kind, pattern in self._kinds if pattern.search(line, start)), "other")

    def asks(self, line: str) -> bool:
        return self.kind(line) in _ASKING

    def _marker(self, line: str) -> Marker | None:
        start, best = max(0, len(line) - _LOOK_BACK), None
        for pager, pattern in self._pagers:
            found = pattern.search(line, start)
            if found and (best is None or found.start() < best.start):
                best = Marker(pager, found.start())
        return best

    def before_log(self, line: str) -> str | None:
        """What stands before a log message in the line; None if it holds none.

        In mid-line only a message with a %FACILITY counts, since listings hold bare times too.
        """
        if self.is_log(line):
            return ""
        found = "%" in line and self._log_anywhere.search(line, 0, 2 * _LOOK_BACK)
        return line[: found.start()] if found else None

    def error_glued_to(self, message: str) -> str:
        """A refusal that starts right after the message's last letter."""
        for found in self._glued_error.finditer(message):
            start = found.start()
            rest = message[start:]
            # A pattern that takes any word also matches a letter earlier or later, and so marks no joint.
            is_word = rest[0].isalnum() and (self.is_error(message[start - 1 :]) or self.is_error(rest[1:]))
            if not is_word:
                return rest
        return ""

    def end_of_logs(self, lines: str, start: int, stop: int) -> int:
        """Where the run of log lines ends that begins at `start`."""
        found = self._log_lines.match(lines, start, stop)
        return found.end() if found else start

    def log_block(self, line: str) -> LogBlock | None:
        """The kind of multi-line message that this line starts."""
        if not self._block_start.match(line):
            return None
        return next((block for block in self._blocks if re.match(block.start, line.lstrip())), None)

    def families_of(self, prompt: str, greeting: str) -> frozenset[str]:
        """The dialects that a device can belong to. With no prompt yet, those that its greeting names."""
        named = {
            name
            for name, dialect in self._by_name.items()
            if not (prompt and dialect.family.prompts)
            and any(re.search(banner, greeting) for banner in dialect.family.banners)
        }
        return (
            self.families_with(prompt, [name for name in self._by_name if self._by_name[name].family.prompts]) | named
        )

    def families_with(self, prompt: str, candidates: Iterable[str]) -> frozenset[str]:
        """Those of the candidates that can show this prompt."""
        shapes = {name: self._by_name[name].family.prompts for name in candidates}
        text = prompt.strip()[-_LOOK_BACK:]
        return frozenset(
            name for name, own in shapes.items() if not own or any(re.fullmatch(shape, text) for shape in own)
        )

    def _permits(self, families: frozenset[str]) -> Permits:
        def applies(name: str, dialect: Dialect) -> bool:
            return name in families or not (dialect.family.prompts or dialect.family.banners)

        return Permits([dialect for name, dialect in self._by_name.items() if applies(name, dialect)])

    def menu_in(self, prompt: str) -> str:
        """The path that the prompt shows, which the device puts before each command."""
        return next((found[1] for pattern in self._menus if (found := pattern.search(prompt))), "")

    def text_end_after_command(self, command: str) -> str | None:
        """The delimiter, if this command starts free text and does not also end it."""
        for pattern in self._text_commands:
            if (found := pattern.match(command)) and found[1] not in command[found.end() :]:
                return found[1]
        return None

    def text_end_after_notice(self, line: str) -> str | None:
        """The delimiter ("" if none is named), if the device says here that it takes free text."""
        for pattern in self._text_notices:
            if found := pattern.search(line):
                return found[1] if pattern.groups else ""
        return None
