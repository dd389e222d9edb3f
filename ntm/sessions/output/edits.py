"""Which lines differ between two texts, in about linear time."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import chain

Change = tuple[range, range]  # lines that went, and lines that came in their place
_Match = tuple[int, int, int]  # where equal lines start on each side, and how many there are
_EDITS_AT_A_TIME = 100  # the search grows with the square of this; more edits are found in several rounds


def changes(old: list[str], new: list[str]) -> Iterator[Change]:
    """Lines that occur once on each side anchor the comparison, and Myers' search fills the gaps."""
    old_start = new_start = head = _equal_run(old, new, 0, 0)
    tail = _equal_run(old[head:][::-1], new[head:][::-1], 0, 0)
    old_end, new_end = len(old) - tail, len(new) - tail
    anchors = ((x + head, y + head) for x, y in _anchors(old[head:old_end], new[head:new_end]))
    for old_stop, new_stop in chain(anchors, [(old_end, new_end)]):
        if old_stop > old_start or new_stop > new_start:
            yield from _changes_in_gap(old, new, range(old_start, old_stop), range(new_start, new_stop))
        old_start, new_start = old_stop + 1, new_stop + 1


def _changes_in_gap(old: list[str], new: list[str], left: range, right: range) -> Iterator[Change]:
    # A line that the other side lacks is a change for sure, and would only slow the search.
    shared = set(old[left.start : left.stop]) & set(new[right.start : right.stop])
    old_places = [index for index in left if old[index] in shared]
    new_places = [index for index in right if new[index] in shared]
    old_next, new_next = left.start, right.start
    for x, y, count in _matches([old[index] for index in old_places], [new[index] for index in new_places]):
        for old_index, new_index in zip(old_places[x : x + count], new_places[y : y + count], strict=True):
            if old_index > old_next or new_index > new_next:
                yield range(old_next, old_index), range(new_next, new_index)
            old_next, new_next = old_index + 1, new_index + 1
    if old_next < left.stop or new_next < right.stop:
        yield range(old_next, left.stop), range(new_next, right.stop)


def _matches(old: list[str], new: list[str]) -> Iterator[_Match]:
    x = y = 0
    while x < len(old) and y < len(new):
        x, y, found = _furthest_path(old, new, x, y)
        yield from found


def _furthest_path(old: list[str], new: list[str], x: int, y: int) -> tuple[int, int, list[_Match]]:
    """Where the fewest edits lead from here, and the runs of equal lines on the way."""
    count = _equal_run(old, new, x, y)
    front = {x - y: (x + count, [(x, y, count)])}  # by diagonal
    for _ in range(_EDITS_AT_A_TIME):
        if front.get(len(old) - len(new), (0,))[0] == len(old):
            break
        steps: dict[int, tuple[int, list[_Match]]] = {}
        for diagonal, (reached, path) in front.items():
            for target, x in ((diagonal + 1, reached + 1), (diagonal - 1, reached)):
                is_inside = x <= len(old) and x - target <= len(new)
                if is_inside and x > steps.get(target, (-1,))[0]:
                    steps[target] = x, path
        front = {}
        for diagonal, (x, path) in steps.items():
            count = _equal_run(old, new, x, x - diagonal)
            front[diagonal] = x + count, [*path, (x, x - diagonal, count)] if count else path
    diagonal, (x, path) = max(front.items(), key=lambda item: 2 * item[1][0] - item[0])
    return x, x - diagonal, path


def _equal_run(old: list[str], new: list[str], x: int, y: int) -> int:
    """Compares slices of doubling size, since a run may be the whole text."""
    count, step, room = 0, 1, min(len(old) - x, len(new) - y)
    while step:
        if step <= room - count and old[x + count : x + count + step] == new[y + count : y + count + step]:
            count, step = count + step, 2 * step
        else:
            step //= 2
    return count


def _anchors(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """The longest run, in order on both sides, of lines that are unique on both."""
    old_places, new_places = _places(old), _places(new)
    shared = [line for line in new if new_places[line] >= 0 and old_places.get(line, -1) >= 0]
    tops: list[int] = []
    top_lines: list[int] = []
    previous: list[int] = []
    for index, line in enumerate(shared):
        pile = bisect_left(tops, place := old_places[line])
        previous.append(top_lines[pile - 1] if pile else -1)
        tops[pile : pile + 1], top_lines[pile : pile + 1] = [place], [index]
    run, index = [], top_lines[-1] if top_lines else -1
    while index >= 0:
        run.append(shared[index])
        index = previous[index]
    return ((old_places[line], new_places[line]) for line in reversed(run))


def _places(lines: list[str]) -> dict[str, int]:
    """-1 for a line that is repeated. Unlike a Counter, this loop lets other threads run."""
    places: dict[str, int] = {}
    for index, line in enumerate(lines):
        places[line] = -1 if line in places else index
    return places
