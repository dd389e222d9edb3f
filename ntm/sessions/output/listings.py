"""A finished command's output as a whole: for a comparison, or to be saved."""

import asyncio
import re
from itertools import pairwise
from typing import NamedTuple

from ntm.masking.marks import Spot, stand_ins
from ntm.masking.masked_text import MaskedText
from ntm.masking.masker import Masker
from ntm.masking.rules import mask_rules_of
from ntm.masking.vault import TOKEN
from ntm.pacing import paced
from ntm.sessions.session import Session

_FACILITY = re.compile(r"%[%A-Z]")
_FEW_LINES = re.compile(r"(?:.*\n){1,50}")
_SHORT_TEXT = 1 << 15


async def text_of(session: Session, lines: range) -> MaskedText | None:
    """None if it has outgrown the scrollback."""
    texts, hidden, redacted = [], [], session.stream.redacted_in(lines)
    async for first, text in paced(session.scrollback.pieces(lines.start, lines.stop)):
        texts.append(text)
        hidden += _hidden_in(session, text, first, redacted)
    return None if lines and lines.start < session.scrollback.first else MaskedText("".join(texts), hidden)


async def with_all_secrets_masked(session: Session, command: str, output: MaskedText) -> MaskedText:
    """The policy may let the model see a device's secrets, but that does not put them on disk."""
    if session.policy.defaults.mask_device_secrets:
        return output
    masker = Masker(mask_rules_of(session.rules), session.approval.vault, session.device)
    pieces = _FEW_LINES.finditer(f"{command}\n{output.with_values(masker.marks.hiding)}")
    marked = "".join([masker.push(piece[0]) async for piece in paced(pieces)]) + masker.release()
    text, redacted = masker.marks.taken_out(marked.partition("\n")[2])
    return MaskedText(text, _hidden_in(session, text, 0, dict(redacted)))


def _hidden_in(session: Session, text: str, first_line: int, redacted: dict[Spot, str] | None) -> list[str | None]:
    def value_of(spot: Spot, number: str | None) -> str | None:
        if redacted is None:
            return None  # any of them may be the device's own text
        return redacted.get(spot) or (session.approval.vault.reveal(int(number), session.device) if number else None)

    return [value_of(spot, found[1]) for spot, found in stand_ins(text, first_line)]


class Sifted(NamedTuple):
    output: MaskedText
    messages: int = 0  # that were left out
    may_be_cut: bool = False  # one of them came in mid-line


async def without_messages(
    session: Session, command: str, output: MaskedText, earlier: MaskedText | None = None
) -> Sifted:
    """Takes out the log lines that came by themselves. What stood in the same place in `earlier` output is none."""
    if len(output.text) < _SHORT_TEXT:
        return _sifted(session, command, output, earlier)
    return await asyncio.to_thread(_sifted, session, command, output, earlier)


def _sifted(session: Session, command: str, output: MaskedText, earlier: MaskedText | None) -> Sifted:
    if not _FACILITY.search(output.text) or session.rules.lists_messages(command):
        return Sifted(output)
    lines = output.text.split("\n")[:-1]
    starts = _messages_in(session, output, earlier)
    # A message starts with a line end of its own, so a blank line shows that the output's line had ended.
    above = {index - 1 for index in starts if index and index - 1 not in starts}
    left_out = starts.keys() | {index for index in above if not lines[index]}
    kept, hidden, values = [], [], iter(output.hidden)
    for index, line in enumerate(lines):
        own = [next(values) for _ in TOKEN.finditer(line)]
        if index not in left_out:
            kept.append(f"{line}\n")
            hidden += own
    may_be_cut = any(starts.values()) or any(lines[index] for index in above)
    return Sifted(MaskedText("".join(kept), hidden), len(starts), may_be_cut)


def _messages_in(session: Session, output: MaskedText, earlier: MaskedText | None) -> dict[int, str]:
    """What stands before each message, by its line."""
    repeated = set(_with_line_above(earlier)) if earlier else set()
    starts = {}
    for index, (above, line) in enumerate(_with_line_above(output)):
        before = session.rules.before_log(line) if _FACILITY.search(line) else None
        if before is not None and (above, line) not in repeated and not _is_quoted(before, line):
            starts[index] = before
    return starts


def _with_line_above(output: MaskedText) -> list[tuple[str, str]]:
    return list(pairwise(["", *output.without_numbers().split("\n")[:-1]]))


def _is_quoted(before: str, line: str) -> bool:
    """As in the configuration of a script that waits for a message."""
    return before.count('"') % 2 == 1 and '"' in line[len(before) :]
