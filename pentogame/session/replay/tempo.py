"""Sound played faster or slower at its own pitch (waveform-similarity overlap-add)."""

from collections.abc import Callable, Generator, Iterator
from itertools import count

import numpy as np

from pentogame.speech.samples import RATE, Converter, Samples

_HOP = 320
_LEEWAY = 120  # either way, so that it spans a period of a deep voice
_FADE_IN = (np.sin(np.linspace(0, np.pi / 2, _HOP)) ** 2).astype(np.float32)

Reader = Callable[[int, int], Samples]
"""From a first sample and a length to the samples."""


def blocks_from(
    read: Reader, start: float, speed: float, rate: float
) -> Generator[Samples, None, None]:
    """Endless sound at `rate`, of which each second covers `speed` seconds from `start` on."""
    first, converter = round(start * RATE), Converter(RATE, rate)
    plain = (read(at, 5 * _HOP) for at in count(first, 5 * _HOP))
    for block in plain if speed == 1 else _stretched(read, first, speed):
        yield converter.convert(block[:, None])


def _stretched(read: Reader, first: int, speed: float) -> Iterator[Samples]:
    tail = read(first, _HOP)
    for hop in count():
        near = read(first + round(hop * _HOP * speed) - _LEEWAY, 2 * (_HOP + _LEEWAY))
        best = int(np.correlate(near[:-_HOP], tail).argmax())
        yield tail + (near[best : best + _HOP] - tail) * _FADE_IN
        tail = near[best + _HOP : best + 2 * _HOP]
