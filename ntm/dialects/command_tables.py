"""Matches the first words of a command against a dialect's patterns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import translate
from functools import cache, lru_cache

_OPTIONAL_ENDING = re.compile(r"([^\[*]+)\[([\w-]*)\]")


class _Word:
    """`rel[oad]|reboot|flash:*`: alternatives, each with an optional ending or a glob. In braces, any number."""

    def __init__(self, source: str) -> None:
        self.repeats = source == "..." or source.startswith("{")
        self.spellings: dict[str, str] = {}  # each with its whole word
        globs = []
        for choice in ("*" if source == "..." else source.strip("{}")).split("|"):
            if shortened := _OPTIONAL_ENDING.fullmatch(choice):
                stem, ending = shortened.groups()
                self.spellings |= {stem + ending[:length]: stem + ending for length in range(len(ending) + 1)}
            elif "*" in choice or "[" in choice:
                globs.append(translate(choice))
            else:
                self.spellings[choice] = choice
        self._glob = "|".join(globs)
        self.is_listed = not (globs or self.repeats)

    def matches(self, word: str) -> bool:
        return word in self.spellings or bool(self._glob and re.match(self._glob, word))


_word = cache(_Word)


class _Pattern:
    """The first words of a command. `...` skips any words, and a final `$` allows no more."""

    def __init__(self, source: str) -> None:
        parts = source.lower().split()
        self._exact = parts[-1] == "$"
        self.words = [_word(part) for part in parts[: -1 if self._exact else None]]
        self.weight = sum(part not in ("...", "*") and not part.startswith("{") for part in parts)

    def may_start(self, word: str) -> bool:
        for own in self.words:
            if own.matches(word):
                return True
            if not own.repeats:
                return False
        return False

    def match(self, words: Sequence[str]) -> int:
        """How many words it covers; 0 if it does not match."""
        ends = {0}
        for word in self.words:
            if word.repeats:
                for end in range(min(ends), len(words)):
                    if end in ends and word.matches(words[end]):
                        ends.add(end + 1)
            else:
                ends = {end + 1 for end in ends if end < len(words) and word.matches(words[end])}
            if not ends:
                return 0
        return max(ends) if not self._exact or len(words) in ends else 0


_pattern = lru_cache(maxsize=4096)(_Pattern)  # the tables of several families share most of them


class Table:
    def __init__(self, sources: Iterable[str]) -> None:
        self._by_first_word: dict[str, list[_Pattern]] = defaultdict(list)
        self._others: list[_Pattern] = []
        for pattern in map(_pattern, set(sources)):
            if pattern.words and pattern.words[0].is_listed:
                for spelling in pattern.words[0].spellings:
                    self._by_first_word[spelling].append(pattern)
            else:
                self._others.append(pattern)
        self._starting_with = lru_cache(maxsize=1024)(self._find_starting_with)

    def weight(self, words: Sequence[str]) -> int:
        """How specific the best match is; 0 for none."""
        for pattern in self._starting_with(words[0]) if words else ():
            if pattern.match(words):
                return pattern.weight
        return 0

    def length(self, words: Sequence[str]) -> int:
        """How many words the longest match covers."""
        candidates = self._starting_with(words[0]) if words else []
        return max(pattern.match(words) for pattern in candidates) if candidates else 0

    def spelled_out(self, words: Sequence[str]) -> list[str]:
        """The first words in full, as far as the best match goes."""
        for pattern in self._starting_with(words[0]) if words else ():
            if pattern.match(words):
                return [own.spellings.get(word, word) for own, word in zip(pattern.words, words, strict=False)]
        return []

    def _find_starting_with(self, word: str) -> list[_Pattern]:
        """The most specific first."""
        found = [*self._by_first_word.get(word, ()), *(pattern for pattern in self._others if pattern.may_start(word))]
        return sorted(found, key=lambda pattern: -pattern.weight)
