"""Secrets on a screen that is drawn by cursor addressing: in lines, transcripts, `screen` and what watchers get."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ntm.dialogue.dialogue import Size
from ntm.screen.grid import Grid
from ntm.screen.renderer import SEQUENCE
from tests.support.wire import SPLITS, Wire

SECRET = "Zx9q-Wv7k+Lp2m"
NAME = "snmp-server community "
CLEAR, PROGRAM = "\x1b[H\x1b[2J", "\x1b[?1h"
KEY_ROWS = ["b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW", "AAAEDk1cQ9=="]


def at(row, column=1):
    return f"\x1b[{row};{column}H"


def started(split="whole", opening=PROGRAM + CLEAR, size=(80, 10), **options):
    wire = Wire(split, size=Size(*size), **options).at("sw1#")
    wire.run("show clock", "show clock\r\n12:00\r\nsw1#")
    wire.run("menu", f"menu\r\n{opening}")
    return wire


def draw(wire, *steps):
    for step in steps:
        wire.say(step.encode())
        wire.after(0.05)
        wire.shown.append(wire.screen)


def assert_hidden(wire, secret=SECRET):
    wire.close()
    shown = SEQUENCE.sub("", wire.everything)
    assert not [start for start in range(len(secret) - 3) if secret[start : start + 4] in shown], shown


def played(wire, size=(80, 10)):
    grid = Grid(*size)
    grid.feed(wire.replay)
    return [row.text.rstrip() for row in grid.rows]


DRAWINGS = {
    "name, then value": [f"{at(2)}{NAME}{at(5)}other", f"{at(2, 23)}{SECRET}{at(9)}"],
    "a form": [f"{at(2)}User:{at(3)}Password:{at(2, 20)}ops{at(3, 20)}{SECRET}{at(9)}"],
    "gone at once": [f"{at(2)}{NAME}{at(5)}other", f"{at(2, 23)}{SECRET}{CLEAR}"],
    "colour in the name": [f"{at(2)}snmp-server \x1b[7mcomm\x1b[munity {SECRET}{at(9)}"],
    "colour in the value": [f"{at(2)}{NAME}{SECRET[:5]}\x1b[1;38;5;9m{SECRET[5:]}\x1b[m{at(9)}"],
    "name in halves": [f"{at(2, 13)}community{at(4)}x{at(2)}snmp-server{at(4)}y", f"{at(2, 23)}{SECRET}{at(9)}"],
    "a column": [f"{at(1)}NAME      PASSWORD{at(2)}ops{at(3)}lab", f"{at(2, 11)}{SECRET}{at(9)}"],
    "wrapped by the terminal": [f"{at(2, 53)}{NAME}{SECRET} RO{at(9)}"],
    "wrapped by the program": [f"{at(2, 53)}{NAME}{SECRET[:6]}{at(3)}{SECRET[6:]} RO{at(9)}"],
    "wrapped before the value": [f"{at(2, 59)}{NAME.strip()}{at(3)}{SECRET} RO{at(9)}"],
    "after wide characters": [f"{at(2)}界界 password{at(5)}x", f"{at(2, 15)}{SECRET}{at(9)}"],
    "edited": [f"{at(2)}{NAME}{SECRET} RO{at(9)}", f"{at(2, 27)}X{SECRET[4:]} RO{at(9)}"],
    "name edited away": [f"{at(2)}{NAME}{SECRET}{at(9)}", f"{at(2)}\x1b[15P", f"{at(2, 9)}\x1b[P"],
    "cut in two": [f"{at(2)}{NAME}{SECRET}{at(9)}", f"{at(2, 28)}\x1b[K{at(3)}{SECRET[5:]}{at(9)}"],
    "scrolled sideways": [f"{at(2)}{NAME}{SECRET} RO{at(9)}", f"{CLEAR}{SECRET[3:]} RO{at(9)}"],
    "left by a program": [f"{at(2)}{NAME}{SECRET} RO{at(9)}", f"{CLEAR}{SECRET[3:]} RO{at(9)}", "\x1b[?1l"],
    "cut by the edge": [f"{at(2)}{NAME}{SECRET}{at(9)}", f"{CLEAR}{at(1, 67)}text {SECRET[:8]}>{at(9)}"],
    "scrolled in a region": [f"\x1b[2;5r{at(5)}{NAME}{at(1)}x{at(5)}\n", f"{at(4, 23)}{SECRET}{at(9)}"],
    "on the other screen": [f"\x1b[?1049h{at(2)}{NAME}{at(5)}x", f"{at(2, 23)}{SECRET}", "\x1b[?1049l"],
}


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("name", DRAWINGS)
def test_a_secret_is_hidden_however_it_is_drawn(name, split):
    wire = started(split)
    draw(wire, *DRAWINGS[name])
    assert_hidden(wire)


def test_a_value_that_comes_together_with_a_name_that_is_drawn_after_it():
    wire = started()
    draw(wire, f"{at(2, 23)}{SECRET}{at(5)}other{at(2)}{NAME}{at(9)}")
    assert_hidden(wire)


@pytest.mark.parametrize("name", DRAWINGS)
def test_those_drawings_show_it_when_masking_is_off(name):
    wire = started(masks=False)
    draw(wire, *DRAWINGS[name])
    with pytest.raises(AssertionError):
        assert_hidden(wire)


@given(st.integers(0, 999), st.sets(st.integers(1, len(SECRET) - 1), max_size=3), st.booleans())
def test_a_value_that_is_drawn_in_pieces(seed, cuts, is_stored):
    wire = started(seed, stored=(SECRET,) * is_stored)
    draw(wire, f"{at(2)}{NAME}")
    for start, end in zip([0, *sorted(cuts)], [*sorted(cuts), len(SECRET)], strict=True):
        draw(wire, f"{at(10, 60)}2,{start}{at(2, 23 + start)}{SECRET[start:end]}")
    assert_hidden(wire)


@pytest.mark.parametrize("cut", [f"{SECRET[4:]} end", f"{'x' * 70} {SECRET[:8]}>"], ids=["left", "right"])
@pytest.mark.parametrize("is_stored", [True, False])
def test_a_known_value_with_no_name_that_an_edge_cuts(cut, is_stored):
    wire = started(opening="" if is_stored else f"{NAME}{SECRET}\r\nsw1#", stored=(SECRET,) * is_stored)
    draw(wire, f"{PROGRAM}{CLEAR}{'' if is_stored else SECRET}{at(9)}", f"{CLEAR}{cut}{at(9)}")
    assert_hidden(wire)


def test_a_word_that_starts_a_stored_secret_is_none():
    wire = started(stored=("Password1!x",))
    draw(wire, f"Change Password{at(9)}")
    assert wire.screen == "Change Password"


def test_masking_moves_nothing():
    wire = started()
    draw(wire, f"{at(1)}| {NAME}{SECRET} RO |{at(2)}| {NAME}winter RW |{at(3)}below{at(1, 40)}RW{at(9)}")
    assert played(wire)[:3] == [f"| {NAME}<secret:1>     RW |", f"| {NAME}****** RW |", "below"]


def test_the_models_screen_has_numbers():
    wire = started()
    draw(wire, f"{at(1)}{NAME}{at(2)}{NAME}{at(1, 23)}winter RO{at(2, 23)}{SECRET} RW{at(9)}")
    assert wire.screen == f"{NAME}<secret:1> RO\n{NAME}<secret:2> RW"


def test_a_screen_with_no_secret_is_transcribed_as_it_came():
    wire, menu = started(), f"\x1b[2;5r{at(2)}\x1b[1mMain\x1b[m\x1b(0lqk\x1b(B{at(9)}"
    draw(wire, menu)
    assert wire.replay.endswith(PROGRAM + CLEAR + menu)


@pytest.mark.parametrize("split", SPLITS)
def test_a_plain_word_stays_hidden_when_its_heading_has_scrolled_away(split):
    wire = started(split)
    draw(wire, "NAME      PASSWORD\r\n" + "".join(f"u{number:<9}winter\r\n" for number in range(30)))
    assert wire.screen.startswith("u21")
    assert_hidden(wire, "winter")


@pytest.mark.parametrize("redrawn", ["ity winter RO", "winter RO"])
def test_a_plain_word_stays_hidden_when_its_name_is_cut(redrawn):
    wire = started()
    draw(wire, f"{NAME}winter RO{at(9)}", f"{CLEAR}{redrawn}{at(9)}")
    assert_hidden(wire, "winter")


def test_a_plain_word_is_no_secret_elsewhere():
    wire = started()
    draw(wire, f"{NAME}winter RO{at(3)}closed in winter{at(9)}")
    assert wire.screen.endswith("closed in winter")


@pytest.mark.parametrize("gutter", ["", "     12 "])
def test_a_key_whose_first_line_was_never_shown(gutter):
    wire = started()
    draw(wire, "".join(f"{gutter}{row}\r\n" for row in [*KEY_ROWS, "-----END OPENSSH PRIVATE KEY-----"]))
    assert "-----END" in wire.screen
    assert_hidden(wire, "".join(KEY_ROWS))


def test_a_certificate_is_no_secret():
    wire = started()
    draw(wire, "".join(f"{row}\r\n" for row in ["-----BEGIN CERTIFICATE-----", *KEY_ROWS]))
    assert wire.screen.split("\n")[1:] == KEY_ROWS


@pytest.mark.parametrize("opening", [PROGRAM + CLEAR, CLEAR])
def test_a_word_that_ends_a_secret_is_none(opening):
    wire = started(opening=opening)
    draw(wire, f"{NAME}my-network RO\r\nno network here\r\n")
    assert wire.screen.endswith("\nno network here") and wire.lines[-1] == "no network here"


@pytest.mark.parametrize("split", SPLITS)
def test_a_secret_that_was_held_back_when_addressing_began(split):
    wire = started(split, opening="", stored=(SECRET,))
    draw(wire, f"value {SECRET[:7]}", f"{PROGRAM}{SECRET[7:]} end\r\n")
    assert "value <redacted>" in wire.screen
    assert_hidden(wire)


@pytest.mark.parametrize("split", SPLITS)
@pytest.mark.parametrize("value", [SECRET, "winter"])
def test_the_echo_of_an_editor_that_addresses_each_letter(split, value):
    wire, line = started(split, opening=f"{at(10)}sw1#"), f"username ops secret {value}"
    wire.type(f"{line}\r")
    draw(wire, "".join(f"{at(10, 5 + index)}{letter}" for index, letter in enumerate(line)), f"\r\n{at(10)}sw1#")
    assert "username ops secret" in wire.screen
    assert_hidden(wire, value)


@pytest.mark.parametrize("split", SPLITS)
def test_a_smaller_screen_uncovers_nothing(split):
    wire = started(split)
    draw(wire, f"{at(2, 53)}{NAME}{SECRET} RO{at(9)}")
    wire.resize(40, 10)
    assert "RO" in wire.screen
    assert_hidden(wire)


def test_output_after_a_cleared_screen_is_masked_and_whole():
    wire, lines = started(opening=""), [f"row {number}" for number in range(2000)]
    draw(wire, CLEAR + "\r\n".join([*lines, NAME + SECRET, "sw1#"]))
    assert wire.watched.replace("\r", "").count("\n".join(lines)) == 1
    assert_hidden(wire)


@pytest.mark.parametrize("split", SPLITS)
def test_what_only_began_like_a_secret_is_left_as_it_is_however_it_is_split(split):
    lines = ["radius-server key ********", "(public-cert config omitted since private-key config is hidden)", "end"]
    wire = started(split)
    wire.say("".join(f"{line}\r\n" for line in lines))
    assert wire.lines[-3:] == lines
