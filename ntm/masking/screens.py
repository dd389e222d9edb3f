"""Masks a screen as it stands, in whatever order and pieces it was drawn."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ntm.masking.fragments import Fragments
from ntm.masking.masker import Masker
from ntm.masking.remnants import SHORTEST_PIECE, Remnants, words_with_pieces
from ntm.masking.screen_text import ScreenLine, ScreenText
from ntm.masking.sections import Sections
from ntm.masking.spans import Span, merged
from ntm.masking.vault import TOKEN
from ntm.screen.cells import Cells, Cover
from ntm.screen.grid import Grid

# A key whose first line has scrolled away, perhaps beside line numbers.
_BASE64 = r"[A-Za-z0-9+/]"
_KEY_ROWS = re.compile(
    rf"(?m)(?P<first>^.*-----BEGIN.*\n)?(?P<rows>(?:^[ \d]*?{_BASE64}{{60,76}}=*$\n?)+(?:^[ \d]*?{_BASE64}+=*$\n?)?)"
    r"(?P<last>^.*-----END.*)?"
)
_KEY_ROW = re.compile(r"(?m)\S+$")
_PRIVATE = re.compile("PRIVATE|Static")
TypedIn = Callable[[str], Sequence[str]]


class _Seen(NamedTuple):
    """Of one row."""

    text: str
    secrets: frozenset[str]


_UNSEEN = _Seen("", frozenset())


class ScreenMasker:
    def __init__(self, masker: Masker, grid: Grid, masked_rows: Iterable[Cells], typed_in: TypedIn) -> None:
        """`masked_rows` are left alone until they change. `typed_in` gives the secrets that a line may echo."""
        self._masker, self._grid, self._typed_in = masker, grid, typed_in
        self._masked_rows = {row: row.text for row in masked_rows}
        self._seen: dict[Cells, _Seen] = {}
        self._remnants, self._fragments = Remnants(), Fragments(grid.columns)
        self._spans_alone = lru_cache(maxsize=1024)(masker.rules.spans_alone)
        self._text = ScreenText([], grid.columns, masker.rules)
        self._spans: list[Span] = []
        self._cursor: int | None = None
        self._may_cut_values = False

    def note_program(self) -> None:
        """One that scrolls and edits, and whose last picture outlasts it."""
        self._may_cut_values = True

    def note_resize(self) -> None:
        self._fragments = Fragments(self._grid.columns)

    def glance_at(self, row: Cells) -> bool:
        """For a row that may be overwritten before the next `look`. Returns whether it holds a secret."""
        spans = self._hidden(row.text, self._spans_alone(row.text))
        for span in spans:
            self._fragments.add(row.text, span)
        return bool(spans)

    def look(self, rows: Sequence[Cells]) -> None:
        rows = [row for row in rows if self._masked_rows.get(row) != row.text]
        grid, sections = self._grid, Sections(self._masker.rules)
        screen = self._text = ScreenText(rows, grid.columns, self._masker.rules)
        self._cursor = screen.offset_of(grid.rows[grid.cursor.row], grid.cursor.column)
        named = [span for line in screen.lines for span in _shifted(self._named(line, sections), line.start)]
        if self._may_cut_values:
            named += _key_rows(screen.text)
        named = self._hidden(screen.text, named)
        for start, end in named:
            if end != self._cursor:
                self._remnants.add(screen.text[start:end], screen.text[screen.text.rfind("\n", 0, start) + 1 : start])
        sure = merged([*named, *self._masker.known_spans(screen.text), *self._remnants.whole(screen.text)])
        self._spans = sure.copy()
        self._look_for_remains(sure)
        self._spans = merged(self._spans)

    def learn(self, finds: Iterable[tuple[str, str]]) -> bool:
        """Takes lines with a secret that masking found in the stream, which knows what has scrolled away.

        Returns whether that calls for another `look`.
        """
        lines, is_news = {"".join(line.text.split()): line for line in self._text.lines}, False
        for text, value in finds:
            self._remnants.add(value, text.rpartition(value)[0])
            for part in line.parts if (line := lines.get("".join(text.split()))) else ():
                if value not in (seen := self._seen[part.row]).secrets:
                    self._seen[part.row], is_news = seen._replace(secrets=seen.secrets | {value}), True
        return is_news

    def hold_back(self, word: str) -> None:
        """The stream withholds this end of the unfinished line, which may go on with a table or a key above it."""
        for above, line in pairwise(self._text.lines):
            end = line.start + len(line.text)
            is_unfinished = self._cursor is not None and line.start <= self._cursor <= end
            if is_unfinished and line.text.endswith(word) and self._seen[above.parts[-1].row].secrets:
                self._spans = merged([*self._spans, (end - len(word), end)])

    def covers(self) -> dict[Cells, list[Cover]]:
        covers: dict[Cells, list[Cover]] = {}
        for span in self._spans:
            label = self._masker.stand_in(self._text.text[slice(*span)], may_grow=span[1] == self._cursor)
            for part, (start, end) in self._text.parts_in(span):
                covers.setdefault(part.row, []).append(Cover(start, end, label))
                label = ""
        return covers

    def spans_in_line(self, line: str) -> list[Span]:
        """For a line of the stream that has been masked by itself."""
        spans = [*self._fragments.spans_in(line)] if self._fragments else []
        if self._remnants:
            spans += [*self._remnants.whole(line), *(self._remnants.cut(line) if self._may_cut_values else ())]
        return _outside_tokens(line, merged(spans))

    def _named(self, line: ScreenLine, sections: Sections) -> Iterator[Span]:
        """What the rules find in the line, in each of its rows, and in as much of it as has come."""
        text, rules = line.text.rstrip(), self._masker.rules.rules_for(line.text)
        yield from sections.spans(text, rules) if sections else self._spans_alone(text)
        for part in line.parts if len(line.parts) > 1 else ():
            yield from _shifted(self._spans_alone(part.row.text[part.start :].rstrip()), part.span[0] - line.start)
        if drawn := self._being_drawn(line):
            yield from sections.spans(drawn, rules, is_unfinished=True)
        sections.note(text, rules)

    def _being_drawn(self, line: ScreenLine) -> str:
        """The line as far as the cursor, if more of it may be about to come."""
        if self._cursor is None or not self._grid.has_just_written:
            return ""
        length = self._cursor - line.start
        return line.text[:length] if 0 <= length <= len(line.text) else ""

    def _look_for_remains(self, sure: list[Span]) -> None:
        """A row remembers its secrets, so they stay hidden when the name before them is edited away."""
        screen, seen, self._seen = self._text, self._seen, {}
        found: dict[Cells, list[Span]] = {}
        for span in sure:
            for part, _ in screen.parts_in(span):
                found.setdefault(part.row, []).append(span)
        for line in screen.lines:
            rows = [part.row for part in line.parts]
            has_changed = any(seen.get(row, _UNSEEN).text != row.text for row in rows)
            spans = _shifted({span for row in rows for span in found.get(row, ())}, -line.start)
            secrets = frozenset(screen.text[line.start + start : line.start + end] for start, end in spans)
            if not spans:
                secrets = secrets.union(*(seen.get(row, _UNSEEN).secrets for row in rows))
                secrets = secrets.union(self._typed_in(line.text) if has_changed else ())
                spans = _remains(line.text, secrets)
                secrets = secrets if spans else frozenset()
            spans += self._cut_values(line)
            self._spans += _shifted(spans := _outside_tokens(line.text, spans), line.start)
            for start, end in spans if has_changed else ():
                self._fragments.add(line.text, (max(0, start), min(end, len(line.text))))
            self._seen |= {row: _Seen(row.text, secrets) for row in rows}

    def _cut_values(self, line: ScreenLine) -> Iterator[Span]:
        if self._may_cut_values and self._remnants:
            yield from self._remnants.cut(line.text)
            for part in line.parts if len(line.parts) > 1 else ():
                yield from _shifted(self._remnants.cut(part.row.text[part.start :]), part.span[0] - line.start)
        if drawn := self._being_drawn(line):
            yield from self._masker.known_spans(drawn, is_unfinished=True)

    def _hidden(self, text: str, spans: Iterable[Span]) -> list[Span]:
        return _outside_tokens(text, self._masker.hidden(text, merged(spans)))


def _shifted(spans: Iterable[Span], offset: int) -> list[Span]:
    return [(start + offset, end + offset) for start, end in spans]


def _outside_tokens(text: str, spans: Sequence[Span]) -> list[Span]:
    tokens = [token.span() for token in TOKEN.finditer(text)] if spans and "<" in text else []
    return [span for span in spans if not any(start <= span[0] and span[1] <= end for start, end in tokens)]


def _remains(line: str, secrets: frozenset[str]) -> list[Span]:
    if not secrets:
        return []
    short = [re.escape(secret) for secret in secrets if len(secret) < SHORTEST_PIECE]
    whole = re.finditer(rf"(?<!\S)(?:{'|'.join(short)})(?!\S)", line) if short else ()
    return [*words_with_pieces(line, secrets), *(found.span() for found in whole)]


def _key_rows(text: str) -> Iterator[Span]:
    for block in _KEY_ROWS.finditer(text):
        frame, rows = (block["first"] or "") + (block["last"] or ""), block["rows"]
        is_mixed = rows != rows.lower() and rows != rows.upper()  # as checksums are not
        if _PRIVATE.search(frame) or (is_mixed and not frame):
            yield from (row.span() for row in _KEY_ROW.finditer(text, *block.span("rows")))
