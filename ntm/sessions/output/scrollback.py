"""A session's finished lines under numbers that never shift: the newest in memory, the rest in a spool."""

import logging
import os
import tempfile
from bisect import bisect_right
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from ntm import paths

_MEMORY_CHARACTERS = 1 << 15
_BLOCK_CHARACTERS = 1 << 17


class _Block(NamedTuple):
    first: int
    offset: int  # in the stream of all blocks; the spool is a ring over it
    size: int


class Scrollback:
    def __init__(self, capacity: int, folder: Path) -> None:
        self._capacity, self._folder = capacity, folder
        self._spool: IO[bytes] | None = None
        self._blocks: list[_Block] = []
        self._written = 0
        self._recent: list[str] = []
        self._recent_size = 0
        self._recent_first = 1
        self.next = 1  # the number of the unfinished line

    @property
    def first(self) -> int:
        return self._blocks[0].first if self._blocks else self._recent_first

    def append(self, lines: str) -> int:
        """Returns how many they are."""
        count = lines.count("\n")
        self._recent.append(lines)
        self._recent_size += len(lines)
        self.next += count
        if self._recent_size >= min(_MEMORY_CHARACTERS, self._capacity // 4):
            self._spill()
        return count

    def pieces(self, start: int, stop: int) -> Iterator[tuple[int, str]]:
        """Lines start to stop - 1 as (first number, text). Safe to resume after more was appended."""
        while (start := max(start, self.first)) < min(stop, self.next):
            first, after, text = self._piece_at(start)
            yield start, _cut(text, start - first, after - min(after, stop), after - first)
            start = after

    def pieces_backwards(self, start: int, stop: int) -> Iterator[str]:
        while stop > max(start, self.first):
            first, after, text = self._piece_at(stop - 1)
            yield _cut(text, max(0, start - first), after - stop, after - first)
            stop = first

    def close(self) -> None:
        if self._spool:
            self._spool.close()
        self._spool, self._blocks = None, []

    def _piece_at(self, number: int) -> tuple[int, int, str]:
        if number >= self._recent_first:
            # From the end, since most reads want only the latest reply.
            first, index = self.next, len(self._recent)
            while first > number:
                index -= 1
                first -= self._recent[index].count("\n")
            return first, self.next, "".join(self._recent[index:])
        index = bisect_right(self._blocks, number, key=lambda block: block.first)
        block = self._blocks[index - 1]
        assert self._spool
        position = block.offset % self._capacity
        data = os.pread(self._spool.fileno(), min(block.size, self._capacity - position), position)
        data += os.pread(self._spool.fileno(), block.size - len(data), 0)
        return (
            block.first,
            self._blocks[index].first if index < len(self._blocks) else self._recent_first,
            data.decode(),
        )

    def _spill(self) -> None:
        text, start, first = "".join(self._recent), 0, self._recent_first
        limit = min(2 * _BLOCK_CHARACTERS, self._capacity // 4)
        try:
            while start < len(text):
                end = text.find("\n", start + limit) + 1 or len(text)
                self._store(first, text[start:end].encode())
                first += text.count("\n", start, end) if end < len(text) else 0
                start = end
        except OSError as error:
            # With no room on disk, keep the newest lines. Readers learn of the rest as `dropped`.
            logging.warning("cannot spool output to %s: %s", self._folder, error.strerror)
            self._blocks = []
            text = text[text.rfind("\n", 0, -_MEMORY_CHARACTERS // 2) + 1 :]
            self._recent, self._recent_size, self._recent_first = [text], len(text), self.next - text.count("\n")
        else:
            self._recent, self._recent_size, self._recent_first = [], 0, self.next

    def _store(self, first: int, data: bytes) -> None:
        if not self._spool:
            self._spool = tempfile.TemporaryFile(buffering=0, dir=paths.make_private_dir(self._folder))  # noqa: SIM115
        self._blocks.append(_Block(first, self._written, len(data)))
        while data:
            position = self._written % self._capacity
            count = os.pwrite(self._spool.fileno(), data[: self._capacity - position], position)
            self._written += count
            data = data[count:]
        while self._blocks and self._blocks[0].offset < self._written - self._capacity:
            del self._blocks[0]


def _cut(text: str, skip: int, leave: int, total: int) -> str:
    """The text without its first `skip` and last `leave` lines."""
    if not skip and not leave:
        return text
    return "\n".join(text.split("\n")[skip : total - leave]) + "\n"
