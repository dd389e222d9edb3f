"""The screen of a device that moves its cursor between rows. Plain lines of output need none."""

import re
from collections.abc import Callable, Sequence

from ntm.masking.masker import Masker
from ntm.masking.screens import ScreenMasker, TypedIn
from ntm.masking.vault import REDACTED
from ntm.screen.cells import Cover
from ntm.screen.pictures import Picture
from ntm.screen.replay import Replay

# Also the modes with which a program announces itself: its own cursor keys, and the other screen.
ADDRESSING = re.compile(r"\x1b(?:\[[\d;]*[ABEFHLMSTdfru]|\[\?(?:\d+;)*(?:1|47|104[79])(?:;\d+)*h|[8DEMc])")


class FullScreen:
    def __init__(
        self, masker: Masker, replay: Replay, line: str, prompt_length: Callable[[str], int], typed_in: TypedIn
    ) -> None:
        """`line` is the unfinished one, unmasked."""
        self._masker, self._replay = masker, replay
        grid = self._grid = replay.begin_pictures()
        if not replay.is_faithful:  # what comes next may go on with the part that was held back
            grid.feed(f"\x1b[{grid.line_start + 1}H\x1b[J{line}")
        prompts = (index for index in reversed(range(grid.line_start)) if prompt_length(grid.rows[index].text))
        self._masks = ScreenMasker(masker, grid, grid.rows[: next(prompts, -1) + 1], typed_in)
        self._scrolled = grid.take_scrolled()
        self._original: str | None = ""  # what has been drawn since the last picture, unless it may hold a secret
        self._picture = Picture([], (0, 0), [])
        self.is_program = False
        masker.take_finds()

    @property
    def is_on_other_screen(self) -> bool:
        return self._grid.is_on_other_screen

    @property
    def can_become_lines(self) -> bool:
        return self._picture.ends_at_cursor and not self.is_on_other_screen

    @property
    def cursor_line(self) -> str:
        """Masked."""
        return "".join(self._picture.rows[index].text for index in self._picture.cursor_line)

    def draw(self, pieces: Sequence[str], *, has_own_keys: bool) -> None:
        """It comes before the lines of these pieces are masked, and `show` comes after."""
        grid = self._grid
        for piece in pieces:
            row, is_mid_row = grid.rows[grid.cursor.row], grid.cursor.column > 0
            before = row.text
            grid.feed(piece)
            if is_mid_row and row.text != before and self._masks.glance_at(row):
                self.note_masking()
        if self._original is not None:
            self._original += "".join(pieces)
        self.is_program = has_own_keys or grid.is_on_other_screen
        if self.is_program:
            self._masks.note_program()
        self._look()

    def note_masking(self) -> None:
        self._original = None

    def without_secrets(self, line: str, stand_in: Callable[[str], str] = lambda _: REDACTED) -> str:
        """Takes out of a masked line what only the screen shows to be secret."""
        for start, end in reversed(self._masks.spans_in_line(line)):
            line = line[:start] + stand_in(line[start:end]) + line[end:]
        return line

    def show(self, withheld_word: str) -> None:
        grid = self._grid
        if self._masks.learn(self._masker.take_finds()):
            self._look()
        shown, count = self._scrolled + grid.rows, len(self._scrolled)
        covered = list(zip(shown, self._masks.covers(shown, withheld_word), strict=True))
        rows = [cells.as_row(covers, grid.columns) for cells, covers in covered]
        texts = [_labelled(cells.text, covers) if covers else cells.text for cells, covers in covered[count:]]
        self._picture = Picture(rows[count:], (grid.cursor.row, grid.cursor.column), rows[:count])
        has_secret = any(covers for _, covers in covered)
        self._replay.show(self._picture, texts, None if has_secret else self._original)
        self._scrolled, self._original = [], ""

    def resize(self, columns: int, rows: int) -> None:
        self._grid.resize(columns, rows)
        self._masks.note_resize()
        self._look()
        self.show("")

    def _look(self) -> None:
        self._scrolled += self._grid.take_scrolled()
        self._masks.look(self._scrolled + self._grid.rows)


def _labelled(text: str, covers: Sequence[Cover]) -> str:
    for start, end, label in reversed(covers):
        text = text[:start] + (label or "*" * (end - start)) + text[end:]
    return text
