"""Finds the rows of a key on a screen, where its first line may never have been shown."""

import re
from collections.abc import Iterator

from ntm.masking.spans import Span

_LETTER, _LINE_NUMBER = "[A-Za-z0-9+/]", r"^(?: *+\d{1,9} )?+ *+"
_FULL_ROW = rf"{_LINE_NUMBER}{_LETTER}{{60,76}}+=*$"
_BLOCK = re.compile(
    rf"(?m)^(?P<first>.*?-----BEGIN.*\n)?(?P<rows>(?:{_FULL_ROW}\n?)+(?:{_LINE_NUMBER}{_LETTER}++=*$\n?)?)"
    r"(?P<last>^.*-----END.*)?"
)
_MAY_GO_ON = re.compile(_FULL_ROW)
_LAST_WORD = re.compile(r"(?m)\S+$")
_PRIVATE = re.compile("PRIVATE|Static")


def may_lead_to_key_row(line: str) -> bool:
    return "-----BEGIN" in line or bool(_MAY_GO_ON.match(line))


def key_rows(text: str) -> Iterator[Span]:
    for block in _BLOCK.finditer(text):
        frame, rows = (block["first"] or "") + (block["last"] or ""), block["rows"]
        is_mixed = rows != rows.lower() and rows != rows.upper()  # as checksums are not
        if _PRIVATE.search(frame) or (is_mixed and not frame):
            yield from (row.span() for row in _LAST_WORD.finditer(text, *block.span("rows")))
