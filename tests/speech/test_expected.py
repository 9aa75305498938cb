"""The built-in recogniser favours the game's words, and still hears any others."""

import pytest

from pentogame.speech.moonshine.recogniser import Moonshine
from pentogame.speech.moonshine.search import Expected
from pentogame.speech.moonshine.word_pairs import WordPairs
from pentogame.speech.recogniser import Hints
from tests.support.voices import say

GENERAL = WordPairs.counted(
    [(["the", "red", "cross"], 9), (["the", "blue", "t"], 3), (["odd"], 1)], 2
)
PLAIN = Expected(GENERAL, Hints())


def words_of(recogniser, clip):
    return [word.text for word in recogniser.transcribe(clip).words]


def test_a_usual_sequence_beats_its_words_in_another_order_and_those_beat_unknown_ones():
    usual, shuffled, unknown = map(PLAIN.score, ("the red cross ", "cross red the ", "a bed odd "))
    assert usual > shuffled > unknown


def test_a_word_is_judged_from_its_first_letters_until_a_space_ends_it():
    assert PLAIN.score("the red cr") == pytest.approx(PLAIN.score("the red cross "))
    assert PLAIN.score("the red cr ") < PLAIN.score("the red cr")


def test_it_expects_an_end_after_a_noun_more_than_after_an_article():
    def ending(text):
        return PLAIN.score(text, ended=True) - PLAIN.score(text)

    assert ending("the red cross ") > ending("the ") + 1


@pytest.mark.parametrize("spelling", ["t", "tea"])
@pytest.mark.parametrize("source", ["board", "player"])
def test_hints_settle_words_that_sound_alike(moonshine, source, spelling):
    recogniser, phrase = Moonshine(WordPairs({})), ("the", "green", spelling)
    recogniser.expect(Hints({phrase: 1}) if source == "board" else Hints(said=[phrase] * 3))
    assert tuple(words_of(recogniser, say(0.2, "the green T", 0.1))) == phrase


@pytest.mark.parametrize("words", ["red tractor", "red elephant", "blue cross"])
def test_what_nobody_expects_is_heard_if_it_is_said_clearly(moonshine, words):
    recogniser = Moonshine()
    recogniser.expect(Hints({("the", "red", "cross"): 1}, [("the", "red", "cross")] * 20))
    assert words_of(recogniser, say(0.2, f"the {words}", 0.1)) == ["the", *words.split()]
