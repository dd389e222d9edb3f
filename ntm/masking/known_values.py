"""Finds the secrets that one host has printed, wherever it prints them again."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick

from ntm.masking.spans import Span

_ANCHOR = 8  # characters of a value that are searched for, which bounds the memory for each
_TELLING = 3
_UNMISTAKABLE = 12
_LAST_WORD = re.compile(r"\S{1,256}$")


class _Batch(NamedTuple):
    anchors: list[str]
    search: AhoCorasick


class KnownValues:
    def __init__(self) -> None:
        self._by_anchor: dict[str, set[str]] = {}
        self._starts: defaultdict[str, int] = defaultdict(int)
        self._new: list[str] = []
        self._batches: list[_Batch] = []  # each at most half of the one before, so that few are ever built again

    def __bool__(self) -> bool:
        return bool(self._by_anchor)

    def __iter__(self) -> Iterator[str]:
        return (value for values in self._by_anchor.values() for value in values)

    def add(self, value: str) -> None:
        anchor = value[:_ANCHOR]
        if values := self._by_anchor.get(anchor):
            values.add(value)
        else:
            self._by_anchor[anchor] = {value}
            self._starts[anchor[:_TELLING]] += 1
            self._new.append(anchor)

    def discard(self, value: str) -> None:
        anchor = value[:_ANCHOR]
        if values := self._by_anchor.get(anchor):
            values.discard(value)
            if not values:
                del self._by_anchor[anchor]
                self._starts[anchor[:_TELLING]] -= 1

    def find(self, text: str) -> Iterator[Span]:
        """Not inside a longer word or number, which is something else."""
        self._index_new()
        anchors = [anchor for batch in self._batches for anchor in batch.search.find_matches_as_strings(text, True)]
        if not anchors:
            return
        for index, start, _ in AhoCorasick(found := list(set(anchors))).find_matches_as_indexes(text, True):
            for value in self._by_anchor.get(found[index], ()):
                end = start + len(value)
                is_inside_word = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
                if text.startswith(value, start) and (len(value) >= _UNMISTAKABLE or not is_inside_word):
                    yield start, end

    def unfinished_start(self, line: str) -> int | None:
        """Where a value may begin that the end of the line cuts short."""
        word = _LAST_WORD.search(line[-256:])
        for start in range(len(line) - len(word[0]), len(line) - _TELLING + 1) if word else ():
            rest = line[start:]
            if self._starts.get(rest[:_TELLING]) and self._has_value_starting(rest):
                return start
        return None

    def _has_value_starting(self, text: str) -> bool:
        if len(text) < _ANCHOR:
            return any(anchor.startswith(text) for anchor in self._by_anchor)
        return any(value.startswith(text) for value in self._by_anchor.get(text[:_ANCHOR], ()))

    def _index_new(self) -> None:
        anchors, self._new = self._new, []
        while anchors and self._batches and len(self._batches[-1].anchors) < 2 * len(anchors):
            anchors += self._batches.pop().anchors
        if anchors := [anchor for anchor in anchors if anchor in self._by_anchor]:
            self._batches.append(_Batch(anchors, AhoCorasick(anchors)))
