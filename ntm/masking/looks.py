"""How much a piece of text looks like a secret, by its characters alone."""

import re
from enum import IntEnum

from ntm.masking.vault import TOKEN

_SOMETHING_ELSE = re.compile(
    r"""[\d.:/,+-]+  # a number, an address or a date
    | [\da-fA-F]{0,4}(?::[\da-fA-F]{0,4}){2,7}(?:/\d+)?  # an IPv6 or MAC address
    | [\da-fA-F]{4}[.-][\da-fA-F]{4}[.-][\da-fA-F]{4}
    | 0x[\da-fA-F]{1,8}
    | [A-Za-z_-]+\d+(?:[/.:]\d+)+  # a port
    | (?:~?/|\w+:/)(?:[\w.-]*/)*[\w.-]{0,24}(?<![A-Z]) | [\w./:-]+\.[a-z]{2,4}  # a file or a host
    | (?i:(?:[a-z]+[-_]){0,2}(?:md|sha|aes|3?des|rsa|dsa|ecdsa|ed|wpa|wep|group)[-_]?\d{1,5}(?:[-_.@][\w.@-]*)?)
    | (?i:(?:ike|ip|snmp|tls|ssh)v?\d[\w.-]{0,3})""",
    re.VERBOSE,
)
_UNUSUAL = re.compile(r"[A-Za-z][^A-Za-z]*\d|\d[^A-Za-z]*[A-Za-z]|[a-z][A-Z]|\w[!@#$%^&*+=~]|[!@#$%^&*+~]\w")
_HEX = re.compile(r"(?:0x)?(?=.*\d)(?:[\dA-F]{10,}|[\da-f]{16,}|(?:[\da-f]{2}:){8,}[\da-f]{2})")
_SYMBOL = re.compile(r"[!@#$%^&*+~]")
_SEPARATOR = re.compile(r"[-_./:=]")
_JUMP = re.compile(r"\d(?=[A-Za-z])|[a-z](?=[A-Z])")
_SHORTEST_UNUSUAL, _SHORTEST_RANDOM = 5, 8
_LONGEST = 128  # more says nothing new


class Look(IntEnum):
    PLAIN = 0  # a word, a number, an address
    UNUSUAL = 1  # cisco123: a name can look so too
    RANDOM = 2


def look_of(text: str) -> Look:
    if TOKEN.fullmatch(text):
        return Look.RANDOM
    text = text[:_LONGEST]
    if len(text) < _SHORTEST_UNUSUAL or text.isdigit():
        return Look.PLAIN
    if _HEX.fullmatch(text):
        return Look.RANDOM
    if not _UNUSUAL.search(text) or _SOMETHING_ELSE.fullmatch(text.rstrip(".,;")):
        return Look.PLAIN
    return Look.RANDOM if len(text) >= _SHORTEST_RANDOM and _is_jumbled(text) else Look.UNUSUAL


def _is_jumbled(text: str) -> bool:
    has_digit, has_both_cases = any(map(str.isdigit, text)), text not in (text.lower(), text.upper())
    if has_digit and has_both_cases and _SYMBOL.search(text):
        return True
    jumps = len(_JUMP.findall(text))
    if not (has_digit and has_both_cases):
        return jumps >= 4
    return jumps >= (3 if _SEPARATOR.search(text) else 1)
