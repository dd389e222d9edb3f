"""Finds the places in a line where the dialects expect a secret."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, MatchKind

from ntm.dialects.rulebook import Rulebook
from ntm.dialects.schema import Dialect, Mask, Wrap

Span = tuple[int, int]

# Shorthands for patterns. A quoted value may lack its closing quote, since the line may be unfinished.
_SHORTHANDS = {
    "<value>": r"""(?:"((?:[^"\\]|\\.)+)"?|([^\s"]\S*?)(?=;?(?:\s|$)))""",
    "<rest>": r"""(?:"((?:[^"\\]|\\.)+)"?|([^\s"].*?)(?<=\S)(?=;?\s*+(?:\#\#.*)?$))""",
    "<start>": r"^[-+!]?\s*(?:no |undo |encrypted )?",
}
# An echo, a history listing, a log message or `grep -n` puts a command after something else.
_LEAD = re.compile(r"[^#>\]]{0,80}+[#>\]](?: ?[>#$])? ?|\s*+\d++(?:[^|]{0,40}+\||[: ])")
_LOGGED_COMMAND = re.compile(r"(?:[Cc]ommand|CMD|cmd) ?[:=] ?[\"']?")


def _expanded(pattern: str, types: str) -> str:
    for name, expansion in {**_SHORTHANDS, "<type>": rf"(?:(?:{types}) +)*+"}.items():
        pattern = pattern.replace(name, expansion)
    return pattern


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


class LineRules(NamedTuple):
    """The rules whose words a line holds."""

    masks: list[Mask]
    headings: list[Mask]
    wraps: list[Wrap]

    def heading(self, line: str) -> Mask | None:
        """The rule that applies to the lines below this one."""
        for rule in self.headings:
            if _compiled(rule.after or "").search(line):
                return rule
        return None

    def wrap_point(self, line: str) -> int | None:
        """Where the line's own text stops, if the device carries it on in the next line."""
        for rule in self.wraps:
            if found := _compiled(rule.pattern).search(line):
                return found.start(1) if found.re.groups else len(line)
        return None


_NO_RULES = LineRules([], [], [])


class MaskRules:
    def __init__(self, dialects: Sequence[Dialect]) -> None:
        types = "|".join(pattern for dialect in dialects for pattern in dialect.secret_types) or "(?!)"
        self._masks = [
            mask.model_copy(update={"pattern": _expanded(mask.pattern, types)})
            for dialect in dialects
            for mask in dialect.masks
        ]
        self._wraps = [wrap for dialect in dialects for wrap in dialect.wraps]
        self._prose = tuple(pattern for dialect in dialects for pattern in dialect.prose)
        words = {word for mask in self._masks for word in mask.when} | {
            word for wrap in self._wraps for word in wrap.when
        }
        self._every_word = AhoCorasick(sorted(words))
        # The library searches at memory speed for a few dozen words, if none is a single character.
        shortest = sorted(word for word in words if not any(other in word for other in words - {word}))
        self._any_word = BytesAhoCorasick(
            [word.encode() for word in shortest if len(word) > 1], MatchKind.LeftmostFirst
        )
        self._characters = [word for word in shortest if len(word) == 1]
        self._rules_with = lru_cache(maxsize=1024)(self._select)
        self.spans_alone = lru_cache(maxsize=16)(self._spans_alone)  # a command and its prompt are masked several times

    def lines_to_check(self, lines: str) -> list[int]:
        """Where each line starts that holds a rule's word."""
        lowered = _lower(lines)
        places = [start for _, start, _ in self._any_word.find_matches_as_indexes(lowered.encode())]
        for character in self._characters:
            found = lowered.find(character)
            while found >= 0:
                places.append(found)
                found = lowered.find(character, lowered.find("\n", found) + 1 or len(lowered))
        starts, line_end = [], 0
        for place in sorted(places):
            if place >= line_end:
                starts.append(lowered.rfind("\n", 0, place) + 1)
                line_end = lowered.find("\n", place) + 1 or len(lowered)
        return starts

    def rules_for(self, line: str) -> LineRules:
        words = self._every_word.find_matches_as_strings(_lower(line), overlapping=True)
        return self._rules_with(frozenset(words)) if words else _NO_RULES

    def spans(self, line: str, rules: LineRules, under: Mask | None = None) -> list[Span]:
        """The secrets of a line, in order. `under` is the rule of the heading above it."""
        masks = [*rules.masks, under] if under else rules.masks
        if not masks:
            return []
        found: list[Span] = []
        for offset in {0, *(lead.end() for lead in (_LEAD.match(line), _LOGGED_COMMAND.search(line)) if lead)}:
            text = line[offset:]
            for mask in masks:
                for match in _compiled(mask.pattern).finditer(text):
                    for start, end in match.regs[1:]:
                        is_value = text[start:end] not in ("", "?")  # a lone ? asks for help
                        if is_value and (mask.in_prose or not self._is_prose(line, offset + start)):
                            found.append((offset + start, offset + end))
        merged: list[Span] = []
        for start, end in sorted(found):
            if merged and start < merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return merged

    def _spans_alone(self, line: str) -> Sequence[Span]:
        return self.spans(line, self.rules_for(line))

    def _select(self, words: frozenset[str]) -> LineRules:
        masks = [mask for mask in self._masks if words.intersection(mask.when)]
        wraps = [wrap for wrap in self._wraps if words.intersection(wrap.when)]
        return LineRules([mask for mask in masks if not mask.after], [mask for mask in masks if mask.after], wraps)

    def _is_prose(self, line: str, position: int) -> bool:
        return any(start <= position < end for start, end in _stretches(self._prose, line))


@lru_cache(maxsize=2)
def mask_rules_of(rulebook: Rulebook) -> MaskRules:
    return MaskRules(rulebook.dialects)


@lru_cache(maxsize=1)
def _stretches(patterns: tuple[str, ...], line: str) -> list[Span]:
    return [found.span() for pattern in patterns for found in _compiled(pattern).finditer(line)]


def ends_section(line: str, rule: Mask) -> bool:
    return (rule.until_blank and not line.strip()) or bool(rule.until and _compiled(rule.until).search(line))


def _lower(text: str) -> str:
    """Lower case with the same offsets, and with ? for each character that is not ASCII."""
    return (text if text.isascii() else text.encode("ascii", "replace").decode()).lower()
