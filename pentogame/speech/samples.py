"""The one form that audio takes in the program: 16 kHz mono float32."""

import math

import numpy as np
from numpy.typing import NDArray

from pentogame.speech.resampling import make_resampler

RATE = 16000
Samples = NDArray[np.float32]

_METER_RANGE_DB = 60
_PHASE_MEMORY_SECONDS = 0.2
_OPPOSED_CORRELATION = -0.8


class Converter:
    """Brings a stream of blocks of any rate and channels into that form, or to another rate."""

    def __init__(self, rate: float, to: float = RATE, quick: bool = False) -> None:
        """A `quick` one holds fewer samples back, and sounds a little worse."""
        self._mixer = _Mixer(rate)
        self._resampler = None if rate == to else make_resampler(rate, to, quick)

    def convert(self, frames: Samples, last: bool = False) -> Samples:
        if not np.isfinite(frames).all():
            frames = np.nan_to_num(frames, posinf=0, neginf=0)
        mono = self._mixer.mix(frames)
        if self._resampler is not None:
            mono = self._resampler.resample_chunk(mono, last=last)
        return mono


class _Mixer:
    """Averages channels, after turning over any that is in opposite phase and would cancel."""

    def __init__(self, rate: float) -> None:
        self._memory = rate * _PHASE_MEMORY_SECONDS
        self._covariance = np.zeros((0, 0))
        self._signs = np.ones(0, np.float32)

    def mix(self, frames: Samples) -> Samples:
        count, channels = frames.shape
        if channels > 1 and count:
            self._follow_phase(frames)
            frames = frames * self._signs
        mono: Samples = frames.mean(axis=1, dtype=np.float32)
        return mono

    def _follow_phase(self, frames: Samples) -> None:
        count, channels = frames.shape
        if len(self._signs) != channels:
            self._covariance = np.zeros((channels, channels))
            self._signs = np.ones(channels, np.float32)
        centred = frames - frames.mean(axis=0, dtype=np.float64)
        self._covariance *= math.exp(-count / self._memory)
        self._covariance += centred.T @ centred
        spread = np.sqrt(self._covariance.diagonal())
        loudest = spread.argmax()
        agreement = self._covariance[loudest] * self._signs * self._signs[loudest]
        self._signs[agreement < _OPPOSED_CORRELATION * spread * spread[loudest]] *= -1


def zeros(count: int) -> Samples:
    return np.zeros(count, np.float32)


def peak(samples: Samples) -> float:
    return float(np.abs(samples).max(initial=0))


def to_pcm(samples: Samples) -> bytes:
    return np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16).tobytes()


def meter_level(samples: Samples) -> float:
    """Loudness for a meter: 0 at -60 dB or below, 1 at full scale."""
    power = float(np.square(samples).sum()) / max(len(samples), 1)
    return min(max(1 + 10 * math.log10(power + 1e-12) / _METER_RANGE_DB, 0.0), 1.0)
