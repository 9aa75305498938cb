"""The built-in recogniser favours the game's words, and still hears any others."""

import pytest

from pentogame.speech.expected import Expected
from pentogame.speech.moonshine import Moonshine
from tests.support.voices import say

COUNTED = Expected.counted([["the", "red", "cross"]] * 9 + [["the", "blue", "t"]] * 3 + [["odd"]])


def test_a_usual_sequence_beats_its_words_in_another_order_and_those_beat_unknown_ones():
    scores = [COUNTED.score(text) for text in ("the red cross ", "cross red the ", "a bed odd ")]
    assert scores == sorted(scores, reverse=True) and len(set(scores)) == 3


def test_a_word_is_judged_from_its_first_letters_until_a_space_ends_it():
    assert COUNTED.score("the red cr") == pytest.approx(COUNTED.score("the red cross "))
    assert COUNTED.score("the red cr ") < COUNTED.score("the red cr")


@pytest.mark.parametrize("spelling", ["t", "tea"])
def test_what_is_expected_settles_words_that_sound_alike(moonshine, spelling):
    recogniser = Moonshine(Expected.counted([["the", "green", spelling]] * 3))
    assert recogniser.transcribe(say(0.2, "the green T", 0.1)) == ["the", "green", spelling]


@pytest.mark.parametrize("nickname", ["tractor", "elephant", "submarine"])
def test_a_word_that_nobody_expects_is_heard(moonshine, nickname):
    assert nickname in Moonshine(COUNTED).transcribe(say(0.2, f"the red {nickname}", 0.1))
    assert nickname in moonshine.transcribe(say(0.2, f"the red {nickname}", 0.1))
