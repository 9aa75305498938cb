"""The one form that audio takes in the program, 16 kHz mono float32, and conversion to it."""

import math
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

RATE = 16000
Samples = NDArray[np.float32]

_ZERO_CROSSINGS = 24  # on each side of the filter's centre
_PASSED_SHARE = 0.9  # of the frequencies that the lower rate can hold
_SAMPLES_AT_ONCE = 1024  # bounds the memory that a long block takes

_METER_RANGE_DB = 60
_PHASE_MEMORY_SECONDS = 0.2
_OPPOSED_CORRELATION = -0.8


class Resampler(Protocol):
    def resample_chunk(
        self, samples: NDArray[np.float32], /, last: bool = False
    ) -> NDArray[np.float32]: ...


def make_resampler(rate: float, to: float, quick: bool = False) -> Resampler:
    """Use soxr if it is installed.

    A `quick` resampler has less delay, and sounds a little worse.
    """
    try:
        import soxr
    except ImportError:
        return SincResampler(rate, to)
    resampler: Resampler = soxr.ResampleStream(rate, to, 1, quality="LQ" if quick else "HQ")
    return resampler


class SincResampler:
    """Interpolates with a windowed sinc. As with soxr, the output is not shifted in time."""

    def __init__(self, rate: float, to: float) -> None:
        self._step = rate / to
        self._cutoff = _PASSED_SHARE * min(to / rate, 1.0)
        self._reach = math.ceil(_ZERO_CROSSINGS / self._cutoff)
        self._kept = np.zeros(self._reach, np.float32)
        self._first_kept = -self._reach
        self._made = 0

    def resample_chunk(
        self, samples: NDArray[np.float32], /, last: bool = False
    ) -> NDArray[np.float32]:
        ending = np.zeros(self._reach if last else 0, np.float32)
        self._kept = np.concatenate([self._kept, samples, ending])
        usable = self._first_kept + len(self._kept) - self._reach
        due = max(round(usable / self._step), self._made)
        positions = np.arange(self._made, due) * self._step - self._first_kept
        parts = np.array_split(positions, len(positions) // _SAMPLES_AT_ONCE + 1)
        output = np.concatenate([self._interpolate(part) for part in parts], dtype=np.float32)
        self._made = due
        spent = max(math.floor(due * self._step) - self._reach - self._first_kept, 0)
        self._kept = self._kept[spent:]
        self._first_kept += spent
        return output

    def _interpolate(self, positions: NDArray[np.floating]) -> NDArray[np.float32]:
        near = positions.astype(int)[:, None] + np.arange(1 - self._reach, self._reach + 1)
        distance = (near - positions[:, None]).astype(np.float32)
        window = np.cos(distance * (np.pi / 2 / self._reach)) ** 2
        weights = self._cutoff * np.sinc(self._cutoff * distance) * window
        output: NDArray[np.float32] = (self._kept[near] * weights).sum(axis=1)
        return output


class Converter:
    """Converts a stream of blocks, of any rate and number of channels, to mono at one rate."""

    def __init__(self, rate: float, to: float = RATE, quick: bool = False) -> None:
        """A `quick` converter holds fewer samples back, and sounds a little worse."""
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
        if channels == 1:
            return frames[:, 0].astype(np.float32)
        if count:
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


def from_pcm(pcm: bytes) -> Samples:
    return np.frombuffer(pcm, "<i2", len(pcm) // 2).astype(np.float32) / np.float32(32768)


def meter_level(samples: Samples) -> float:
    """Loudness for a meter: 0 at -60 dB or below, 1 at full scale."""
    power = float(samples @ samples) / max(len(samples), 1)
    return min(max(1 + 10 * math.log10(power + 1e-12) / _METER_RANGE_DB, 0.0), 1.0)
