"""The union of all dialects. Every rule applies to every device, so nobody has to name a vendor."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ntm.dialects.commands import Classifier
from ntm.dialects.schema import Dialect, Kind, Pager
from ntm.keys import CLEAR_LINE
from ntm.masking.rules import MaskRules

_LOOK_BACK = 240  # prompts, questions and markers are short, and matching must not grow with a line


class Marker(NamedTuple):
    pager: Pager
    start: int


def _any_of(patterns: Iterable[str], template: str = "(?:{})") -> re.Pattern[str]:
    return re.compile(template.format("|".join(f"(?:{pattern})" for pattern in patterns) or "(?!)"))


class Rulebook:
    def __init__(self, dialects: Sequence[Dialect]) -> None:
        def listed(*names: str) -> list[str]:
            every = (item for dialect in dialects for name in names for item in getattr(dialect, name))
            return list(dict.fromkeys(every))

        whole, ending, opening = r"^\s*+(?:{})\s*+$", r"(?i)(?:{})\s*+$", r"^\s*+(?:{})"
        # In order of precedence: `New password>` is no prompt, and `One-time password:` no password.
        self._kinds: list[tuple[Kind, re.Pattern[str]]] = [
            ("question", _any_of(listed("questions", "one_key_questions"), ending)),
            ("secret", _any_of(listed("secrets"), ending)),
            ("password", _any_of(listed("passwords"), ending)),
            ("username", _any_of(listed("usernames"), ending)),
            ("continuation", _any_of(listed("continuations"), whole)),
            ("progress", _any_of(listed("progress"), ending)),
            ("other", _any_of(listed("not_prompts"), whole)),
            ("prompt", _any_of(listed("prompts"), whole)),
        ]
        self.is_not_prompt = dict(self._kinds)["other"].match
        self.is_one_key = _any_of(listed("one_key_questions"), ending).search
        self.is_error = _any_of(listed("errors"), opening).match
        self.is_log = _any_of(listed("logs"), opening).match
        self._log_anywhere = _any_of(listed("logs"), r"(?=.{{0,80}}%)(?:{})")
        self.is_login_failure = _any_of(listed("login_failures"), "(?i)(?:{})").search
        self.asks_to_save = _any_of(listed("saving_questions"), "(?i)(?:{})").search
        self._menus = [re.compile(pattern) for pattern in listed("menus")]
        self._text_commands = [re.compile(pattern) for pattern in listed("text_commands")]
        self._text_notices = [re.compile(pattern) for pattern in listed("text_notices")]
        pagers = [pager for dialect in dialects for pager in dialect.pagers]
        self._pagers = [(pager, _any_of([pager.marker], r"{}\s*$")) for pager in pagers]
        self._clearing = [rule for dialect in dialects for rule in dialect.clear_line]
        self.commands = Classifier([dialect.commands for dialect in dialects])
        self.masks = MaskRules(dialects)
        self.kind = lru_cache(maxsize=128)(self._kind)
        self.marker = lru_cache(maxsize=128)(self._marker)

    def _kind(self, line: str) -> Kind:
        """What an unfinished line looks like, knowing nothing about the session."""
        if self.marker(line):
            return "pager"
        start = max(0, len(line) - _LOOK_BACK)
        return next((kind for kind, pattern in self._kinds if pattern.search(line, start)), "other")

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

    def menu_in(self, prompt: str) -> str:
        """The path that the prompt shows, which the device puts before each command."""
        return next((found[1] for pattern in self._menus if (found := pattern.search(prompt))), "")

    def clear_line_key(self, prompt: str) -> str:
        return next((rule.key for rule in self._clearing if re.fullmatch(rule.prompt, prompt)), CLEAR_LINE)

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
