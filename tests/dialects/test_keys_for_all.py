"""Which key a marker offers for all the rest. The markers are model-written, after the forms that makers use."""

import pytest

from ntm.dialects.files import load_rulebook

LOG = "*Mar  1 10:00:01.123: %SYS-4-FULL: GigabitEthernet0/1"
OFFERS = {
    "All: a, More: <space>, One line: <return>, Quit: q or <ctrl>+z": "a",
    "All: a, More: <space>,  Quit: q or CTRL+Z, One line: <return> ": "a",
    "More: <space>,  Quit: q or CTRL+Z, One line: <return>, All: a ": "a",
    "More: <space> Quit: q All: a": "a",
    "CTRL+C ESC q Quit SPACE n Next Page ENTER Next Entry a All": "a",
    "CTRL+C ESC q Quit SPACE n Next Page a All ENTER Next Entry": "a",
    "More? Enter - next line; Space - next page; Q - quit; R - show the rest.": "r",
    "More? Space - next page; S - show the rest; Q - quit": "S",
    "--- [Space] Next page, [Enter] Next line, [A] All, Others to exit ---": "A",
    "--More-- (<space> = next page, <CR> = one line, C = continuous, Q = quit)": "C",
    "-- more --, next page: Space, continue: c, quit: ESC": "c",
    "-- more --, next page: Space, continue: g, quit: ^C": "g",
    "--More-- (space: next page, a: all, q: quit)": "a",
    "--More-- <space> next page, <a> all, <q> quit": "a",
    "--More-- <space> next page <a> show all <q> quit": "a",
    "--More-- (a)ll, (q)uit": "a",
    "--More-- [Space]page [A]ll [Q]uit": "A",
    "-- More -- (a for all)": "a",
    "---- More ( Press 'Q' to break, 'A' to show all ) ----": "A",
    "Press <SPACE> to continue, <A> to display all, or <Q> to quit:": "A",
    "Press any key to continue (Q to quit, N for no paging)": "N",
    "Press SPACE for more, 'r' for the rest or 'q' to quit": "r",
    "SPACE=next page  A=all remaining  Q=quit": "A",
    "Space: next page, a: all": "a",
    "Next page(space) | All(a) | Quit(q)": "a",
    "More: space-next page, a-all, q-quit": "a",
    "[space] more, [!] disable paging, [q] quit": "!",
}
NO_OFFERS = [
    "--More--",
    "-- [Q quit|D dump|down]",
    "CTRL+C ESC q Quit SPACE n Next Page p Previous Page r Refresh",
    "More: <space>,  Quit: q or CTRL+Z, One line: <return> ",
    "--More-- <space> next page, <s> skip the rest, <q> quit",
    "--More-- space: next page, skip all: s, quit: q",
    "--More-- space: next page, x: quit all",
    "--More-- space: next page, d: delete all, q: quit",
    "--More-- space: next page, k: all off, q: quit",
    "--More-- space: next page, G: go to end, q: quit",
    "--More-- space: next page, ctrl-a: all, q: quit",
    "--More-- space: next page, Ctrl+A all, q: quit",
    "--More-- space: next page, ^A all, q: quit",
    "--More-- space: next page, all: ctrl-a, quit: q",
    "--More-- space: next page, all: <tab>, quit: q",
    "--More-- Next space Quit x All a",
    "--More-- space for the next page, all other keys quit",
    "--More-- space: next page, skip (a)ll, (q)uit",
    "Press space to continue, or a key to continue by line (Q to quit)",
]


@pytest.mark.parametrize(("marker", "key"), [*OFFERS.items(), *((marker, None) for marker in NO_OFFERS)])
def test_the_key_for_all(marker, key):
    assert load_rulebook().marker(marker).pager.all == key


@pytest.mark.parametrize("marker", list(OFFERS)[:7])
def test_a_marker_on_a_message_with_no_line_end_spares_the_message(marker):
    assert load_rulebook().marker(LOG + marker).start == len(LOG)


@pytest.mark.parametrize(
    "line",
    [
        "Free space: 10%, more on disk B: all used",
        "Not enough space, continue with a: all files",
        "%SYS-4-FULL: no more space, stop",
    ],
)
def test_a_sentence_is_no_marker(line):
    assert not load_rulebook().marker(line)
