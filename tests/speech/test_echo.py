"""Synthetic voices under a prompt, in a simulated room."""

import pytest

from pentogame.speech.echo import PlayedSound, voice_under
from tests.support.rooms import Room, mixed
from tests.support.voices import LJSPEECH, RATE, save, say


@pytest.fixture
def prompt(tmp_path):
    sound = say("Very good, that is the one that I was looking for.", voice=LJSPEECH)
    return save(tmp_path / "found.wav", sound), sound, len(sound) / RATE + 0.2


@pytest.mark.parametrize("gain", [0, 0.1, 1])
def test_the_prompts_own_echo_is_no_voice(prompt, gain):
    path, sound, seconds = prompt
    heard = mixed(seconds + 0.3, (0, Room(gain).echo(sound)))
    assert voice_under([PlayedSound(path, 10, 10 + seconds)], heard, 10) is None


@pytest.mark.parametrize("gain", [0, 0.1, 0.7])
def test_a_voice_under_the_prompt_is_found_where_it_was(prompt, gain):
    path, sound, seconds = prompt
    heard = mixed(seconds + 0.3, (0, Room(gain).echo(sound)), (1, say("the ice skater")))
    start, end = voice_under([PlayedSound(path, 10, 10 + seconds)], heard, 10)
    assert 10.7 < start < 11.4 < end < 12.6


@pytest.mark.parametrize("early", [0.005, 0.05, 0.15, 0.25])
def test_an_echo_that_is_placed_before_the_prompts_start_is_still_its_echo(prompt, early):
    path, sound, seconds = prompt
    played = [PlayedSound(path, early, early + seconds)]
    echo = (0, Room(0.7, delay=0).echo(sound))
    assert voice_under(played, mixed(seconds + 0.5, echo), 0) is None
    start, end = voice_under(played, mixed(seconds + 0.5, echo, (1, say("the ice skater"))), 0)
    assert 0.7 < start < 1.4 < end < 2.6


def test_a_prompt_that_cuts_off_another_is_no_voice(prompt):
    path, sound, seconds = prompt
    cut = Room(1).echo(sound[: round(0.8 * RATE)])
    heard = mixed(seconds + 1.1, (0, cut), (0.8, Room(1).echo(sound)))
    played = [PlayedSound(path, 0, 0.8), PlayedSound(path, 0.8, 0.8 + seconds)]
    assert voice_under(played, heard, 0) is None
