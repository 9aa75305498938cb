"""Moonshine hears one-word replies, and does not bend other sounds into the game's words."""

import numpy as np
import pytest
import soundfile

from benchmarks.voice.other_talk import REMARKS, babble
from pentogame.session.hints import Hinter, vocabulary_for_hints
from pentogame.speech.moonshine.recogniser import Moonshine
from tests.support.hearings import final_words, finals, hear
from tests.support.scenes import SCENE
from tests.support.voices import RATE, noise, say, silence, with_noise


@pytest.fixture(scope="module")
def hinted(moonshine):
    recogniser = Moonshine()
    hinter = Hinter(recogniser, vocabulary_for_hints("pentomino", "en", None))
    hinter.prepare(SCENE, ())
    hinter.expect_reply(True)
    return recogniser


def words_in(clip, recogniser):
    return final_words(hear(clip, recogniser, hurry=True))


def test_people_who_say_up_are_heard_better_with_a_games_hints(hinted, moonshine, corpora):
    files = sorted((corpora / "speech-commands" / "up").glob("*.wav"))[::4]
    clips = [soundfile.read(file, dtype="float32")[0] for file in files]
    with_hints = sum(words_in(clip, hinted) == ["up"] for clip in clips)
    without = sum(words_in(clip, moonshine) == ["up"] for clip in clips)
    assert with_hints > without and with_hints >= 0.7 * len(clips)


@pytest.mark.parametrize("text", ["yes", "no", "white", "top", "upside down", "left side"])
def test_a_reply_is_heard_and_takes_the_place_of_no_short_description(hinted, text):
    assert words_in(say(0.4, f"{text}.", 0.4), hinted) == text.split()


def test_knocks_are_no_reply(hinted):
    clip = noise(4, 0.003)
    fading = np.exp(-np.arange(RATE // 5) / 400)
    for second, pitch in enumerate((90, 200, 450), 1):
        knock = np.sin(2 * np.pi * pitch * np.arange(len(fading)) / RATE) * fading
        clip[second * RATE :][: len(knock)] += knock / 2
    assert words_in(clip, hinted) == []


def test_a_remark_is_heard_as_it_was_said(hinted):
    text = "where did i put my keys"
    assert words_in(with_noise(say(0.4, f"{text}.", 0.4)), hinted) == text.split()


def test_babble_is_unclear_and_a_description_just_after_it_is_not(hinted):
    crowd = babble([say(f"{text}.") for text in REMARKS[:6]], talkers=5, seconds=6, seed=0)
    clip = np.concatenate([crowd, silence(0.5), say("the red cross at the top left", 0.4)])
    *noisy, described = [final for final in finals(hear(clip, hinted, hurry=True)) if final.words]
    assert noisy and all(final.unclear for final in noisy)
    assert not described.unclear and described.words[1].text == "red"


@pytest.mark.parametrize("earlier", ["the green one in the", "the brown one in the middle row"])
def test_a_draft_does_not_change_a_guess(moonshine, earlier):
    clip = say(0.2, "the green one in the corner", 0.1)
    _, draft = moonshine.guess(say(0.2, earlier, 0.1))
    assert moonshine.guess(clip, draft)[0] == ["the", "green", "one", "in", "the", "corner"]
