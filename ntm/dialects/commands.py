"""Classes a command line as a read, a change or destructive, by the dialects' command tables."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import dropwhile

from ntm.dialects.schema import Commands


class CommandClass(IntEnum):
    READ = 0
    CHANGE = 1
    DESTRUCTIVE = 2

    def __str__(self) -> str:
        return self.name.lower()


_MAX_WORDS = 64  # no table looks further, and `...` must not cost more with a longer line
_MAX_PREFIXES = 6
_CACHED_LINES = 4096  # a paste is judged whole, and then line by line
_QUOTED = r""""(?:[^"\\]|\\.)*+"|(?<!\w)'[^']*+'"""
_PIECE = re.compile(rf"{_QUOTED}|(?<![$<])\([\w|.*^-]*+\)|&&|\|\||[;|&{{}}>]|[^\"';|&{{}}>(]+|.")
_NESTED = re.compile(r"\[([^\[\]]*)|[$<]\(([^()]*)|`([^`]*)")
_BRACKETED = re.compile(r"(?<!\S)\[([^\[\]]*+)\]")
_HARMLESS_REDIRECTION = re.compile(r"\d?> ?(?:/dev/null|&\d)(?!\S)")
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

    def may_start(self, word: str) -> bool:
        return not self.words or self.words[0] is None or self.words[0].matches(word)

    def match(self, words: Sequence[str]) -> int:
        """How many words it covers; 0 if it does not match."""
        ends = {0}
        for word in self.words:
            if word is None:
                ends = set(range(min(ends), len(words) + 1))
            else:
                ends = {end + 1 for end in ends if end < len(words) and word.matches(words[end])}
            if not ends:
                return 0
        return max(ends) if not self._exact or len(words) in ends else 0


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
        self._starting_with = lru_cache(maxsize=1024)(self._find_starting_with)

    def weight(self, words: Sequence[str]) -> int:
        """How specific the best match is; 0 for none."""
        candidates = self._starting_with(words[0]) if words else []
        return max(pattern.weight if pattern.match(words) else 0 for pattern in candidates) if candidates else 0

    def length(self, words: Sequence[str]) -> int:
        """How many words the longest match covers."""
        candidates = self._starting_with(words[0]) if words else []
        return max(pattern.match(words) for pattern in candidates) if candidates else 0

    def _find_starting_with(self, word: str) -> list[_Pattern]:
        return [*self._by_first_word.get(word, ()), *(pattern for pattern in self._others if pattern.may_start(word))]


class Classifier:
    def __init__(self, dialects: Sequence[Commands]) -> None:
        def table(name: str) -> _Table:
            return _Table(source for commands in dialects for source in getattr(commands, name))

        self._classes = {kind: table(str(kind)) for kind in CommandClass}
        self._prefixes, self._remarks, self._hops = table("prefixes"), table("remarks"), table("hops")
        self._remote_logins = table("remote_logins")
        self._filters, self._writing_filters = table("filters"), table("writing_filters")
        self._start_caches()

    def with_reads_of(self, dialects: Sequence[Commands]) -> "Classifier":
        """One that knows only these dialects' reads. Its other tables protect, and so stay whole."""
        narrowed = copy.copy(self)
        reads = _Table(source for commands in dialects for source in commands.read)
        narrowed._classes = {**self._classes, CommandClass.READ: reads}
        narrowed._start_caches()
        return narrowed

    def _start_caches(self) -> None:
        self.classify = lru_cache(maxsize=_CACHED_LINES)(self._classify)
        self.is_remote_login = lru_cache(maxsize=256)(self._is_remote_login)

    def is_hop(self, line: str) -> bool:
        """Whether another prompt is likely to follow this command."""
        return self._starts_with(self._hops, line) or self.is_remote_login(line)

    def _is_remote_login(self, line: str) -> bool:
        return self._starts_with(self._remote_logins, line)

    def _starts_with(self, table: _Table, line: str) -> bool:
        words = _words(line)
        prefix = self._prefixes.length(words)
        return bool(table.weight(words) or (prefix and table.weight(words[prefix:])))

    def is_listed_change(self, line: str) -> bool:
        """As opposed to one that is a change because no table knows it."""
        return bool(self._classes[CommandClass.CHANGE].weight(_words(line)))

    def is_comment(self, line: str) -> bool:
        return bool(self._remarks.weight(_words(line))) and self.classify(line) is CommandClass.READ

    def _classify(self, line: str, depth: int = 0) -> CommandClass:
        if "\t" in line or "?" in line:
            # A device acts on these keys and leaves them out of the line. Tab may also end a word.
            readings = {line.replace("?", "").replace("\t", tab) for tab in ("", " ")}
            return max(self._classify(reading, depth) for reading in readings)
        if self._remarks.weight(_words(line)):
            return self._known_class(line, CommandClass.CHANGE, depth)
        worst = CommandClass.CHANGE if _SUBSTITUTION.search(line) else CommandClass.READ
        in_filter = False
        for separator, stage in _stages(_HARMLESS_REDIRECTION.sub("", line)):
            words = _words(stage)
            if separator.endswith("|") and self._writing_filters.weight(words):
                worst = max(worst, CommandClass.CHANGE)
            elif separator.endswith("|") and self._filters.weight(words):
                in_filter = True
            elif not (in_filter and separator in ("|", ">")):  # else part of `| include up|down`
                in_filter = False
                kind = CommandClass.CHANGE if ">" in separator else self._known_class(stage, CommandClass.CHANGE, depth)
                worst = max(worst, kind)
            if not in_filter or _SUBSTITUTION.search(stage):
                worst = max([worst, *self._nested_classes(stage, depth)])
        return worst

    def _nested_classes(self, stage: str, depth: int) -> Iterator[CommandClass]:
        if not _SUBSTITUTION.search(stage):
            stage = re.sub(_QUOTED, "", stage)
        for nested in _NESTED.finditer(stage):
            # Brackets also hold lists and character classes, so only a known command counts.
            yield self._known_class(nested[nested.lastindex or 0], CommandClass.READ, depth)

    def _known_class(self, command: str, otherwise: CommandClass, depth: int) -> CommandClass:
        words = _words(command)
        if not words:
            return CommandClass.READ
        if length := self._prefixes.length(words):
            if depth > _MAX_PREFIXES:
                return CommandClass.DESTRUCTIVE
            inner = dropwhile(lambda word: word.startswith("-"), words[length:])
            return self._classify(" ".join(";" if word == "-c" else word for word in inner), depth + 1)
        weight, kind = max((table.weight(words), kind) for kind, table in self._classes.items())
        return kind if weight else otherwise


def _words(text: str) -> list[str]:
    if "[" in text:
        text = _BRACKETED.sub(lambda found: f"<{'_'.join(found[1].split())}>", text)
    words = [word.strip("\"'\\()") for word in text.lower().split(maxsplit=_MAX_WORDS)[:_MAX_WORDS]]
    if words and "/" in words[0]:
        # /system/reboot and /system reboot both become `/ system reboot`.
        words = ["/", *filter(None, words[0].split("/")), *words[1:]][:_MAX_WORDS]
    return words


def _stages(line: str) -> Iterator[tuple[str, str]]:
    """Each command or filter of a line, after its separator. A | or > that follows a blank keeps it."""
    separator, stage = ";", [""]
    for piece in _PIECE.findall(line):
        if piece in (";", "&", "&&", "||", "|", "{", "}", ">"):
            yield separator, "".join(stage)
            separator = " " * stage[-1].endswith(" ") + piece if piece in "|>" else ";"
            stage = [""]
        else:
            stage.append(piece)
    yield separator, "".join(stage)
