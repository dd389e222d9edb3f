"""What a reply says of its line: that the device refused it, nothing of note, or something unknown."""

import re
from collections.abc import Iterator

from ntm.dialects.rulebook import Rulebook
from ntm.dialogue.echo import squeezed
from ntm.dialogue.exchange import Exchange
from ntm.dialogue.reply import Reply

_LISTING_LINES = 12
_SENTENCE_LINES = 4  # a longer reply is a listing, whose words prove nothing
_WRAPPED_LENGTH = 50
_TABLE_ROW = re.compile(r"\S {3,}\S")


def has_error(reply: Reply, rules: Rulebook, *, is_read: bool) -> bool:
    """Whether it holds a line in a form that devices use for errors alone."""
    if not reply:
        return False
    lines = reply.first_lines()
    # A listing may quote errors, but a refusal comes first. A failed change may say so last.
    if not is_read:
        suspects = [*lines[:8], *reply.last_lines()[-3:], *reply.cut_lines]
    elif len(lines) > _LISTING_LINES:
        suspects = lines[:1]
    else:
        suspects = [*lines[: 3 + len(reply.cut_lines)], *reply.cut_lines]
    return any(map(rules.is_error, suspects))


def is_refusal(exchange: Exchange, rules: Rulebook) -> bool:
    if has_error(exchange.reply, rules, is_read=exchange.is_read):
        return True
    if not exchange.expects_silence:
        return False
    lines = list(_unexplained(exchange, rules))
    sentences = [line for line in lines if not _TABLE_ROW.search(line)]
    return len(lines) <= _SENTENCE_LINES and any(map(rules.has_refusal_words, sentences))


def unknown_lines(exchange: Exchange, rules: Rulebook) -> list[str]:
    """Those of a change's reply that are not known to be harmless."""
    if not exchange.expects_silence:
        return []
    return [
        line for line in _unexplained(exchange, rules) if rules.has_refusal_words(line) or not rules.is_success(line)
    ]


def _unexplained(exchange: Exchange, rules: Rulebook) -> Iterator[str]:
    """The lines that are no notice, and repeat neither the prompt nor the input."""
    typed, notice = squeezed(exchange.line.text), ""
    for line in exchange.reply.kept_lines():
        said = squeezed(line[exchange.echo.label_length(line) :])
        repeats_input = said in typed and (said or exchange.echo.is_bare(line))
        if rules.is_notice(line):
            notice = line
        elif notice and _continues(notice, line):
            notice = notice[: _indent(notice)] + line.lstrip()
        else:
            notice = ""
            if line.strip() not in exchange.cut_prompt and not repeats_input:
                yield line


def _continues(notice: str, line: str) -> bool:
    """A long notice goes on in lines that are indented, or that finish its sentence."""
    is_open = len(notice) > _WRAPPED_LENGTH and notice[-1] not in ".!])"
    return bool(line.strip()) and (_indent(line) > _indent(notice) or (is_open and line.lstrip()[0].islower()))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
