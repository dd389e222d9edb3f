"""Finds the places in a line where the dialects expect a secret."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick, MatchKind

from ntm.dialects.rulebook import Rulebook
from ntm.dialects.schema import Dialect, Mask, Wrap
from ntm.masking.named_values import NamedValues
from ntm.masking.spans import Span, merged
from ntm.masking.vocabulary import Vocabulary

# An echo, a history listing, a log message or `grep -n` puts a command after something else.
_LEAD = re.compile(r"[^#>\]]{0,80}+[#>\]](?: ?[>#$])? ?|\s*+\d++(?:[^|]{0,40}+\||[: ])")
_LONGEST_WORD = 32
_LOGGED_COMMAND = re.compile(r"(?:[Cc]ommand|CMD|cmd) ?[:=] ?[\"']?")


def _shorthands(vocabulary: Vocabulary) -> dict[str, str]:
    quoted = r""""((?:[^"\\]|\\.)+)"?"""  # it may lack its closing quote, since the line may be unfinished
    attribute = "|".join(map(re.escape, sorted(vocabulary.attributes))) or "(?!)"
    return {
        "<value>": rf"""(?:{quoted}|([^\s"](?:\S*[^\s;])?)(?=;?(?:\s|$)))""",
        "<rest>": rf"""(?:{quoted}|([^\s"].*?)(?<=\S)(?=;?\s*+(?:\#\#.*)?$))""",
        "<phrase>": rf"""(?:{quoted}|(?!")((?>(?:\S++ ++(?!(?:{attribute})(?: |$)|\#\#|$))*)\S*[^\s;]))""",
        "<start>": r"^[-+!]?\s*(?:no |undo |encrypted )?",
        "<type>": rf"(?>(?:(?:{vocabulary.types}) +){{0,6}})",
    }


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


class LineRules(NamedTuple):
    """The rules whose words a line holds."""

    masks: list[Mask]
    headings: list[Mask]
    wraps: list[Wrap]
    has_names: bool

    def wrap_point(self, line: str) -> int | None:
        """Where the line's own text stops, if the device carries it on in the next line."""
        for rule in self.wraps:
            if found := compiled(rule.pattern).search(line):
                return found.start(1) if found.re.groups else len(line)
        return None


NO_RULES = LineRules([], [], [], has_names=False)


class MaskRules:
    def __init__(self, dialects: Sequence[Dialect]) -> None:
        self.vocabulary = Vocabulary(dialects)
        self._named_values = NamedValues(self.vocabulary)
        shorthands = _shorthands(self.vocabulary)
        self._masks = [_expanded(mask, shorthands) for dialect in dialects for mask in dialect.masks]
        self._wraps = [wrap for dialect in dialects for wrap in dialect.wraps]
        self._prose = [compiled(pattern) for dialect in dialects for pattern in dialect.prose]
        hiding = [mask for mask in self._masks if mask.after or not mask.spares]
        triggers = [*(mask.when for mask in hiding), *(wrap.when for wrap in self._wraps), self.vocabulary.nouns]
        self._words = words = {word for listed in triggers for word in listed}
        self._every_word = AhoCorasick(sorted({*words, *(word for mask in self._masks for word in mask.when)}))
        self._nouns = BytesAhoCorasick([noun.encode() for noun in self.vocabulary.nouns], MatchKind.LeftmostFirst)
        # The library searches at memory speed for a few dozen words, if none is a single character.
        shortest = sorted(word for word in words if not any(other in word for other in words - {word}))
        longer = [word.encode() for word in shortest if len(word) > 1]
        self._any_word = BytesAhoCorasick(longer, MatchKind.LeftmostFirst)
        self._characters = [word for word in shortest if len(word) == 1]
        self._cut_words = [(word[:cut], word[cut:]) for word in words for cut in range(1, len(word))]
        self._rests_after = lru_cache(maxsize=16)(self._find_rests_after)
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
        return self._rules_with(frozenset(words)) if words else NO_RULES

    def has_word_cut(self, start: str, text: str) -> bool:
        """Whether a rule's word may begin at the end of `start`, and go on somewhere in the text."""
        text = text.lower()
        return any(rest in text for rest in self._rests_after(start[-_LONGEST_WORD:].lower()))

    def _find_rests_after(self, start: str) -> list[str]:
        # A finished line has lost its last blank.
        return [
            rest for head, rest in self._cut_words if start.endswith(head.rstrip() or head) and len(head + rest) > 2
        ]

    def spans(
        self, line: str, rules: LineRules, under: Sequence[Mask] = (), *, is_unfinished: bool = False
    ) -> list[Span]:
        """The secrets of a line, in order. `under` are the rules of the headings above it."""
        found: list[Span] = []
        if rules.has_names:
            nouns = self._nouns.find_matches_as_indexes(_lower(line).encode())
            found = self._named_values.find(line, nouns, is_unfinished=is_unfinished)
        sure: list[Span] = []
        spared: list[Span] = []
        for mask, span in _matches(line, [*rules.masks, *under]):
            if mask.spares:
                spared.append(span)
            else:
                (sure if mask.in_prose else found).append(span)
        for pattern in self._prose if found else ():
            if pattern.search(line):
                spared += [stretch.span() for stretch in pattern.finditer(line)]
        if spared:
            found = [span for span in found if not any(start <= span[0] < end for start, end in spared)]
        return merged(sure + found)

    def _spans_alone(self, line: str) -> Sequence[Span]:
        return self.spans(line, self.rules_for(line))

    def _select(self, words: frozenset[str]) -> LineRules:
        if words.isdisjoint(self._words):
            return NO_RULES
        masks = [mask for mask in self._masks if words.intersection(mask.when)]
        return LineRules(
            [mask for mask in masks if not mask.after],
            [mask for mask in masks if mask.after],
            [wrap for wrap in self._wraps if words.intersection(wrap.when)],
            has_names=not words.isdisjoint(self.vocabulary.nouns),
        )


@lru_cache(maxsize=8)
def mask_rules_of(rulebook: Rulebook) -> MaskRules:
    return MaskRules(rulebook.dialects)


def _expanded(mask: Mask, shorthands: dict[str, str]) -> Mask:
    pattern = mask.pattern
    for name, expansion in shorthands.items():
        pattern = pattern.replace(name, expansion)
    return mask.model_copy(update={"pattern": pattern})


def _matches(line: str, masks: Sequence[Mask]) -> list[tuple[Mask, Span]]:
    found = []
    for offset in _command_starts(line) if masks else ():
        text = line[offset:]
        for mask in masks:
            for match in compiled(mask.pattern).finditer(text):
                for start, end in match.regs[1:]:
                    if text[start:end].strip("*") not in ("", "?"):  # the device's own mask, or a request for help
                        found.append((mask, (offset + start, offset + end)))
    return found


def _command_starts(line: str) -> list[int]:
    starts = [0]
    if lead := _LEAD.match(line):
        starts.append(lead.end())
    if (":" in line or "=" in line) and (logged := _LOGGED_COMMAND.search(line)):
        starts.append(logged.end())
    return starts


def _lower(text: str) -> str:
    """Lower case with the same offsets, and with ? for each character that is not ASCII."""
    return (text if text.isascii() else text.encode("ascii", "replace").decode()).lower()
