from hypothesis import given
from hypothesis import strategies as st

from ntm.sessions.output.edits import changes

LINES = st.lists(st.sampled_from("aabbcdefg"), max_size=400)


def count(old, new):
    return sum(len(removed) + len(added) for removed, added in changes(old, new))


@given(LINES, LINES)
def test_the_changes_turn_the_old_text_into_the_new(old, new):
    patched = list(old)
    for removed, added in reversed(list(changes(old, new))):
        patched[removed.start : removed.stop] = new[added.start : added.stop]
    assert patched == new


def test_two_changes_among_many_repeated_lines():
    old = ["interface", " shutdown", "!", " no shutdown"] * 25_000
    new = [*old[:20], "!", *old[21:-20], *old[-19:]]
    assert count(old, new) == 3


def test_a_thousand_changes_among_them():
    old = ["a", "b", "c", "d", "e"] * 20_000
    assert count(old, [line for index, line in enumerate(old) if index % 101]) == 991
