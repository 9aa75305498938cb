"""Changes the rate of a mono stream: with soxr, or with numpy where soxr is not installed."""

import math
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

_ZERO_CROSSINGS = 24  # on each side of the filter's centre
_PASSED_SHARE = 0.9  # of the frequencies that the lower rate can hold
_SAMPLES_AT_ONCE = 1024  # bounds the memory that a long block takes


class Resampler(Protocol):
    def resample_chunk(
        self, samples: NDArray[np.float32], /, last: bool = False
    ) -> NDArray[np.float32]: ...


def make_resampler(rate: float, to: float, quick: bool = False) -> Resampler:
    """A `quick` one holds fewer samples back, and sounds a little worse."""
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
