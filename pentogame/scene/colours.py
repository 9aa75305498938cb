"""Colours in a space where distance means how different they look."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# Björn Ottosson's Oklab (2020): linear sRGB to cone responses, and their cube roots to L, a, b.
_TO_CONES = np.array(
    [[0.41222, 0.53633, 0.05145], [0.21190, 0.68070, 0.10740], [0.08830, 0.28172, 0.62998]]
)
_TO_LAB = np.array(
    [[0.21045, 0.79362, -0.00407], [1.97800, -2.42859, 0.45059], [0.02590, 0.78277, -0.80868]]
)


def oklab(rgb: Sequence[tuple[float, float, float]]) -> NDArray[np.floating]:
    """One row of lightness (0 to 1), green-red and blue-yellow (about ±0.3) for each colour."""
    channels = np.asarray(rgb, dtype=float)
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    lab: NDArray[np.floating] = np.cbrt(linear @ _TO_CONES.T) @ _TO_LAB.T
    return lab
