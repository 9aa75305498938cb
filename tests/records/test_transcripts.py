from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pentogame.records.markup import estimate_times


@pytest.mark.parametrize(
    ("marked", "heard"),
    [
        ("{F ä:hm}... {Fähm} {tja}", "ähm ähm tja"),
        ('<v="habe">hab’</v> <m="Turm">Trum</m> <v="auf dem">aufm</v>', "habe turm auf dem"),
        ('( <p="schräg">schr-</p> + quer ) -', "schr- quer"),
        ("<p>Zick-</p> .. <p>-zack</p>", "zickzack"),
        ("schiefes$K $K-Haken", "schiefes k k haken"),
        ('<laughter/> <nonverbal type="sneeze"/> <rel> hinter <r/el> <lm>Turm</lm>', "hinter turm"),
        ('v="eine">ne</v> <m=Turm"Trum</m> <p="quer"qu-</p>', "eine turm qu-"),
        ("<unsure< dort </unsure> <na gut </self>", "dort na gut"),
    ],
)
def test_markup_goes_and_words_stay(marked, heard):
    assert " ".join(token.text for token in estimate_times(marked, 0, 5)) == heard


@given(st.lists(st.sampled_from(["a", "langes", ".", "..", "...", "<noise/>"])), st.floats(0, 20))
def test_estimated_words_follow_each_other_within_their_utterance(parts, length):
    tokens = estimate_times(" ".join(parts), 3, 3 + length)
    times = [3, *(t for token in tokens for t in (token.start, token.end)), 3 + length]
    assert [token.text for token in tokens] == [part for part in parts if part.isalpha()]
    assert all(later >= earlier - 0.002 for earlier, later in pairwise(times))
