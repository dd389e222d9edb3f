"""The grid, against tmux."""

import os
import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ntm.screen.flow import Flow
from ntm.screen.grid import Grid
from ntm.screen.rows import Row, columns_in
from ntm.screen.styles import restyled
from tests.support.tmux import Tmux

COLUMNS, ROWS = 20, 8
TEXT = ["abc", "x", "0123456789", " ", "é", "e\u0301", "\r", "\r\n", "\n"]
MOVES = ["\x1b[H", "\x1b[3;4H", "\x1b[99;7H", "\x1b[2A", "\x1b[B", "\x1b[3C", "\x1b[9G", "\x1b[5d", "\x1b[E", "\x1bM"]
MOVES += ["\x1b7", "\x1b8", "\x1bE", "\r\x1b[2;6r", "\x1b[r", "\r\t"]
EDITS = ["\x1b[K", "\x1b[1K", "\x1b[2K", "\x1b[J", "\x1b[1J", "\x1b[2J", "\x1b[2P", "\x1b[3X", "\x1b[2S", "\x1b[T"]
EDITS += ["\x1b[4H\x1b[L", "\x1b[3H\x1b[2M", "\x1b[3G\x1b[2@"]
STYLES = ["\x1b[m", "\x1b[1;31m", "\x1b[7m", "\x1b[27m", "\x1b[38;5;208m", "\x1b[38;2;1;2;3m", "\x1b[4;22m", "\x1b[39m"]
BAD = ["\x1b", "\x1b[", "\x1b[?", "\x1b[;;;m", "\x1b[38m", "\x1b[38;5m", "\x1b[38:2m", "\x1b[99999999999999999999b"]
BAD += ["\x1b[9;2r", "\x1b[0;0H", "\x1b[>4;2m", "\x1b[1 q", "\x1b[=1h", "\x1b[?:h", "\x1b]0;x\x07", "\x9b", "\u202e"]
BAD += ["\x1b[999@", "\x1b[999P", "\x1b[999L", "\x1b[999S", "\x1b[999T", "\x1b[999Z", "\x1b[999I", "\x1bc", "\0", "\b"]
MODES = [f"\x1b[{mode}{switch}" for mode in ("?1049", "?47", "?6", "?7", "4") for switch in "hl"]
ANYTHING = [
    *TEXT,
    *MOVES,
    *EDITS,
    *STYLES,
    *BAD,
    *MODES,
    "界",
    "界" * 11,
    "\u0301",
    "\x0e",
    "\x0f",
    "\x1b(0",
    "\x1b[44m",
]
OWN_STYLE = re.compile(r"\x1b\[0(?:;\d+)*m")


def drawn(text, columns=COLUMNS):
    grid = Grid(columns, ROWS)
    grid.feed(text)
    return grid


def texts(grid):
    return [row.text.rstrip() for row in grid.rows]


def random_drawing(chance):
    text = ""
    for _ in range(60):
        is_at_margin = drawn(text).cursor.column == COLUMNS  # where terminals differ
        text += chance.choice(["x", "\r"] if is_at_margin else chance.choice([TEXT, TEXT, MOVES, EDITS, STYLES]))
    return text


async def test_it_draws_as_tmux_does(folder):
    tmux = Tmux(folder, {"PATH": os.environ["PATH"]})
    try:
        for seed in range(int(os.environ.get("NTM_SCREENS", "40"))):
            text = random_drawing(random.Random(seed))
            (path := folder / f"{seed}.txt").write_text(f"{text}\x1b]2;done\x07", newline="")
            pane = tmux.open("sh", "-c", f"stty raw; cat {path}", columns=COLUMNS, rows=ROWS)
            await pane.until(lambda pane=pane: pane.tell("#{pane_title}") == "done")
            grid, theirs = drawn(text), drawn("\r\n".join(pane.styled_rows))
            assert texts(grid) == pane.rows and (grid.cursor.row, grid.cursor.column) == pane.cursor, repr(text)
            assert list(map(letters, grid.rows)) == list(map(letters, theirs.rows)), repr(text)
    finally:
        tmux.close()


def letters(cells):
    return [(letter, style) for text, style in cells.as_row().runs for letter in text if letter != " "]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("main\x1b[?1049h\x1b[3Hother\x1b[?1049l!", ["main!"]),
        ("\x1b(0lqk\x1b(B lqk \x1b)0\x0ex\x0fx", ["┌─┐ lqk │x"]),
        ("x" * 19 + "界", ["x" * 19, "界"]),
        ("界界\x1b[2Gx", [" x界"]),
        ("\x1b[?7l" + "x" * 19 + "abc", ["x" * 19 + "c"]),
        ("abc\r\x1b[4hx\x1b[4ly", ["xybc"]),
        ("-\x1b[4b", ["-----"]),
        ("\x1b[2;4r\x1b[?6h\x1b[Hx", ["", "x"]),
    ],
)
def test_modes_and_characters(text, rows):
    assert texts(drawn(text)) == rows + [""] * (ROWS - len(rows))


@pytest.mark.parametrize(
    ("arguments", "style"),
    [
        ("31;1;44", "1;31;44"),
        ("38:5:208;48:2::1:2:3", "38;5;208;48;2;1;2;3"),
        ("1;58;5;4;8", "1"),
        ("38;5;256;1", "1"),
        ("1;31;;4:3", "4"),
    ],
)
def test_styles(arguments, style):
    assert restyled("", arguments) == style


def test_erasing_leaves_the_background():
    assert drawn("\x1b[1;44m\x1b[K").rows[0].as_row() == Row(((" " * COLUMNS, "44"),))


@settings(max_examples=500)
@given(st.lists(st.sampled_from(ANYTHING) | st.tuples(st.integers(20, 30), st.integers(5, 9)), max_size=50))
def test_nothing_breaks_the_grid_or_gets_through_it(steps):
    grid, flow, shown = Grid(COLUMNS, ROWS), Flow(COLUMNS), ""
    for step in steps:
        if isinstance(step, str):
            grid.feed(step)
            shown += flow.feed(step)
        else:
            grid.resize(*step)
            flow = flow.with_columns(step[0])
            assert len(grid.rows) == step[1]
        assert grid.cursor.row < len(grid.rows) and grid.cursor.column <= grid.columns
        assert all(columns_in(row.text) == len(row) <= grid.columns for row in grid.rows)
    shown += flow.unfinished()[0].styled + "".join(row.as_row().styled for row in grid.rows)
    assert OWN_STYLE.sub("", shown).replace("\r\n", "").isprintable()


@given(st.lists(st.sampled_from([*TEXT, *STYLES, "\b", "\x1b[K", "x" * 30]), max_size=40))
def test_lines_are_the_same_on_the_fast_path(pieces):
    def lines(pieces):
        flow = Flow(COLUMNS)
        return [line.rstrip() for line in OWN_STYLE.sub("", "".join(map(flow.feed, pieces))).split("\r\n")]

    assert lines(["".join(pieces)]) == lines(pieces)
