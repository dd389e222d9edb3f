"""Removes known values from text, whole or in pieces."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import takewhile

from ntm.finder import Finder
from ntm.masking.spans import Span
from ntm.masking.vault import REDACTED, is_plain_word

# A finished line is not kept waiting for less than this much of a secret: many lines end in its first letter.
TELLING = 3
_LINE_BREAK = r"(?:\\?\n[ \t]*)?"
_MAY_BE_ERASED = re.compile(r"\s*(?:[-<(\[M].*|..?)?")  # the start of a pager's marker, or a slip of an editor


@lru_cache(maxsize=512)
def _pattern(value: str) -> re.Pattern[str]:
    """Any form of the value, with a line break anywhere."""

    def breakable(text: str) -> str:
        return _LINE_BREAK.join(r"(?: |(?=\n))" if char == " " else re.escape(char) for char in text)

    return re.compile("|".join(map(breakable, _forms(value))))


@lru_cache(maxsize=512)
def _forms(value: str) -> list[str]:
    """A line end or a broken escape sequence may take the first letters away."""
    rests = [value[cut:] for cut in range(1, TELLING)]
    return [value, *(rest for rest in rests if len(rest) >= 6 and not is_plain_word(rest))]


def redact(text: str, values: tuple[str, ...], stand_in: Callable[[str], str] = lambda _: REDACTED) -> str:
    if not (values and _finder_of_ends(values).finds_any_in(text)):
        return text
    for start, end, value in _ends(values):
        if start in text or end in text:
            text = _pattern(value).sub(lambda found: stand_in(found[0]), text)
    return text


def spans_of(line: str, values: tuple[str, ...], *, is_unfinished: bool) -> list[Span]:
    spans = [found.span() for value in values for found in _pattern(value).finditer(line)]
    start = unfinished_start(line, values) if is_unfinished else None
    return spans if start is None or len(line) - start < TELLING else [*spans, (start, len(line))]


@lru_cache(maxsize=16)
def _ends(values: tuple[str, ...]) -> list[tuple[str, str, str]]:
    """One line break leaves one of a value's ends whole, and `in` is much faster than the pattern."""
    halves = {value: max(1, min(len(value) // 2, 16)) for value in sorted(values, key=len, reverse=True)}
    return [(value[:half].strip(), value[-half:].strip(), value) for value, half in halves.items()]


@lru_cache(maxsize=16)
def _finder_of_ends(values: tuple[str, ...]) -> Finder:
    return Finder(half for start, end, _ in _ends(values) for half in (start, end))


def redact_pieces(text: str, values: Iterable[str]) -> str:
    """Also removes any four letters in a row of a value. For an echo, which an editor may cut anywhere."""
    hidden = bytearray(len(text))
    for value in values:
        size = min(4, len(value))
        for piece in {value[start : start + size] for start in range(len(value) - size + 1)}:
            for found in re.finditer(f"(?={re.escape(piece)})", text):
                hidden[found.start() : found.start() + size] = b"\1" * size
    for run in reversed(list(re.finditer(b"\1+", hidden))):
        text = text[: run.start()] + REDACTED + text[run.end() :]
    return text


def wrapped_start(lines: str, values: Sequence[str]) -> int | None:
    """Where a value may begin that runs past the last of these finished lines."""
    text = lines[:-1].removesuffix("\\")
    starts = []
    for value in values:
        start = text.find(value[:TELLING], max(0, len(text) - 2 * len(value)))
        while start >= 0:
            if value.startswith(re.sub(r"\\?\n[ \t]*", "", text[start:])) and not text.endswith("\n"):
                starts.append(start)
            start = text.find(value[:TELLING], start + 1)
    return min(starts, default=None)


def unfinished_start(line: str, values: Sequence[str]) -> int | None:
    """Where a value may begin in an unfinished line: at its end, or before a pager's marker."""
    starts = []
    for value in (form for whole in values for form in _forms(whole)):
        start = line.find(value[0], max(0, len(line) - len(value) - 80))
        while start >= 0:
            end = start + sum(takewhile(bool, map(str.__eq__, value, line[start:])))
            if end == len(line) or (end - start >= TELLING and _MAY_BE_ERASED.fullmatch(line, end)):
                starts.append(start)
            start = line.find(value[0], start + 1)
    return min(starts, default=None)
