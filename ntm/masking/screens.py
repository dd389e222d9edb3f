"""Masks a screen as it stands, in whatever order and pieces it was drawn."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from ntm.masking.fragments import Fragments
from ntm.masking.key_rows import key_rows, may_lead_to_key_row
from ntm.masking.masker import Masker
from ntm.masking.remnants import Remnants, words_with_pieces
from ntm.masking.screen_text import ScreenLine, ScreenText
from ntm.masking.sections import Sections
from ntm.masking.spans import Span, merged
from ntm.masking.vault import TOKEN
from ntm.screen.cells import Cells, Cover
from ntm.screen.grid import Grid

TypedIn = Callable[[str], Sequence[str]]


@dataclass(slots=True)
class _Seen:
    """Of one row, at the last look."""

    text: str = ""
    secrets: frozenset[str] = frozenset()  # they stay hidden in it when the name before them is edited away
    covers: Sequence[Cover] = ()
    bears_on_next: bool = False  # its line, its table or its section goes on
    came_masked: bool = False
    was_growing: bool = False


class _Block(NamedTuple):
    """Neighbouring rows that were looked at together."""

    screen: ScreenText
    cursor: int | None
    spans: list[Span]


class ScreenMasker:
    def __init__(self, masker: Masker, grid: Grid, masked_rows: Iterable[Cells], typed_in: TypedIn) -> None:
        """`masked_rows` are left alone until they change. `typed_in` gives the secrets that a line may echo."""
        self._masker, self._grid, self._typed_in = masker, grid, typed_in
        self._seen = {row: _Seen(row.text, came_masked=True) for row in masked_rows}
        self._remnants, self._fragments = Remnants(), Fragments(grid.columns)
        self._passing = Fragments(grid.columns)  # of a line that is still growing, and may yet turn out harmless
        self._blocks: list[_Block] = []  # since the last `covers`
        self._due: set[Cells] = set()  # for the next look, even if they have not changed
        self._may_cut_values = False

    def note_program(self) -> None:
        """One that scrolls and edits, and whose last picture outlasts it."""
        self._may_cut_values = True
        for value in self._masker.stored_values:
            self._remnants.add(value, "")

    def note_resize(self) -> None:
        self._fragments = Fragments(self._grid.columns)

    def glance_at(self, row: Cells) -> bool:
        """For a row that may be overwritten before the next `look`. Returns whether it holds a secret."""
        spans = self._hidden(row.text, self._masker.rules.spans_alone(row.text))
        for span in spans:
            self._fragments.add(row.text, span)
        return bool(spans)

    def look(self, rows: Sequence[Cells]) -> None:
        """At those that have changed, and the ones that bear on them."""
        self._seen = {row: self._seen.get(row) or _Seen() for row in rows}
        self._passing = Fragments(self._grid.columns)
        due = self._due | {self._grid.rows[self._grid.cursor.row]}
        self._due = {self._grid.rows[self._grid.cursor.row]}  # what is held back there may turn out harmless
        for block in self._blocks_among(rows, due):
            end = block.stop
            while self._look_at(rows[block.start : end]) and end < len(rows):
                end = min(len(rows), end + max(4, end - block.start))

    def learn(self, finds: Iterable[tuple[str, str]]) -> bool:
        """Takes lines with a secret that masking found in the stream, which knows what has scrolled away.

        Returns whether that calls for another `look`.
        """
        lines = {"".join(line.text.split()): line for block in self._blocks for line in block.screen.lines}
        is_news = False
        for text, value in finds:
            self._remnants.add(value, text.rpartition(value)[0])
            for part in line.parts if (line := lines.get("".join(text.split()))) else ():
                if value not in (seen := self._seen[part.row]).secrets:
                    seen.secrets, is_news = seen.secrets | {value}, True
                    self._due.add(part.row)
        return is_news

    def covers(self, rows: Sequence[Cells], withheld_word: str) -> list[Sequence[Cover]]:
        """For the rows of the last `look`. The stream withholds that word at the end of the unfinished line."""
        blocks, self._blocks = self._blocks, []
        for block in blocks:
            self._cover(block, withheld_word)
        return [self._seen[row].covers for row in rows]

    def spans_in_line(self, line: str) -> list[Span]:
        """For a line of the stream that has been masked by itself."""
        spans = [
            span for fragments in (self._fragments, self._passing) if fragments for span in fragments.spans_in(line)
        ]
        if self._remnants:
            spans += self._remnants.whole(line)
            spans += self._remnants.cut(line, self._grid.columns) if self._may_cut_values else ()
        return _outside_tokens(line, merged(spans))

    def _blocks_among(self, rows: Sequence[Cells], due: set[Cells]) -> list[range]:
        seen = [self._seen[row] for row in rows]
        wanted = [row in due or old.text != row.text for row, old in zip(rows, seen, strict=True)]
        for index in [index for index, is_wanted in enumerate(wanted) if is_wanted and index]:
            # A device may break a known value at any letter.
            wanted[index - 1] |= not seen[index - 1].came_masked
        for index in reversed(range(len(rows) - 1)):
            wanted[index] |= wanted[index + 1] and seen[index].bears_on_next
        for index in range(len(rows) - 1):
            wanted[index + 1] |= wanted[index] and seen[index].bears_on_next
        runs = (list(run) for is_wanted, run in groupby(range(len(rows)), wanted.__getitem__) if is_wanted)
        return [range(run[0], run[-1] + 1) for run in runs]

    def _look_at(self, rows: Sequence[Cells]) -> bool:
        """Returns whether they bear on the row below."""
        grid, masker = self._grid, self._masker
        screen, sections = ScreenText(rows, grid.columns, masker.rules), Sections(masker.rules)
        block = _Block(screen, screen.offset_of(grid.rows[grid.cursor.row], grid.cursor.column), [])
        named: list[Span] = []
        for line in screen.lines:
            named += _shifted(self._named(line, self._being_drawn(block, line), sections), line.start)
            for part in line.parts:
                self._seen[part.row].bears_on_next = True
            self._seen[line.parts[-1].row].bears_on_next = bool(sections) or may_lead_to_key_row(line.text)
        self._seen[rows[-1]].bears_on_next |= screen.is_open
        named = self._hidden(screen.text, [*named, *(key_rows(screen.text) if self._may_cut_values else ())])
        found = [*named, *masker.known_spans(screen.text)]
        growing = [
            range(line.start, line.start + len(line.text)) for line in screen.lines if self._is_growing(block, line)
        ]
        for start, end in found:
            if end != block.cursor and not any(start in offsets for offsets in growing):
                self._remnants.add(screen.text[start:end], screen.text[screen.text.rfind("\n", 0, start) + 1 : start])
        block.spans.extend(merged([*found, *self._remnants.whole(screen.text)]))
        self._add_remains(block)
        self._blocks.append(block)
        return self._seen[rows[-1]].bears_on_next

    def _named(self, line: ScreenLine, drawn: str, sections: Sections) -> Iterator[Span]:
        """What the rules find in the line, in each of its rows, and in as much of it as has come."""
        rules, text = self._masker.rules, line.text.rstrip()
        line_rules = rules.rules_for(text)
        yield from sections.spans(text, line_rules)
        for part in line.parts if len(line.parts) > 1 else ():
            yield from _shifted(rules.spans_alone(part.row.text[part.start :].rstrip()), part.span[0] - line.start)
        if drawn:
            yield from sections.spans(drawn, line_rules, is_unfinished=True)
        sections.note(text, line_rules)

    def _being_drawn(self, block: _Block, line: ScreenLine) -> str:
        """The line as far as the cursor, if more of it may be about to come."""
        if block.cursor is None or not self._grid.has_just_written:
            return ""
        length = block.cursor - line.start
        return line.text[:length] if 0 <= length <= len(line.text) else ""

    def _is_growing(self, block: _Block, line: ScreenLine) -> bool:
        """What is found in it is hidden for now and not remembered, or the text would depend on how it was split."""
        drawn = self._being_drawn(block, line)
        return bool(drawn) and len(drawn) >= len(line.text.rstrip())

    def _add_remains(self, block: _Block) -> None:
        screen = block.screen
        found: dict[Cells, list[Span]] = {}
        for span in block.spans:
            for part, _ in screen.parts_in(span):
                found.setdefault(part.row, []).append(span)
        for line in screen.lines:
            seen = {part.row: self._seen[part.row] for part in line.parts}
            has_changed = any(old.text != row.text or old.was_growing for row, old in seen.items())
            is_growing, sure = self._is_growing(block, line), {span for row in seen for span in found.get(row, ())}
            if is_growing:
                _add_to(self._passing, line, _shifted(sure, -line.start))
                sure = set()
            secrets = frozenset(screen.text[start:end] for start, end in sure)
            spans = _shifted(sure, -line.start)
            if not sure:
                typed = self._typed_in(line.text) if has_changed else ()
                secrets = secrets.union(typed, *(old.secrets for old in seen.values()))
                spans = words_with_pieces(line.text, secrets) if secrets else []
            for row, old in seen.items():
                old.text, old.secrets = row.text, secrets if spans else frozenset()
                old.came_masked, old.was_growing = False, is_growing
            spans = _outside_tokens(line.text, [*spans, *self._cut_values(line, self._being_drawn(block, line))])
            block.spans.extend(_shifted(spans, line.start))
            if has_changed:
                _add_to(self._passing if is_growing else self._fragments, line, spans)

    def _cut_values(self, line: ScreenLine, drawn: str) -> Iterator[Span]:
        if self._may_cut_values and self._remnants:
            yield from self._remnants.cut(line.text, self._grid.columns)
            for part in line.parts if len(line.parts) > 1 else ():
                cut = self._remnants.cut(part.row.text[part.start :], self._grid.columns)
                yield from _shifted(cut, part.span[0] - line.start)
        if drawn:
            yield from self._masker.known_spans(drawn, is_unfinished=True)

    def _cover(self, block: _Block, withheld_word: str) -> None:
        screen = block.screen
        covers: dict[Cells, list[Cover]] = {part.row: [] for line in screen.lines for part in line.parts}
        for span in merged([*block.spans, *self._withheld(block, withheld_word)]):
            label = self._masker.stand_in(screen.text[slice(*span)], may_grow=span[1] == block.cursor)
            for part, (start, end) in screen.parts_in(span):
                covers[part.row].append(Cover(start, end, label))
                label = ""
        for row, own in covers.items():
            self._seen[row].covers = tuple(own)

    def _withheld(self, block: _Block, word: str) -> Iterator[Span]:
        """Only below a secret, where it may go on with a table or a key whose heading has scrolled away."""
        lines = block.screen.lines if word and block.cursor is not None else []
        for above, line in pairwise(lines):
            end = line.start + len(line.text)
            is_unfinished = block.cursor in range(line.start, end + 1)
            if is_unfinished and line.text.endswith(word) and self._seen[above.parts[-1].row].secrets:
                yield end - len(word), end

    def _hidden(self, text: str, spans: Iterable[Span]) -> list[Span]:
        return _outside_tokens(text, self._masker.hidden(text, merged(spans)))


def _add_to(fragments: Fragments, line: ScreenLine, spans: Iterable[Span]) -> None:
    for start, end in spans:
        fragments.add(line.text, (max(0, start), min(end, len(line.text))))


def _shifted(spans: Iterable[Span], offset: int) -> list[Span]:
    return [(start + offset, end + offset) for start, end in spans]


def _outside_tokens(text: str, spans: Sequence[Span]) -> list[Span]:
    tokens = [token.span() for token in TOKEN.finditer(text)] if spans and "<" in text else []
    return [span for span in spans if not any(start <= span[0] and span[1] <= end for start, end in tokens)]
