"""Spells out a list of hosts with ranges in it: sw[1-48], 192.0.2.[1-40], ts1:20[01-16], r[1,3,7-9]."""

import itertools
import math
import re

from ntm.errors import NtmError

MAX_HOSTS = 10_000
_MAX_RANGED_LENGTH = 600
_NUMBERS = re.compile(r"\[([0-9][0-9, -]*)\]")  # an IPv6 address in brackets has a colon
_PADDED_ADDRESS = re.compile(r"(?:.*@)?(?=(?:\d+\.)*0\d)\d+(?:\.\d+){3}(?::\d+)?")
_RANGE = re.compile(r"([0-9]{1,9})(?: ?- ?([0-9]{1,9}))?")


def hosts_in(listed: str) -> list[str]:
    """Each once, in order."""
    hosts: list[str] = []
    for item in _items_of(listed):
        if len(hosts) + math.prod(map(_count, item[1::2])) > MAX_HOSTS:
            raise NtmError("limit_exceeded", f"host names more than {MAX_HOSTS} hosts. Narrow its ranges.")
        choices = [_spelled_out(part) if index % 2 else [part] for index, part in enumerate(item)]
        spelled = ["".join(parts).strip() for parts in itertools.product(*choices)]
        if len(item) > 1 and (octal := next(filter(_PADDED_ADDRESS.fullmatch, spelled), None)):
            raise NtmError(
                "invalid_argument", f"host: {octal} would be read as octal. Write the range with no leading zero."
            )
        hosts += spelled
    return list(dict.fromkeys(filter(None, hosts)))


def _items_of(listed: str) -> list[list[str]]:
    """In each, text and the inside of brackets take turns."""
    items: list[list[str]] = [[]]
    for index, part in enumerate(_NUMBERS.split(listed)):
        first, *others = [part] if index % 2 else part.split(",")
        items[-1].append(first)
        items += ([other] for other in others)
    for item in items:
        if len(item) > 1 and sum(map(len, item)) > _MAX_RANGED_LENGTH:
            raise NtmError("invalid_argument", f"host: a name with ranges has at most {_MAX_RANGED_LENGTH} characters.")
    return items


def _spans(inside: str) -> list[tuple[range, int]]:
    """Each with its number of digits, which a leading zero fixes."""
    spans = []
    for text in inside.split(","):
        found = _RANGE.fullmatch(text.strip())
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise NtmError(
                "invalid_argument",
                f"host: [{inside[:40]}] is no range. Write up to 9 digits, upwards: sw[1-48], sw[01-04,09].",
            )
        spans.append((range(int(found[1]), int(found[2] or found[1]) + 1), len(found[1])))
    return spans


def _count(inside: str) -> int:
    return sum(len(numbers) for numbers, _ in _spans(inside))


def _spelled_out(inside: str) -> list[str]:
    return [f"{number:0{digits}}" for numbers, digits in _spans(inside) for number in numbers]
