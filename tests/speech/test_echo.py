"""Synthetic voices under a prompt, in a simulated room."""

import numpy as np
import pytest
from scipy.signal import fftconvolve

from pentogame.speech.echo import PlayedSound, voice_under
from tests.support.voices import LJSPEECH, RATE, noise, save, say, silence


def through_a_room(sound, gain, seed=0):
    """A delay of 0.15 s, a loudspeaker that distorts, and half a second of reverberation."""
    tail = noise(0.5, 0.02, seed) * 10 ** (-3 * np.arange(RATE // 2) / (RATE // 2))
    response = np.concatenate([silence(0.15), [1.0], tail])
    return (gain * fftconvolve(np.tanh(1.5 * sound) / 1.5, response)).astype(np.float32)


def mixed(seconds, *placed):
    heard = noise(seconds, 0.002)
    for start, clip in placed:
        part = heard[round(start * RATE) :][: len(clip)]
        part += clip[: len(part)]
    return heard


@pytest.fixture
def prompt(tmp_path):
    sound = say("Very good, that is the one that I was looking for.", voice=LJSPEECH)
    return save(tmp_path / "found.wav", sound), sound, len(sound) / RATE + 0.2


@pytest.mark.parametrize("gain", [0, 0.1, 1])
def test_the_prompts_own_echo_is_no_voice(prompt, gain):
    path, sound, seconds = prompt
    heard = mixed(seconds + 0.3, (0, through_a_room(sound, gain)))
    assert voice_under([PlayedSound(path, 10, 10 + seconds)], heard, 10) is None


@pytest.mark.parametrize("gain", [0, 0.1, 0.7])
def test_a_voice_under_the_prompt_is_found_where_it_was(prompt, gain):
    path, sound, seconds = prompt
    heard = mixed(seconds + 0.3, (0, through_a_room(sound, gain)), (1, say("the ice skater")))
    start, end = voice_under([PlayedSound(path, 10, 10 + seconds)], heard, 10)
    assert 10.7 < start < 11.4 < end < 12.6


def test_a_prompt_that_cuts_off_another_is_no_voice(prompt):
    path, sound, seconds = prompt
    cut = through_a_room(sound[: round(0.8 * RATE)], 1)
    heard = mixed(seconds + 1.1, (0, cut), (0.8, through_a_room(sound, 1)))
    played = [PlayedSound(path, 0, 0.8), PlayedSound(path, 0.8, 0.8 + seconds)]
    assert voice_under(played, heard, 0) is None
