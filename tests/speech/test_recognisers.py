"""What both real recognisers must do, on synthetic speech.

Vosk runs on a Korean model, which understands little of espeak-ng's voice. So this tests our
adapter against the real library, and says nothing of Vosk's accuracy.
"""

from types import SimpleNamespace

import numpy as np
import pytest

from pentogame.errors import InputError
from pentogame.speech.moonshine.recogniser import plausible
from pentogame.speech.samples import RATE
from pentogame.speech.vosk_recogniser import Vosk
from pentogame.words.hearing import Speech
from pentogame.words.tokens import split_words
from tests.support.hearings import assert_well_formed, final_words, finals, hear
from tests.support.speech_models import model_shell
from tests.support.voices import LJSPEECH, noise, say, say_korean, silence, with_noise


@pytest.fixture(scope="module", params=["moonshine", "vosk"])
def case(request):
    """A recogniser, a phrase, the end of that phrase as it is spelt, and what was heard."""
    recogniser = request.getfixturevalue(request.param)
    if request.param == "vosk":
        phrase, ending = say_korean("오늘 날씨가 좋습니다"), "니다"
    else:
        phrase, ending = say("the red cross at the top left"), "top left"
    reports = hear(np.concatenate([silence(0.5), phrase, silence(0.5)]), recogniser, start=100)
    return SimpleNamespace(recogniser=recogniser, phrase=phrase, ending=ending, reports=reports)


def test_the_phrase_is_heard_to_its_end_in_plain_words(case):
    assert_well_formed(case.reports)
    words = final_words(case.reports)
    assert " ".join(words).endswith(case.ending)
    assert words == split_words(" ".join(words))


def test_words_come_while_the_voice_goes_on(case):
    first = next(report for report in case.reports if isinstance(report, Speech) and report.words)
    assert not first.final and first.time < 100.5 + len(case.phrase) / RATE - 0.3


def test_word_times_span_the_voice_and_say_if_they_are_estimates(case):
    (final,) = finals(case.reports)
    assert final.words[0].start == pytest.approx(100.5, abs=0.2)
    assert final.words[-1].end == pytest.approx(100.5 + len(case.phrase) / RATE, abs=0.2)
    assert {word.estimated for word in final.words} == {not isinstance(case.recogniser, Vosk)}


def test_a_stretch_dropped_in_mid_speech_leaves_nothing_behind(case):
    case.recogniser.begin().partial(case.phrase[:RATE])
    assert case.recogniser.begin().final(silence(0.4)).words == []


def test_too_little_audio_gives_no_words(case):
    decoding = case.recogniser.begin()
    assert decoding.partial(silence(0)) == [] and decoding.final(case.phrase[:100]).words == []


def test_a_final_after_a_cut_holds_only_what_came_before_it(case):
    decoding = case.recogniser.begin()
    decoding.partial(case.phrase)
    heard = decoding.final(case.phrase[: len(case.phrase) // 2])
    words = " ".join(word.text for word in heard.words)
    assert words and case.ending not in words


def test_noise_and_a_click_give_no_words(case):
    clip = noise(1.5)
    clip[8000:8040] = 0.9
    assert final_words(hear(clip, case.recogniser)) == []


def test_vosk_word_times_do_not_drift_from_stretch_to_stretch(vosk):
    phrase = say_korean("하세요")
    turn = np.concatenate([phrase, silence(0.4)])
    heard = finals(hear(np.tile(turn, 4), vosk, hurry=True))
    starts = np.arange(4) * len(turn) / RATE
    assert [final.words[0].start for final in heard] == pytest.approx(starts, abs=0.15)
    ends = starts + len(phrase) / RATE
    assert [final.words[-1].end for final in heard] == pytest.approx(ends, abs=0.15)


@pytest.mark.parametrize("spoil", [with_noise, lambda clip: clip / 50], ids=["noisy", "faint"])
def test_moonshine_hears_another_voice_in_poor_audio(moonshine, spoil):
    clip = spoil(say(0.5, "the green one in the corner", 0.4, voice=LJSPEECH))
    assert {"green", "corner"} <= set(final_words(hear(clip, moonshine, hurry=True)))


@pytest.mark.parametrize(
    ("heard", "kept"),
    [
        ("no no no the red one", "no no no the red one"),
        ("red red red red red cross", "red cross"),
        ("at the top the top the top the", "at the top"),
        ("thanks for watching", ""),
    ],
)
def test_what_moonshine_makes_up_is_dropped(heard, kept):
    assert plausible(heard.split(), seconds=3) == kept.split()


def test_guesses_follow_a_long_description_and_leave_its_final_alone(moonshine):
    clip = say(
        0.3, "the green one in the corner that looks like a chair next to the red cross", 0.4
    )
    reports = hear(clip, moonshine)
    *_, guess, final = [report for report in reports if isinstance(report, Speech)]
    words = [word.text for word in guess.words]
    assert [words.count(word) for word in ("green", "corner", "chair", "cross")] == [1] * 4
    assert [final] == finals(hear(clip, moonshine, hurry=True))


def test_vosk_names_a_damaged_model(tmp_path):
    with pytest.raises(InputError, match="damaged or half downloaded") as refusal:
        Vosk(model_shell(tmp_path))
    assert str(tmp_path) in str(refusal.value)
