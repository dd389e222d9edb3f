import pytest

from ntm.dialects.patterns import is_anchored


@pytest.mark.parametrize("pattern", ["^:", "^(?:a|(b|c))d", r"^a\|b", "^[|(]a", r"^[\]|]a"])
def test_an_anchored_pattern(pattern):
    assert is_anchored(pattern)


@pytest.mark.parametrize("pattern", ["--More--", "^a|b", r"^\(a|b\)", "^[(]a|b[)]", "^(a)|(b)"])
def test_a_pattern_that_can_match_in_mid_line(pattern):
    assert not is_anchored(pattern)
