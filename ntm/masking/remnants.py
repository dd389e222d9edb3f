"""Finds what is left of secrets that a screen has shown, once an edit or its edge has cut them."""

import re
from collections.abc import Iterator

from ntm.masking.known_values import KnownValues
from ntm.masking.spans import Span
from ntm.masking.vault import is_plain_word

_SHORTEST_PIECE = 4
_MAX_VALUES, _MAX_LENGTH = 1024, 256
_END_OF_NAME = 3
_WORD = re.compile(r"\S+")
_CUT_MARKS = "<>$@\\"  # what programs put where a line goes on out of sight
_WORD_START = re.compile(rf"(?<!\S)[{re.escape(_CUT_MARKS)}]*+(\S{{{_SHORTEST_PIECE},}})")


def words_with_pieces(line: str, values: frozenset[str]) -> list[Span]:
    pieces = {piece for value in values for piece in _pieces_of(value)}
    return [word.span() for word in _WORD.finditer(line) if word[0] in values or pieces & _pieces_of(word[0])]


def _pieces_of(text: str) -> set[str]:
    return {text[start : start + _SHORTEST_PIECE] for start in range(len(text) - _SHORTEST_PIECE + 1)}


class Remnants:
    def __init__(self) -> None:
        self._values: dict[str, None] = {}  # oldest first
        self._whole = KnownValues()
        self._by_piece: dict[str, set[str]] = {}
        self._name_ends: dict[str, set[str]] = {}  # before each plain word, which is a secret only there

    def __bool__(self) -> bool:
        return bool(self._values)

    def add(self, value: str, before: str) -> None:
        if is_plain_word(value):
            self._name_ends.setdefault(value, set()).add(before.rstrip()[-_END_OF_NAME:])
        if value in self._values:
            return
        if len(self._values) == _MAX_VALUES:
            self._forget(next(iter(self._values)))
        self._values[value] = None
        if is_plain_word(value):
            return
        self._whole.add(value)
        for piece in _pieces_of(value[:_MAX_LENGTH]):
            self._by_piece.setdefault(piece, set()).add(value)

    def whole(self, text: str) -> Iterator[Span]:
        return self._whole.find(text)

    def cut(self, line: str, columns: int) -> Iterator[Span]:
        """The end of a value at the start of a word, its start at the end of the line, or a line that is its middle."""
        reaches_edge, line = len(line.rstrip()) >= columns - 1, line.rstrip().rstrip(_CUT_MARKS)
        for word in _WORD.finditer(line) if self._name_ends else ():
            before = line[max(0, word.start() - 2 * _END_OF_NAME) : word.start()].rstrip()[-_END_OF_NAME:]
            may_be_cut = word.start() <= _END_OF_NAME and len(word[0]) >= _SHORTEST_PIECE
            if any(end == before or (may_be_cut and end.endswith(before)) for end in self._name_ends.get(word[0], ())):
                yield word.span()
        for word in _WORD_START.finditer(line):
            for value, offset in self._places_of(word[1][:_SHORTEST_PIECE]) if word[1] not in self._values else ():
                start, end = word.start(1), min(len(line), word.start(1) + len(value) - offset)
                is_rest = value.startswith(line[start:end], offset) and not line[end : end + 1].isalnum()
                if is_rest and _may_be_cut(line, (start, end), value[:offset]):
                    yield start, end
        if line.rpartition(" ")[2] in self._values:
            return
        for value, offset in self._places_of(line[-_SHORTEST_PIECE:]):
            head = value[: offset + _SHORTEST_PIECE]
            if line.endswith(head) and (reaches_edge or not is_plain_word(head)):
                yield len(line) - len(head), len(line)

    def _places_of(self, piece: str) -> Iterator[tuple[str, int]]:
        for value in self._by_piece.get(piece, ()):
            offset = value.find(piece)
            while offset >= 0:
                yield value, offset
                offset = value.find(piece, offset + 1)

    def _forget(self, value: str) -> None:
        del self._values[value]
        if self._name_ends.pop(value, None):
            return
        self._whole.discard(value)
        for piece in _pieces_of(value[:_MAX_LENGTH]):
            self._by_piece[piece].discard(value)
            if not self._by_piece[piece]:
                del self._by_piece[piece]


def _may_be_cut(line: str, span: Span, head: str) -> bool:
    """A plain word is left alone in mid-sentence: `router` is no secret because `my-router` is one."""
    before = line[: span[0]].rstrip()
    is_first = not before.lstrip(f" 0123456789{_CUT_MARKS}")
    return is_first or not is_plain_word(line[slice(*span)]) or before.endswith(head[-1:] or "\n")
