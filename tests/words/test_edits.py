from hypothesis import given
from hypothesis import strategies as st

from pentogame.words.hearing import Gap, Silence, Speech
from pentogame.words.tokens import MAX_PAUSES_IN_A_ROW, PAUSE, Token, split_words
from pentogame.words.transcript import Add, Commit, Revoke, Transcript, Typing, apply_edits, diff

hypotheses = st.lists(st.sampled_from(["the", "red", "read", "cross"]).map(Token), max_size=6)


def words(text):
    return tuple(map(Token, text.split()))


def texts(*hearings):
    transcript, tokens = Transcript(), []
    for hearing in hearings:
        tokens = apply_edits(tokens, transcript.edits_for(hearing))
    return [token.text for token in tokens]


@given(hypotheses, hypotheses)
def test_applying_the_diff_gives_the_second_hypothesis(old, new):
    assert apply_edits(old, diff(old, new)) == new


def test_partial_results_become_adds_revokes_and_a_commit():
    transcript = Transcript()
    transcript.edits_for(Speech(0.5, 0.0, words("the read")))
    edits = transcript.edits_for(Speech(1.2, 0.0, words("the red cross"), final=True, end=1.0))
    assert edits == [
        Revoke(Token("read")),
        Add(Token("red")),
        Add(Token("cross")),
        Commit(words("the red cross")),
    ]


def test_pauses_arrive_during_the_silence_but_not_before_the_first_word():
    said = Speech(3.2, 2.0, words("red"), final=True, end=3.0)
    assert texts(Silence(1.9), said, Silence(3.3)) == ["red"]
    assert texts(Silence(1.9), said, Silence(3.34), Silence(3.7)) == ["red", PAUSE, PAUSE]
    assert texts(said, Silence(600)).count(PAUSE) == MAX_PAUSES_IN_A_ROW


def test_a_dropped_filler_is_a_hesitation_and_lost_audio_is_not():
    said = Speech(1.2, 0.0, words("red"), final=True, end=1.0)
    filler = Speech(1.9, 1.2, (), final=True, end=1.7)
    assert texts(said, filler, Silence(2.0)).count(PAUSE) == 3
    assert texts(said, Gap(5.0, 1.2), Silence(5.1)) == ["red"]


def test_a_typed_word_counts_once_it_is_finished():
    typing = Typing()
    assert typing.as_speech("The re", False, 1.0).words == words("the")
    assert typing.as_speech("The red, ", False, 2.0).words == words("the red")
    assert typing.as_speech("The red, T", True, 3.0).words == words("the red t")


def test_words_are_split_alike_however_they_are_written():
    assert split_words("It’s the T-shaped, GRÜN +!") == ["it's", "the", "t", "shaped", "grün", "+"]
