"""Tells which lines of an ssh config apply to a host, from what `ssh -G -vvv` says as it reads them.

`ssh -G` prints values only. It cannot show that a default was asked for, or a keyword that it does not print.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_INCLUDED = re.compile(r"^debug3: .* Including file (.*) depth \d+$", re.MULTILINE)  # not those that are "parse only"
_HOST_APPLIES = re.compile(r"^debug1: (.*) line (\d+): Applying options for ", re.MULTILINE)
_MATCH_VERDICT = re.compile(
    r"^debug3: (.*) line (\d+): (?:(?:not )?matched|skipped exec) .*\ndebug2: match (found|not found)", re.MULTILINE
)
_BLOCK = re.compile(r"^[ \t]*(host|match)[ \t=].*", re.MULTILINE | re.IGNORECASE)
_SETTING = re.compile(r"^[ \t]*(\w+)[ \t=]+(.*)", re.MULTILINE)
MATCH_EXEC = "Match exec"


class Line(NamedTuple):
    keyword: str  # as it was written
    value: str


def applied_lines(config: Path, trace: str) -> dict[str, Line]:
    """One for each keyword, in lower case."""
    trace = trace.replace("\r", "")
    hosts = {(file, int(number)) for file, number in _HOST_APPLIES.findall(trace)}
    # A second pass, for `Match final`, overrules the first.
    matches = {(file, int(number)): verdict == "found" for file, number, verdict in _MATCH_VERDICT.findall(trace)}
    lines = {MATCH_EXEC.lower(): Line(MATCH_EXEC, "")} if "debug1: Executing command" in trace else {}
    for file in dict.fromkeys([str(config), *_INCLUDED.findall(trace)]):
        for kind, number, body in _blocks(Path(file)):
            # `Match all` and the top of a file leave no trace, and always apply.
            if (file, number) in hosts if kind == "host" else matches.get((file, number), True):
                for keyword, value in _SETTING.findall(body):
                    lines.setdefault(keyword.lower(), Line(keyword, value.strip()))
    return lines


def _blocks(file: Path) -> Iterator[tuple[str, int, str]]:
    """Each block's kind, the number of its heading's line, and its body."""
    try:
        top, *rest = _BLOCK.split(file.read_text(errors="replace"))
    except OSError:
        return
    yield "top", 0, top
    number = 1 + top.count("\n")
    for kind, body in zip(rest[::2], rest[1::2], strict=True):
        yield kind.lower(), number, body
        number += body.count("\n")
