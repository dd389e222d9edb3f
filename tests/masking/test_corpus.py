"""Plays other projects' secrets and look-alikes from the folder that NTM_CORPUS names."""

import pytest

from tests.support.corpus import needs_corpus, rows_of
from tests.support.printing import is_untouched, leaked_pieces
from tests.support.wire import SPLITS

pytestmark = needs_corpus


@pytest.mark.parametrize("split", SPLITS)
def test_every_secret_is_masked(split):
    assert not [row["text"] for row in rows_of("secrets") if leaked_pieces(row["text"], row["secrets"], split)]


def test_harmless_text_is_untouched():
    rows = rows_of("harmless")
    touched = [row["text"] for row in rows if not is_untouched(row["text"])]
    print(f"{len(rows) - len(touched)} of {len(rows)} rows", *touched, sep="\n")
    assert len(touched) <= len(rows) // 50
