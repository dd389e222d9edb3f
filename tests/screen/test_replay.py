"""Whatever a device draws, a watcher's window and a played transcript end up showing its screen."""

import json
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from ntm.dialogue.dialogue import Size
from ntm.operator import display
from ntm.operator.drawings import encoded
from ntm.operator.views import Window
from ntm.screen.grid import Grid
from tests.support.wire import Wire

COLUMNS, ROWS = 30, 8
SECRET = "Zx9q-Wv7k"
PIECES = [
    "abc",
    "0123456789",
    "界",
    "\r\n",
    "\r\n",
    "\x1b[H",
    "\x1b[3;4H",
    "\x1b[8H",
    "\r\x1b[A",
    "\r\x1bM",
    "\r\x1b[K",
]
PIECES += ["\r\x1b[J", "\x1b[2;6r", "\x1b[r", "\x1b[1;31m", "\x1b[m", "\x1b[?1049h", "\x1b[?1049l", "\r\x1b[L"]
READS = st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join), max_size=10)
OPENING = "sw1#menu\r\n\x1b[?1h"


def started():
    wire = Wire(size=Size(COLUMNS, ROWS)).at("sw1#")
    wire.run("menu", OPENING.removeprefix("sw1#"))
    return wire


def drawn(text, size=(COLUMNS, ROWS)):
    grid = Grid(*size)
    grid.feed(text)
    return grid


def texts(rows):
    return [row.text.rstrip() for row in rows]


def window_after(drawings, window):
    """Returns its grid, less the status row, and its history."""
    written = []
    with patch.object(display, "write_out", written.append), patch.object(display, "window_size", lambda: window):
        shown = display.TerminalDisplay({"id": "sw1", "route": "ssh sw1", "state": "running", "read_only": False})
        for drawing in drawings:
            shown.show({"drawings": [json.loads(json.dumps(encoded(drawing)))]})
    grid = drawn("".join(written), window)
    grid.rows.pop()
    return grid, texts(grid.take_scrolled())


@settings(max_examples=300)
@given(READS)
def test_a_window_of_the_devices_size(reads):
    wire = started()
    for read in reads:
        wire.say(read.encode())
    device = drawn(OPENING + "".join(reads))
    expected = "\n".join(texts(device.rows)).strip("\n")
    for drawings in (wire.drawings, wire.opening):
        window, history = window_after(drawings, Window(COLUMNS, ROWS + 1))
        assert "\n".join(history + texts(window.rows)).rstrip("\n").endswith(expected)
        if device.cursor.column < COLUMNS:
            assert window.cursor.column == device.cursor.column
            assert texts(window.rows)[window.cursor.row] == texts(device.rows)[device.cursor.row]


@settings(max_examples=200)
@given(READS, st.integers(2, 40), st.integers(1, 12))
def test_a_window_of_any_size_keeps_the_cursor_in_sight(reads, columns, rows):
    wire = started()
    for read in [*reads, "\x1b[r\x1b[Hx\x1b[8Hy\x1b[5;25H\x1b[K@\b"]:
        wire.say(read.encode())
    window, _ = window_after(wire.drawings, Window(max(columns, 20), rows + 1))
    row = window.rows[window.cursor.row]
    assert row.text[row.offset_of(window.cursor.column)] == "@"
    window_after(wire.drawings, Window(columns, rows))


@settings(max_examples=200)
@given(READS)
def test_a_transcript_with_a_secret(reads):
    wire, reads = started(), [f"secret {SECRET}\x1b[H\x1b[J", *reads]
    for read in reads:
        wire.say(read.encode())
    assert SECRET not in wire.replay
    assert texts(drawn(wire.replay).rows) == texts(drawn(OPENING + "".join(reads)).rows)


def test_lines_beside_a_secret_keep_their_colour():
    wire = Wire().at("sw1#")
    wire.run("show", f"show\r\n\x1b[32mup\x1b[m\r\nenable \x1b[31msecret {SECRET}\x1b[m\r\nsw1#")
    window, _ = window_after(wire.drawings, Window(80, 24))
    assert [row.as_row().runs for row in window.rows[1:3]] == [(("up", "32"),), (("enable secret <secret:1>", ""),)]


def test_plain_lines_never_make_a_grid():
    wire = Wire().at("sw1#")
    with patch.object(Grid, "__init__", side_effect=AssertionError):
        wire.run("show", f"shw\b\x1b[Kow\r\n\x1b[32mup\x1b[m\r\nenable secret {SECRET}\r\nsw1#")
    assert wire.output == ["up", "enable secret <secret:1>"]
