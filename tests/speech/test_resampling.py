"""The resampler that serves where soxr is not installed, against soxr."""

import sys

import numpy as np
import pytest
import soxr
from hypothesis import given
from hypothesis import strategies as st

from pentogame.speech.samples import SincResampler, make_resampler

RATES = st.sampled_from([8000, 11025, 16000, 22050, 44100, 48000, 96000])


def tone(hertz, rate, seconds=0.1):
    return np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate).astype(np.float32)


@given(RATES, RATES, st.integers(100, 3000), st.lists(st.integers(0, 3000), max_size=6))
def test_it_agrees_with_soxr_in_whatever_blocks_the_sound_comes(rate, to, hertz, cuts):
    sound = tone(hertz, rate)
    sound *= np.hanning(len(sound))
    resampler = SincResampler(rate, to)
    *blocks, last = np.split(sound, sorted(cuts))
    output = [resampler.resample_chunk(block) for block in blocks]
    output = np.concatenate([*output, resampler.resample_chunk(last, last=True)])
    expected = soxr.resample(sound, rate, to)
    assert output.dtype == np.float32 and abs(len(output) - len(expected)) <= 1
    shared = min(len(output), len(expected))
    assert output[:shared] == pytest.approx(expected[:shared], abs=0.005)


def test_without_soxr_sound_too_high_for_the_new_rate_is_removed(monkeypatch):
    monkeypatch.setitem(sys.modules, "soxr", None)
    output = make_resampler(48000, 16000).resample_chunk(tone(9000, 48000))
    assert len(output) > 1500 and np.abs(output[100:]).max() < 0.001
