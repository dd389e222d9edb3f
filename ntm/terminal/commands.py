"""Classes a command line as a read, a change or destructive, by the dialects' command tables."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from fnmatch import fnmatchcase
from functools import lru_cache

from ntm.terminal.dialect import Commands


class CommandClass(IntEnum):
    READ = 0
    CHANGE = 1
    DESTRUCTIVE = 2

    def __str__(self) -> str:
        return self.name.lower()


_MAX_WORDS = 64  # no table looks further, and `...` must not cost more with a longer line
_QUOTED = r""""(?:[^"\\]|\\.)*+"|(?<!\w)'[^']*+'"""
_PIECE = re.compile(rf"{_QUOTED}|&&|\|\||[;|&{{}}>]|[^\"';|&{{}}>]+|.")
_NESTED = re.compile(r"\[([^\[\]]*)|[$<]?\(([^()]*)|`([^`]*)")
_SUBSTITUTION = re.compile(r"[$<]\(|`")


class _Word:
    """`rel[oad]|reboot|flash:*`: alternatives, each with an optional ending or a glob."""

    def __init__(self, source: str) -> None:
        self.spellings: set[str] = set()
        self.globs: list[str] = []
        for choice in source.split("|"):
            if "*" in choice:
                self.globs.append(choice)
            else:
                stem, _, ending = choice.partition("[")
                ending = ending.removesuffix("]")
                self.spellings.update(stem + ending[:length] for length in range(len(ending) + 1))

    def matches(self, word: str) -> bool:
        return word in self.spellings or any(fnmatchcase(word, glob) for glob in self.globs)


class _Pattern:
    """The first words of a command. `...` skips any words, and a final `$` allows no more."""

    def __init__(self, source: str) -> None:
        parts = source.lower().split()
        self._exact = parts[-1] == "$"
        self.words = [None if part == "..." else _Word(part) for part in parts[: -1 if self._exact else None]]
        self.weight = sum(part not in ("...", "*") for part in parts)

    def matches(self, words: Sequence[str]) -> bool:
        ends = {0}
        for word in self.words:
            if word is None:
                ends = set(range(min(ends), len(words) + 1))
            else:
                ends = {end + 1 for end in ends if end < len(words) and word.matches(words[end])}
            if not ends:
                return False
        return not self._exact or len(words) in ends


class _Table:
    def __init__(self, sources: Iterable[str]) -> None:
        self._by_first_word: dict[str, list[_Pattern]] = defaultdict(list)
        self._others: list[_Pattern] = []
        for pattern in map(_Pattern, set(sources)):
            first = pattern.words[0] if pattern.words else None
            if first is None or first.globs:
                self._others.append(pattern)
            else:
                for spelling in first.spellings:
                    self._by_first_word[spelling].append(pattern)

    def weight(self, words: Sequence[str]) -> int:
        """How specific the best match is; 0 for none."""
        candidates = [*self._by_first_word.get(words[0], ()), *self._others] if words else ()
        return max((pattern.weight for pattern in candidates if pattern.matches(words)), default=0)


class Classifier:
    def __init__(self, dialects: Sequence[Commands]) -> None:
        def table(name: str) -> _Table:
            return _Table(source for commands in dialects for source in getattr(commands, name))

        self._classes = {kind: table(str(kind)) for kind in CommandClass}
        self._prefixes, self._remarks, self._hops = table("prefixes"), table("remarks"), table("hops")
        self._filters, self._writing_filters = table("filters"), table("writing_filters")
        self.classify = lru_cache(maxsize=256)(self._classify)

    def is_hop(self, line: str) -> bool:
        """Whether another prompt is likely to follow this command."""
        return bool(self._hops.weight(self._without_prefixes(_words(line))))

    def is_comment(self, line: str) -> bool:
        return bool(self._remarks.weight(_words(line))) and self.classify(line) is CommandClass.READ

    def _classify(self, line: str) -> CommandClass:
        words = _words(line)
        if self._remarks.weight(words):
            return self._known_class(words, CommandClass.CHANGE)
        worst = CommandClass.CHANGE if _SUBSTITUTION.search(line) else CommandClass.READ
        in_filter = False
        for separator, stage in _stages(line):
            words = _words(stage)
            if separator == ">" or (separator.endswith("|") and self._writing_filters.weight(words)):
                worst = max(worst, CommandClass.CHANGE)
            elif separator.endswith("|") and self._filters.weight(words):
                in_filter = True
            elif not (in_filter and separator == "|"):  # else the bar of `| include up|down`
                in_filter = False
                worst = max(worst, self._known_class(words, CommandClass.CHANGE))
            if not in_filter or _SUBSTITUTION.search(stage):
                worst = max(worst, *self._nested_classes(stage))
        return worst

    def _nested_classes(self, stage: str) -> Iterator[CommandClass]:
        yield CommandClass.READ
        if not _SUBSTITUTION.search(stage):
            stage = re.sub(_QUOTED, "", stage)
        for nested in _NESTED.finditer(stage):
            # Brackets also hold lists and character classes, so only a known command counts.
            yield self._known_class(_words(nested[nested.lastindex or 0]), CommandClass.READ)

    def _known_class(self, words: list[str], otherwise: CommandClass) -> CommandClass:
        if not words:
            return CommandClass.READ
        inner = self._without_prefixes(words)
        weight, kind = max((table.weight(inner), kind) for kind, table in self._classes.items())
        return kind if weight else otherwise

    def _without_prefixes(self, words: list[str]) -> list[str]:
        while len(words) > 1 and self._prefixes.weight(words[:1]):
            words = words[1:]
            while len(words) > 1 and words[0].startswith("-"):
                words = words[1:]
            words = _words(" ".join(words))
        return words


def _words(text: str) -> list[str]:
    words = [word.strip("\"'\\") for word in text.lower().split(maxsplit=_MAX_WORDS)[:_MAX_WORDS]]
    if words and "/" in words[0]:
        # /system/reboot, /system reboot and /sbin/reboot all become `/ ... reboot`.
        words[:1] = ["/", *filter(None, words[0].split("/"))][:_MAX_WORDS]
    return words


def _stages(line: str) -> Iterator[tuple[str, str]]:
    """Each command or filter of a line, after its separator. A bar that follows a blank is " |"."""
    separator, stage = ";", [""]
    for piece in _PIECE.findall(line):
        if piece in (";", "&", "&&", "||", "|", "{", "}", ">"):
            yield separator, "".join(stage)
            separator = {"||": ";", "|": " |" if stage[-1].endswith(" ") else "|"}.get(piece, piece)
            stage = [""]
        else:
            stage.append(piece)
    yield separator, "".join(stage)
