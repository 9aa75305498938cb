"""Tells a voice that has strayed into the wrong microphone from its own speaker's."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pentogame.speech.samples import RATE, Samples

MOST_LAG = RATE * 24 // 100
"""By how many samples two devices' clocks may be apart."""

_STEP = RATE // 25
_FAINTER = 10 ** (-15 / 20)
_ALIKE = 0.9


def is_faint_copy(heard: Samples, other: Samples) -> bool:
    """Whether `heard` is a much fainter copy of `other`, which has `MOST_LAG` more at each end.

    People who talk at once rise and fall in loudness each in their own way, and a copy does not.
    """
    own = _loudness(heard)
    if not own.any():
        return False
    shifts = sliding_window_view(_loudness(other), len(own))
    likeness = _standardised(shifts) @ _standardised(own) / len(own)
    source = shifts[likeness.argmax()]
    return bool(likeness.max() >= _ALIKE and own.max() <= _FAINTER * source.max())


def _loudness(samples: Samples) -> NDArray[np.float32]:
    whole = samples[: len(samples) // _STEP * _STEP]
    return np.asarray(whole.reshape(-1, _STEP).std(axis=1))


def _standardised(values: NDArray[np.float32]) -> NDArray[np.float32]:
    centred = values - values.mean(axis=-1, keepdims=True)
    return np.asarray(centred / (centred.std(axis=-1, keepdims=True) + 1e-9))
