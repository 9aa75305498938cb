from itertools import product

from hypothesis import given
from hypothesis import strategies as st
from parselmouth.praat import call

from pentogame.records.textgrids import escape_backslashes, from_trigraphs

TEXTS = st.text('\\bsu"a ü\n', max_size=9)


def by_praat(text):
    grid = call("Create TextGrid", 0, 1, "words", "")
    call(grid, "Set interval text", 1, 1, text)
    call(grid, "Convert to Unicode")
    return call(grid, "Get label of interval", 1, 1)


def test_every_trigraph_is_read_as_praat_reads_it():
    pairs = product(map(chr, range(32, 127)), repeat=2)
    text = "   ".join(f"\\{first}{second}" for first, second in pairs)
    assert from_trigraphs(text) == by_praat(text)


@given(TEXTS)
def test_so_is_a_stray_backslash(text):
    assert from_trigraphs(text) == by_praat(text)


@given(TEXTS)
def test_a_users_backslash_comes_back_for_us_and_for_praat(text):
    written = escape_backslashes(text)
    assert from_trigraphs(written) == by_praat(written) == text
