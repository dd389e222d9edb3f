"""Finds the secrets that one host has printed, wherever it prints them again."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, BytesAhoCorasick

from ntm.finder import as_bytes
from ntm.masking.spans import Span

_ANCHOR = 8  # characters of a value that are searched for, which bounds the memory for each
_TELLING = 3
_UNMISTAKABLE = 12
_MAX_BATCH = 4096  # anchors; building a larger search would hold up every session
_LAST_WORD = re.compile(r"\S{1,256}$")


class _Batch(NamedTuple):
    anchors: list[str]
    search: BytesAhoCorasick


class KnownValues:
    def __init__(self) -> None:
        self._by_anchor: dict[str, dict[str, None]] = {}  # unlike a set, the garbage collector passes these over
        self._starts: defaultdict[str, int] = defaultdict(int)
        self._new: list[str] = []
        self._batches: list[_Batch] = []  # the oldest first; small ones are merged, so that few are ever built again

    def __bool__(self) -> bool:
        return bool(self._by_anchor)

    def __iter__(self) -> Iterator[str]:
        return (value for values in self._by_anchor.values() for value in values)

    def add(self, value: str) -> None:
        anchor = value[:_ANCHOR]
        if values := self._by_anchor.get(anchor):
            values[value] = None
        else:
            self._by_anchor[anchor] = {value: None}
            self._starts[anchor[:_TELLING]] += 1
            self._new.append(anchor)

    def discard(self, value: str) -> None:
        anchor = value[:_ANCHOR]
        if values := self._by_anchor.get(anchor):
            values.pop(value, None)
            if not values:
                del self._by_anchor[anchor]
                self._starts[anchor[:_TELLING]] -= 1

    def find(self, text: str) -> Iterator[Span]:
        """Not inside a longer word or number, which is something else."""
        self._index_new()
        data = as_bytes(text)
        matches = [(batch, batch.search.find_matches_as_indexes(data, True)) for batch in self._batches]
        if not (found := list({batch.anchors[index] for batch, own in matches for index, _, _ in own})):
            return
        for index, start, _ in AhoCorasick(found).find_matches_as_indexes(text, True):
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
        while anchors and self._batches and self._batches[0].anchors[-1] not in self._by_anchor:
            # The vault forgets the oldest first, so few of these are left.
            anchors += filter(self._by_anchor.__contains__, self._batches.pop(0).anchors)
        while self._batches and _should_merge(len(self._batches[-1].anchors), len(anchors)):
            anchors = self._batches.pop().anchors + anchors
        if anchors:
            self._batches.append(_Batch(anchors, BytesAhoCorasick(map(str.encode, anchors))))


def _should_merge(earlier: int, later: int) -> bool:
    return earlier < 2 * later and earlier + later <= _MAX_BATCH
