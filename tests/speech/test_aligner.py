import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.transcribing import material
from pentogame.speech.second_pass.aligner import Aligner
from pentogame.speech.second_pass.utterances import utterances_in
from pentogame.words.tokens import PRIVATE, VOICE
from tests.support.voices import RATE, game_voice, noise, say, silence, with_noise

pytest.importorskip("pocketsphinx", reason="needs the extra `transcribe`")


@pytest.fixture(scope="module")
def aligner():
    return Aligner()


def joined(*parts):
    """The sound, and when each phrase begins."""
    sounds = [say(part) for part in parts]
    starts = np.cumsum([0, *map(len, sounds)]) / RATE
    phrases = [start for start, part in zip(starts, parts, strict=False) if isinstance(part, str)]
    return with_noise(np.concatenate(sounds), 40), phrases


def start_errors(aligner, recordings):
    return [
        abs(found.start - true.start)
        for each in recordings
        for found, true in zip(
            aligner.align(each.texts, each.samples, 0, each.language, mark_voice=False),
            each.words,
            strict=True,
        )
    ]


def test_a_persons_words_start_where_the_corpus_has_them(aligner, corpora):
    assert np.median(start_errors(aligner, material.grid(corpora, tuning=True)[::4])) <= 0.031


def test_german_words_are_timed(aligner):
    game_voice("de")
    assert np.quantile(start_errors(aligner, material.german(tuning=True)), 0.9) < 0.07


def test_nicknames_and_digits_are_timed_on_the_given_clock(aligner):
    sound, starts = joined(0.5, "the", "wugglet", 0.4, "flibber", "two", 0.5)
    tokens = aligner.align(["the", "wugglet", "flibber", "2"], sound, 100, "en", mark_voice=False)
    assert [token.start - 100 for token in tokens] == pytest.approx(starts, abs=0.07)
    assert not any(token.estimated for token in tokens)


def test_a_filler_that_is_not_written_is_marked_and_gives_the_onset(aligner):
    sound, starts = joined(0.6, "um", 0.3, "the red cross", 0.5)
    tokens = aligner.align(["the", "red", "cross"], sound, 0, "en")
    assert [token.text for token in tokens] == [VOICE, "the", "red", "cross"]
    assert [token.start for token in tokens[:2]] == pytest.approx(starts, abs=0.05)


def test_a_private_mark_covers_words_that_it_is_not_told(aligner):
    sound, starts = joined(0.5, "ask", "Annabel Richardson", "about it", 0.5)
    mark = aligner.align(["ask", PRIVATE, "about", "it"], sound, 0, "en", mark_voice=False)[1]
    assert mark.start <= starts[1] + 0.05 and mark.end >= starts[2] - 0.05


@pytest.mark.parametrize("sound", [silence(2), noise(3), silence(0), noise(0.12)], ids=len)
def test_words_do_not_fit_a_sound_that_cannot_hold_them(aligner, sound):
    assert aligner.align(["the", "red", "cross", "there"], sound, 0, "en") is None


def test_the_times_do_not_depend_on_what_was_aligned_before(aligner):
    sound, _ = joined(0.5, "the red cross", 0.5)
    first = aligner.align(["the", "red", "cross"], sound, 0, "en")
    aligner.align(["cross"], with_noise(sound, 0), 0, "en")
    assert aligner.align(["the", "red", "cross"], sound, 0, "en") == first


@given(st.text(min_size=1, max_size=12), st.sampled_from(["en", "de", "fr"]))
def test_any_word_gets_phones_that_the_model_has(word, language):
    from pentogame.speech.second_pass.pronouncing import as_said, guess_phones

    known = "AA AE AH AO AW AY B CH D DH EH ER EY F G HH IH IY JH K L M N NG OW OY P R S SH T TH "
    known += "UH UW V W Y Z ZH"
    for part in as_said(word, language):
        assert set() < set(guess_phones(part, language).split()) <= set(known.split())


def test_unbroken_talk_is_cut_to_fit_a_window_and_loses_nothing():
    first, second = utterances_in(np.tile(say("the green one in the corner"), 24)[: 32 * RATE])
    assert max(first.seconds, second.seconds) < 28
    assert (first.start, first.seconds) == pytest.approx((0, second.start))
    assert second.start + second.seconds == pytest.approx(32)


def test_a_soft_first_sound_is_found_in_noise(aligner):
    text = "standing on one leg"
    first = aligner.align(text.split(), with_noise(say(0.5, text, 0.5), 7), 0.0, "en")[0]
    assert first.start == pytest.approx(0.5, abs=0.05)
