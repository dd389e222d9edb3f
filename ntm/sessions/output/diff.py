"""`diff`: what differs between two outputs of one command, in about linear time."""

import asyncio
import difflib
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from ntm.sessions.output.excerpt import MAX_LINES, Excerpt
from ntm.sessions.session import Session

_MAX_EXACT_WORK = 250_000  # difflib is quadratic, so larger gaps count as replaced whole
Change = tuple[range, range]


async def diff(session: Session, earlier: range, later: range, context: int) -> Excerpt:
    old, new = (
        "".join(text for _, text in session.scrollback.pieces(lines.start, lines.stop)) for lines in (earlier, later)
    )
    if old == new:
        return Excerpt(later, numbers=[], keys={"changed": 0})
    return await asyncio.to_thread(_describe, old.split("\n")[:-1], new.split("\n")[:-1], later, context)


def _describe(old: list[str], new: list[str], later: range, context: int) -> Excerpt:
    found = list(changes(old, new))
    rows: list[tuple[int, str]] = []
    shown_to = 0
    for position, (removed, added) in enumerate(found):
        if len(rows) > MAX_LINES:
            break
        before = list(range(max(shown_to, added.start - context), added.start))
        # An indented line means little without the heading of its section.
        if (new[added.start] if added else old[removed.start]).startswith(" "):
            headings = (index for index in range(added.start - 1, shown_to - 1, -1) if new[index][:1].strip())
            before = sorted({*before, *[index for index in [next(headings, -1)] if index >= 0]})
        following = found[position + 1][1].start if position + 1 < len(found) else len(new)
        shown_to = min(added.stop + context, following)
        rows += [(index, f"  {new[index]}") for index in before]
        rows += [(added.start, f"- {old[index]}") for index in removed[: MAX_LINES + 1]]
        rows += [(index, f"+ {new[index]}") for index in added[: MAX_LINES + 1]]
        rows += [(index, f"  {new[index]}") for index in range(added.stop, shown_to)]
    return Excerpt(
        later,
        [text for _, text in rows[:MAX_LINES]],
        is_whole=len(rows) <= MAX_LINES,
        numbers=[later.start + index for index, _ in rows[:MAX_LINES]],
        keys={"changed": sum(len(removed) + len(added) for removed, added in found)},
    )


def changes(old: list[str], new: list[str]) -> Iterator[Change]:
    """Patience diff: lines that occur once on each side anchor the comparison."""
    old_start = new_start = 0
    for old_stop, new_stop in [*_anchors(old, new), (len(old), len(new))]:
        if old_stop > old_start or new_stop > new_start:
            yield from _changes_in_gap(old, new, range(old_start, old_stop), range(new_start, new_stop))
        old_start, new_start = old_stop + 1, new_stop + 1


def _changes_in_gap(old: list[str], new: list[str], left: range, right: range) -> Iterator[Change]:
    while left and right and old[left[0]] == new[right[0]]:
        left, right = left[1:], right[1:]
    while left and right and old[left[-1]] == new[right[-1]]:
        left, right = left[:-1], right[:-1]
    if 1 < len(left) * len(right) <= _MAX_EXACT_WORK:
        matcher = difflib.SequenceMatcher(None, old[left.start : left.stop], new[right.start : right.stop])
        for action, old_from, old_to, new_from, new_to in matcher.get_opcodes():
            if action != "equal":
                yield left[old_from:old_to], right[new_from:new_to]
    elif left or right:
        yield left, right


def _anchors(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The longest run, in order on both sides, of lines that are unique on both."""
    old_counts, new_counts = Counter(old), Counter(new)
    places = {line: index for index, line in enumerate(old) if old_counts[line] == 1}
    pairs = [(places[line], index) for index, line in enumerate(new) if new_counts[line] == 1 and line in places]
    tops: list[int] = []
    top_pairs: list[int] = []
    previous: list[int] = []
    for index, (place, _) in enumerate(pairs):
        pile = bisect_left(tops, place)
        previous.append(top_pairs[pile - 1] if pile else -1)
        tops[pile : pile + 1], top_pairs[pile : pile + 1] = [place], [index]
    anchors, index = [], top_pairs[-1] if top_pairs else -1
    while index >= 0:
        anchors.append(pairs[index])
        index = previous[index]
    return anchors[::-1]
