"""The one form that audio takes in the program: 16 kHz mono float32."""

import math

import numpy as np
import soxr
from numpy.typing import NDArray

RATE = 16000
Samples = NDArray[np.float32]

_METER_RANGE_DB = 60


class Converter:
    """Brings a stream of blocks of any rate and channels into that form, or to another rate."""

    def __init__(self, rate: float, to: float = RATE, quick: bool = False) -> None:
        """A `quick` one holds fewer samples back, and sounds a little worse."""
        quality = "LQ" if quick else "HQ"
        self._resampler = None if rate == to else soxr.ResampleStream(rate, to, 1, quality=quality)

    def convert(self, frames: Samples, last: bool = False) -> Samples:
        if not np.isfinite(frames).all():
            frames = np.nan_to_num(frames, posinf=0, neginf=0)
        mono: Samples = frames.mean(axis=1, dtype=np.float32)
        if self._resampler is not None:
            mono = self._resampler.resample_chunk(mono, last=last)
        return mono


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
