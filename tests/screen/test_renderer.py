import re
from itertools import pairwise

import pyte
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ntm.screen.renderer import MAX_LINE, Renderer
from tests.support.wire import Wire

WORDS = st.text("abc Д#", min_size=1, max_size=6)
COUNTED = st.builds("\x1b[{}{}".format, st.sampled_from(["", 1, 2, 5]), st.sampled_from("CDGP@X"))
EDITS = st.one_of(
    WORDS, COUNTED, st.sampled_from(["\r", "\b", "\b\b", "\0", "\x1b[K", "\x1b[1K", "\x1b[2K", "\x1b[1;31m"])
)
NOISE = st.sampled_from(
    [
        *"\r\n\x1b[];\x07\x18\x9b\t\\Pm0",
        "\r\n",
        " \r\n",
        "\n\r",
        "\x1b[A",
        "\x1b[3;4H",
        "\x1b[2J",
        "\x1b7",
        "\x1b8",
        "x" * 19,
    ]
)


def render(pieces, columns=200):
    renderer = Renderer(columns, 100)
    lines = "".join(renderer.feed(renderer.whole_sequences(piece)) for piece in pieces)
    return lines + renderer.line


@settings(max_examples=400)
@given(st.lists(st.lists(EDITS, max_size=20), max_size=4))
def test_line_edits_agree_with_pyte(lines):
    text = "".join("".join(edits) + "\r\n" for edits in lines)
    screen = pyte.Screen(200, 5)
    pyte.Stream(screen).feed(text)
    assert render([text]).split("\n")[:-1] == [row.rstrip() for row in screen.display[: len(lines)]]


@settings(max_examples=600)
@given(st.lists(st.one_of(EDITS, NOISE), max_size=40).map("".join), st.sets(st.integers(0, 200)))
def test_splitting_never_changes_the_text(text, cuts):
    cuts = [0, *sorted(cuts), len(text) + 200]
    whole = render([text], 20)
    assert whole == render(text, 20) == render([text[start:end] for start, end in pairwise(cuts)], 20)
    assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", whole)


@given(st.binary(max_size=300))
def test_any_bytes_can_be_shown(data):
    wire = Wire(1)
    wire.say(data)
    wire.close()
    assert not re.search(r"[\x00-\x08\x0b-\x1f]", "".join(wire.lines) + wire.screen)


@pytest.mark.parametrize("size", [100, 1 << 20])
def test_bounds(size):
    def pieces(text):
        return [text[start : start + size] for start in range(0, len(text), size)]

    assert render(pieces("\x1b]0;no end\r\nkept")) == "\nkept"
    assert render(pieces("\x1bP" + "x" * 5000)) == "x" * (5000 - 4096)
    assert render(pieces("\x1b[999999999Cx")) == " " * 199 + "x"
    long_lines = render(pieces("y" * (2 * MAX_LINE + 5) + "\r\n")).split("\n")
    assert [len(line) for line in long_lines] == [MAX_LINE, MAX_LINE, 5, 0]


def test_text_that_reorders_or_breaks_lines_is_escaped():
    assert render(["a\u2028b\u202ec\r\n"]) == "a\\u2028b\\u202ec\n"
