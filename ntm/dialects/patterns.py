"""Joins the patterns of several dialects into one."""

import re
from collections.abc import Iterable, Sequence

from ntm.dialects.schema import Dialect

WHOLE, ENDING, OPENING, ANYWHERE = r"^\s*+(?:{})\s*+$", r"(?i)(?:{})\s*+$", r"^\s*+(?:{})", r"(?i)(?:{})"


def any_of(patterns: Iterable[str], template: str) -> re.Pattern[str]:
    return re.compile(template.format("|".join(f"(?:{pattern})" for pattern in patterns) or "(?!)"))


def listed(dialects: Sequence[Dialect], *names: str) -> list[str]:
    return list(dict.fromkeys(item for dialect in dialects for name in names for item in getattr(dialect, name)))
