"""Pauses by loudness, where Silero is not installed, on synthetic speech."""

import numpy as np
import pytest

from tests.support.hearings import finals, hear
from tests.support.voices import RATE, noise, say, silence, with_noise


@pytest.fixture(autouse=True)
def no_silero(monkeypatch):
    monkeypatch.setattr("pentogame.speech.packages.has_silero", lambda: False)


@pytest.mark.parametrize("volume", [1, 0.02])
@pytest.mark.parametrize("spoil", [np.copy, with_noise], ids=["quiet", "noisy"])
def test_a_pause_is_found_where_it_is(counter, spoil, volume):
    before = say(0.5, "the red one")
    clip = spoil(np.concatenate([before, say(1, "at the top", 0.5)])) * volume
    first, second = finals(hear(clip, counter))
    pause = len(before) / RATE
    assert [first.start, first.end, second.start] == pytest.approx(
        [0.5, pause, pause + 1], abs=0.15
    )


def test_a_room_is_not_speech_even_after_muted_sound(counter):
    assert not finals(hear(np.concatenate([noise(4), silence(4), noise(4, seed=1)]), counter))
