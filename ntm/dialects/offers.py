"""Reads from a pager's marker which key shows all the rest."""

import re
from collections.abc import Sequence

from ntm.dialects.patterns import any_of

# One character that stands alone or in brackets, and is no part of Ctrl-A, ^A or <CR>.
_NO_CHORD = r"(?<![+^])(?<!\w-)(?<!ctrl )(?<!control )(?<!alt )"
_KEY = _NO_CHORD + r"""(?:[<\[('"]|(?<![\w<\[('"]))(?P<key>[a-z!*$])[>\])'"]?(?![\w+])"""
_JOINT = r"(?: *[-:=]+>? *| +(?:key )?(?:to|for) | +|(?<=[>\])])|(?=[<\[(]))"
# Words that qualify an offer, as in `skip all` and `all off`, make it another one.
_OFFER_STARTS = r"(?:^ *|[,;|(\[/] *|[->\])?.:] +| {2}|(?<=\b\w) )"
_OFFER_ENDS = r"(?= *(?:$|[,;|.)\]>/]|--|: *$)| {2}| or | [<\[(]| \w\b| (?:enter|esc|space|return)\b)"
_KEY_IN_WORD = re.compile(r"(?P<verb>(?<!\S)(?!or )[A-Za-z]+ )?[<\[(](?P<key>[A-Za-z])[>\])](?P<rest>[a-z][a-z-]*)")


class Offers:
    def __init__(self, labels: Sequence[str]) -> None:
        """`labels` are patterns for what markers call such a key."""
        label = any_of(labels, "(?:{})").pattern
        self._is_label = re.compile(label, re.IGNORECASE).fullmatch
        self._forms = [
            re.compile(f"{_KEY}{_JOINT}{label}{_OFFER_ENDS}", re.IGNORECASE),
            re.compile(f"{_OFFER_STARTS}{label}{_JOINT}{_KEY}(?!\\w|-\\w| *[:=] *\\w| - )", re.IGNORECASE),
        ]

    def key_for_all(self, marker: str, quit_key: str) -> str | None:
        """None unless the marker has just one reading: in `n All a`, either key may belong to the word."""
        keys = {found["key"] for form in self._forms for found in form.finditer(marker)}
        keys |= {key for verb, key, rest in _KEY_IN_WORD.findall(marker) if self._is_label(verb + key + rest)}  # (a)ll
        keys -= {quit_key.lower(), quit_key.upper()}
        return keys.pop() if len(keys) == 1 else None
