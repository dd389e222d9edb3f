"""`grep` over a session's scrollback, off the loop and within a time limit."""

import asyncio
import time
from collections.abc import Iterator

from ntm.sessions.output.excerpt import MAX_LINES, Excerpt
from ntm.sessions.output.patterns import Pattern
from ntm.sessions.session import Session

_SEARCH_S = 5.0
_BATCH_CHARACTERS = 1 << 20
_searches = asyncio.Semaphore(2)  # a slow pattern on a fleet must not take every thread


async def grep(
    session: Session, lines: range, pattern: Pattern, context: int, *, limit: int = MAX_LINES, skip: int = 0
) -> Excerpt:
    """`skip` is the number of the echo, which holds the command and is no output."""
    scrollback, tail = session.scrollback, session.stream.tail.rstrip()
    tail_number, dropped = scrollback.next, min(lines.stop, scrollback.first) - lines.start
    lines = range(max(lines.start, scrollback.first), min(lines.stop, tail_number + bool(tail)))
    found: list[int] = []
    count, time_left = 0, _SEARCH_S
    for first, text in _batches(session, lines, tail_number, tail):
        async with _searches:
            began = time.monotonic()
            numbers = await asyncio.to_thread(_matching_lines, pattern, text, first, began + time_left)
            time_left -= time.monotonic() - began
        numbers = [number for number in numbers if number != skip]
        count += len(numbers)
        found += numbers[: min(limit, MAX_LINES) - len(found)]
    wanted = sorted({number + offset for number in found for offset in range(-context, context + 1)})
    wanted = [number for number in wanted if number in lines]
    excerpt = Excerpt(lines, numbers=[], keys={"matches": count, **({"dropped": dropped} if dropped > 0 else {})})
    assert excerpt.numbers is not None
    matches, room = set(found), session.policy.runtime.max_inline_output_bytes
    for number, line in _texts(session, wanted[:MAX_LINES], tail_number, tail):
        excerpt.numbers.append(number)
        excerpt.head.append(f"{number}{':' if number in matches else '-'}{line}")
        if (room := room - len(line)) < 0:
            break
    excerpt.is_whole = count == len(found) and len(excerpt.head) == len(wanted)
    return excerpt


def _batches(session: Session, lines: range, tail_number: int, tail: str) -> Iterator[tuple[int, str]]:
    batch: list[str] = []
    start = after = size = 0
    for first, text in session.scrollback.pieces(lines.start, min(lines.stop, tail_number)):
        if batch and (size > _BATCH_CHARACTERS or first != after):
            yield start, "".join(batch)
            batch, size = [], 0
        start = start if batch else first
        batch.append(text)
        size, after = size + len(text), first + text.count("\n")
    if tail_number in lines:
        start = start if batch else tail_number
        batch.append(f"{tail}\n")
    if batch:
        yield start, "".join(batch)


def _matching_lines(pattern: Pattern, text: str, first: int, deadline: float) -> list[int]:
    numbers, start, number = [], 0, first
    while start < len(text) and 0 <= (found := pattern.find(text, deadline - time.monotonic(), start)) < len(text):
        number += text.count("\n", start, found)
        line_start, start = text.rfind("\n", 0, found) + 1, text.index("\n", found) + 1
        if pattern.find(text[line_start : start - 1], deadline - time.monotonic()) >= 0:  # not across lines
            numbers.append(number)
        number += 1
    return numbers


def _texts(session: Session, numbers: list[int], tail_number: int, tail: str) -> Iterator[tuple[int, str]]:
    first, known = 0, list[str]()
    for number in numbers:
        if number == tail_number:
            yield number, tail
            continue
        if not first <= number < first + len(known):
            first, text = next(session.scrollback.pieces(number, numbers[-1] + 1), (number + 1, "\n"))
            known = text[:-1].split("\n")
        if number >= first:
            yield number, known[number - first]
