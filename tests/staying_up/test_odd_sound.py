"""Whatever a microphone sends, through sounddevice and the real recogniser into a game."""

from random import Random

import numpy as np
import pytest
import scipy.signal

from pentogame.game import events as ev
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.play.game import Game
from pentogame.speech.microphones import list_microphones
from pentogame.speech.moonshine.recogniser import Moonshine
from pentogame.speech.segmenter import hear_file
from tests.support.scenes import shipped
from tests.support.virtual_microphone import VirtualMicrophone
from tests.support.voices import RATE, noise, save, say


@pytest.mark.parametrize(("rate", "channels"), [(44_100, 1), (48_000, 2)])
def test_a_device_with_one_format_of_its_own_is_understood(start, monkeypatch, rate, channels):
    microphone = VirtualMicrophone(rate, channels)
    try:
        monkeypatch.setenv("PULSE_SERVER", microphone.environment["PULSE_SERVER"])
        microphone.start()
        list_microphones()
        allow_only(monkeypatch, rate, channels)
        game = start()
        microphone.play(say(0.2, "the red cross"), wait=False)
        assert "red" in game.until_heard("cross").round.tokens
        game.live.close()
    finally:
        microphone.close()
    samples, recorded_rate = game.recorded()
    assert (samples.ndim, recorded_rate) == (1, RATE)


def allow_only(monkeypatch, rate, channels):
    """PulseAudio would convert to whatever is asked for, and a bare sound card does not."""
    import sounddevice

    real_stream, real_devices = sounddevice.InputStream, sounddevice.query_devices

    def stream(**asked):
        if (asked["samplerate"], asked["channels"]) != (rate, channels):
            raise sounddevice.PortAudioError("Invalid sample rate")
        return real_stream(**asked)

    def devices(*which, **kind):
        found = real_devices(*which, **kind)
        return found if which or kind else [d | {"default_samplerate": rate} for d in found]

    monkeypatch.setattr(sounddevice, "InputStream", stream)
    monkeypatch.setattr(sounddevice, "query_devices", devices)


@pytest.mark.parametrize("gain", [0.01, 20], ids=["very quiet", "clipped"])
def test_a_badly_set_level_is_understood(microphone, start, gain):
    game = start()
    microphone.play(np.clip(gain * say(0.2, "the red cross"), -1, 1), wait=False)
    assert "red" in game.until_heard("cross").round.tokens
    loudest = abs(game.recorded()[0]).max()
    assert loudest < 0.01 if gain < 1 else loudest > 0.99


def test_only_zeros_are_explained_and_the_game_hears_once_unmuted(microphone, start):
    game = start()
    first = game.until_told("muted").round
    assert not (first.tokens or first.picks or first.questions)
    microphone.play(say("the red cross"), wait=False)
    game.until_heard("cross")


def room_noise():
    """Twelve seconds each of hiss, loud hiss, rumble, mains hum and typing."""
    seconds, random = 12, Random(0)
    rumble = scipy.signal.lfilter([0.1], [1, -0.99], noise(seconds, 0.2, seed=2))
    time = np.arange(seconds * RATE) / RATE
    hum = sum(0.1 / n * np.sin(2 * np.pi * 50 * n * time) for n in range(1, 12))
    typing = noise(seconds, 0.003, seed=3)
    for key in range(60):
        at = random.randrange(len(typing) - 800)
        typing[at : at + 800] += noise(0.05, 0.3, seed=key) * np.exp(-np.arange(800) / 120)
    parts = [noise(seconds), noise(seconds, 0.2, seed=1), rumble, hum, typing]
    return np.clip(np.concatenate(parts), -1, 1)


def test_a_minute_of_noise_picks_nothing(tmp_path):
    now = 0.0
    journal = Journal(None, lambda: now)
    journal.emit(ev.SessionStarted(kind="play", language="en", board="pentomino", seed=4, rounds=1))
    game = Game(journal, Learner({"pentomino": shipped()}))
    for hearing in hear_file(save(tmp_path / "noise.wav", room_noise()), Moonshine()):
        now = hearing.time
        game.hear(hearing)
        game.tick()
    assert now > 59
    assert not (journal.round.picks or journal.round.questions or journal.round.outcome)
