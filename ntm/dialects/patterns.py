"""Joins the patterns of several dialects into one."""

import re
from collections.abc import Iterable, Sequence

from ntm.dialects.schema import Dialect

WHOLE, ENDING, OPENING, ANYWHERE = r"^\s*+(?:{})\s*+$", r"(?i)(?:{})\s*+$", r"^\s*+(?:{})", r"(?i)(?:{})"
_ESCAPE_OR_SET = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]")
_INNERMOST_GROUP = re.compile(r"\([^()]*\)")


def any_of(patterns: Iterable[str], template: str) -> re.Pattern[str]:
    return re.compile(template.format("|".join(f"(?:{pattern})" for pattern in patterns) or "(?!)"))


def is_anchored(pattern: str) -> bool:
    """Whether it can match only at a line's start, so that a search through the line would be wasted."""
    outside_groups, removed = _ESCAPE_OR_SET.sub("", pattern), 1
    while removed:
        outside_groups, removed = _INNERMOST_GROUP.subn("", outside_groups)
    return pattern.startswith("^") and "|" not in outside_groups


def listed(dialects: Sequence[Dialect], *names: str) -> list[str]:
    return list(dict.fromkeys(item for dialect in dialects for name in names for item in getattr(dialect, name)))
