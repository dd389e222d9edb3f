"""Finds the places in a line where the dialects expect a secret."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from ntm.terminal.dialect import Dialect, Mask, Wrap

Span = tuple[int, int]

# Shorthands for patterns. A quoted value may lack its closing quote, since the line may be unfinished.
_SHORTHANDS = {
    "<value>": r"""(?:"((?:[^"\\]|\\.)+)"?|([^\s"]\S*?)(?=;?(?:\s|$)))""",
    "<rest>": r"""(?:"((?:[^"\\]|\\.)+)"?|([^\s"].*?)(?=;?\s*(?:\#\#.*)?$))""",
    "<type>": r"(?:(?:[0-9]|1[0-4]|encrypted|hashed|cipher|irreversible-cipher|simple|ENC) +)*+",
}
# An echo, a history listing, a log message or `grep -n` puts a command after something else.
_LEAD = re.compile(r"[^#>\]]{0,80}[#>\]](?: ?[>#$])? ?|.{0,200}?(?:[Cc]ommand|CMD|cmd) ?[:=] ?[\"']?|\s*\d+[: ]\s*")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    for name, expansion in _SHORTHANDS.items():
        pattern = pattern.replace(name, expansion)
    return re.compile(pattern, re.IGNORECASE)


class MaskRules:
    def __init__(self, dialects: Sequence[Dialect]) -> None:
        self._rules: dict[str, list[Mask | Wrap]] = defaultdict(list)
        for dialect in dialects:
            rules: list[Mask | Wrap] = [*dialect.masks, *dialect.wraps]
            for rule in rules:
                for word in rule.when:
                    self._rules[word].append(rule)
        self._prose = [pattern for dialect in dialects for pattern in dialect.prose]
        self._shortest = [
            word for word in self._rules if not any(other in word for other in self._rules if other != word)
        ]

    def lines_to_check(self, lines: str) -> list[int]:
        """Where each line starts that holds a rule's word."""
        lowered, starts = _lower(lines), set()
        for word in self._shortest:
            found = lowered.find(word)
            while found >= 0:
                starts.add(lowered.rfind("\n", 0, found) + 1)
                found = lowered.find(word, lowered.find("\n", found) + 1 or len(lowered))
        return sorted(starts)

    def rules_for(self, line: str) -> list[Mask | Wrap]:
        lowered = line.lower()
        return [rule for word, rules in self._rules.items() if word in lowered for rule in rules]

    def spans(self, line: str, rules: Iterable[Mask | Wrap], under: Mask | None = None) -> list[Span]:
        """The secrets of a line, in order. `under` is the rule of the heading above it."""
        masks = {rule.pattern: rule for rule in rules if isinstance(rule, Mask) and not rule.after}
        if under:
            masks[under.pattern] = under
        if not masks:
            return []
        lead = _LEAD.match(line)
        found = [
            (offset + match.start(group), offset + match.end(group))
            for offset in {0, lead.end() if lead else 0}
            for pattern, mask in masks.items()
            for match in _compiled(pattern).finditer(line[offset:])
            for group in range(1, match.re.groups + 1)
            if match[group] and (mask.in_prose or not self._is_prose(line, offset + match.start(group)))
        ]
        merged: list[Span] = []
        for start, end in sorted(found):
            if merged and start < merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return merged

    def spans_alone(self, line: str) -> list[Span]:
        return self.spans(line, self.rules_for(line))

    def _is_prose(self, line: str, position: int) -> bool:
        stretches = (found for pattern in self._prose for found in _compiled(pattern).finditer(line))
        return any(found.start() <= position < found.end() for found in stretches)


def heading(line: str, rules: Iterable[Mask | Wrap]) -> Mask | None:
    """The rule that applies to the lines below this one."""
    for rule in rules:
        if isinstance(rule, Mask) and rule.after and _compiled(rule.after).search(line):
            return rule
    return None


def ends_section(line: str, rule: Mask) -> bool:
    return bool(rule.until and _compiled(rule.until).search(line))


def wrap_point(line: str, rules: Iterable[Mask | Wrap]) -> int | None:
    """Where the line's own text stops, if the device carries it on in the next line."""
    for rule in rules:
        if isinstance(rule, Wrap) and (found := _compiled(rule.pattern).search(line)):
            return found.start(1) if found.re.groups else len(line)
    return None


def _lower(text: str) -> str:
    return text.replace("İ", "i").lower()  # the one letter whose lower case is longer, and shifts offsets
