"""What differs between two outputs of one command, as rows for a reply."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ntm.masking.masked_text import MaskedText
from ntm.masking.vault import TOKEN
from ntm.sessions.output.edits import changes
from ntm.sessions.output.excerpt import MAX_LINES
from ntm.sessions.output.patterns import Pattern

_SPLIT_AT_A_TIME = 1 << 18
_MATCH_S = 5.0  # for all the lines


@dataclass(frozen=True)
class Narrowing:
    ignore: Pattern | None = None
    grep: Pattern | None = None
    context: int = 0


class Difference(NamedTuple):
    rows: list[tuple[int, str]]  # each with its place in the new text; one more than fit, if there are more
    changed: int
    matches: int  # of the changed lines, those that `grep` kept


class _Side(NamedTuple):
    shown: list[str]
    places: Sequence[int]  # of the lines that take part
    keys: list[str]  # what is compared of those


def difference(old: MaskedText, new: MaskedText, narrowing: Narrowing) -> Difference:
    """It is slow for a long text, and safe to run in a thread."""
    numbers: dict[str, int] = {}
    old_keys, new_keys = old.comparable(numbers), new.comparable(numbers)
    if old_keys == new_keys:
        return Difference([], 0, 0)
    deadline = time.monotonic() + _MATCH_S
    before, after = _side(old, old_keys, narrowing, deadline), _side(new, new_keys, narrowing, deadline)
    found = [
        ([before.places[index] for index in removed], [after.places[index] for index in added], _place(after, added))
        for removed, added in changes(before.keys, after.keys)
    ]
    changed = sum(len(removed) + len(added) for removed, added, _ in found)
    if grep := narrowing.grep:
        found = [
            (_matching(before, removed, grep, deadline), _matching(after, added, grep, deadline), place)
            for removed, added, place in found
        ]
    hunks = [_Hunk(*hunk) for hunk in found if hunk[0] or hunk[1]]
    matches = sum(len(hunk.removed) + len(hunk.added) for hunk in hunks)
    return Difference(_rows(before.shown, after.shown, hunks, narrowing.context), changed, matches)


class _Hunk(NamedTuple):
    removed: list[int]
    added: list[int]
    place: int  # in the new text


def _side(text: MaskedText, comparable: str, narrowing: Narrowing, deadline: float) -> _Side:
    shown = _lines_of(text.text)
    keys = _lines_of(comparable) if text.hidden else shown
    if not narrowing.ignore:
        return _Side(shown, range(len(keys)), keys)
    kept = [_without_ignored(key, narrowing.ignore, deadline) for key in keys]
    # A line of which nothing is left may come or go.
    places = [index for index, key in enumerate(kept) if key.strip() or key == keys[index]]
    return _Side(shown, places, [kept[index] for index in places])


def _lines_of(text: str) -> list[str]:
    """A piece at a time, since no other thread runs during a split."""
    lines: list[str] = []
    start = 0
    while start < len(text):
        end = text.find("\n", start + _SPLIT_AT_A_TIME) + 1 or len(text)
        lines += text[start:end].split("\n")[:-1]
        start = end
    return lines


def _without_ignored(key: str, ignore: Pattern, deadline: float) -> str:
    """A secret still counts unless a match covers its whole stand-in, whose number is no part of the output."""
    kept = ignore.without_matches(key, deadline - time.monotonic())
    if kept == key or not (tokens := list(TOKEN.finditer(key))):
        return kept
    spans = ignore.spans(key, deadline - time.monotonic())
    uncovered = (
        token[0] for token in tokens if not any(start <= token.start() and token.end() <= end for start, end in spans)
    )
    return kept + "".join(token for token in uncovered if token not in kept)


def _place(side: _Side, added: range) -> int:
    return side.places[added.start] if added.start < len(side.places) else len(side.shown)


def _matching(side: _Side, places: list[int], grep: Pattern, deadline: float) -> list[int]:
    return [index for index in places if grep.find(side.shown[index], deadline - time.monotonic()) >= 0]


def _rows(old: list[str], new: list[str], hunks: list[_Hunk], context: int) -> list[tuple[int, str]]:
    rows: list[tuple[int, str]] = []
    shown_to = 0
    for position, (removed, added, place) in enumerate(hunks):
        if len(rows) > MAX_LINES:
            break
        before = set(range(max(shown_to, place - context), place))
        # An indented line means little without the heading of its section.
        if (new[added[0]] if added else old[removed[0]]).startswith(" "):
            headings = (index for index in range(place - 1, shown_to - 1, -1) if new[index][:1].strip())
            before.update(index for index in [next(headings, -1)] if index >= 0)
        end = added[-1] + 1 if added else place
        shown_to = min(end + context, hunks[position + 1].place if position + 1 < len(hunks) else len(new))
        rows += [(index, f"  {new[index]}") for index in sorted(before)]
        rows += [(place, f"- {old[index]}") for index in removed[: MAX_LINES + 1]]
        rows += [(index, f"+ {new[index]}") for index in added[: MAX_LINES + 1]]
        rows += [(index, f"  {new[index]}") for index in range(end, shown_to)]
    return rows[: MAX_LINES + 1]
