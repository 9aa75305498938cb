"""Means over rounds, with intervals that treat the speaker as the unit that was sampled."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pentogame.resolve.base import Array

RESAMPLES = 2000


class Part(NamedTuple):
    """One round's part in a mean. A round to which a metric does not apply has no cases."""

    total: float = 0.0
    cases: int = 0


class Estimate(NamedTuple):
    value: float | None
    """None if there is no case."""
    interval: tuple[float, float] | None = None
    """95 %, or None if the cases are all one speaker's."""


def estimate(parts: Sequence[Part], speakers: Sequence[str]) -> Estimate:
    """All totals over all cases, with a percentile bootstrap that draws whole speakers."""
    sums: dict[str, tuple[float, int]] = {}
    for speaker, part in zip(speakers, parts, strict=True):
        if part.cases:
            total, cases = sums.get(speaker, (0.0, 0))
            sums[speaker] = total + part.total, cases + part.cases
    if not sums:
        return Estimate(None)
    totals, counts = np.array([sums[speaker] for speaker in sorted(sums)]).T
    value = float(totals.sum() / counts.sum())
    if len(sums) == 1:
        return Estimate(value)
    draws = _draws(len(sums))
    low, high = np.percentile(draws @ totals / (draws @ counts), (2.5, 97.5)).tolist()
    return Estimate(value, (low, high))


def mean_of(values: Sequence[float], speakers: Sequence[str]) -> Estimate:
    return estimate([Part(value, 1) for value in values], speakers)


@lru_cache(maxsize=2)
def _draws(speakers: int) -> Array:
    """How often each resample draws each speaker. Seeded, so that a report can be repeated."""
    evenly = np.full(speakers, 1 / speakers)
    return np.random.default_rng(0).multinomial(speakers, evenly, RESAMPLES).astype(float)
