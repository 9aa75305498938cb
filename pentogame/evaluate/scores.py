"""How well a resolver ranked the targets, with intervals that treat the speaker as the sample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from pentogame.evaluate.results import Result
from pentogame.resolve.base import Array

RESAMPLES = 2000

Key = TypeVar("Key")
SCORES = {"accuracy": "Accuracy", "mrr": "MRR", "mean_rank": "Mean rank"}
CONFIDENCE_BINS = 10


class Contribution(NamedTuple):
    """One round's part in a mean. A round to which a metric does not apply has no cases."""

    total: float = 0.0
    cases: int = 0


class Estimate(NamedTuple):
    value: float | None
    """None if there is no case."""
    interval: tuple[float, float] | None = None
    """95 %, or None if the cases are all one speaker's."""


def estimate(parts: Sequence[Contribution], speakers: Sequence[str]) -> Estimate:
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
    return estimate([Contribution(value, 1) for value in values], speakers)


@lru_cache(maxsize=2)
def _draws(speakers: int) -> Array:
    """How often each resample draws each speaker. Seeded, so that a report can be repeated."""
    evenly = np.full(speakers, 1 / speakers)
    return np.random.default_rng(0).multinomial(speakers, evenly, RESAMPLES).astype(float)


class ConfidenceBin(NamedTuple):
    rounds: int
    confidence: float
    accuracy: float


def scores_of(results: Sequence[Result]) -> dict[str, Estimate]:
    speakers = [result.speaker for result in results]
    return {
        "accuracy": mean_of([result.correct for result in results], speakers),
        "mrr": mean_of([result.reciprocal_rank for result in results], speakers),
        "mean_rank": mean_of([result.rank for result in results], speakers),
    }


def grouped(results: Sequence[Result], key: Callable[[Result], Key]) -> dict[Key, list[Result]]:
    groups: dict[Key, list[Result]] = {}
    for result in results:
        groups.setdefault(key(result), []).append(result)
    return groups


def confidence_bins(results: Sequence[Result]) -> list[ConfidenceBin]:
    """The bins of equal width that hold any round, from the least confident up."""
    bins = grouped(results, lambda r: min(int(r.confidence * CONFIDENCE_BINS), CONFIDENCE_BINS - 1))
    return [
        ConfidenceBin(len(part), *np.mean([(r.confidence, r.correct) for r in part], 0).tolist())
        for _, part in sorted(bins.items())
    ]


def calibration_error(results: Sequence[Result]) -> float:
    bins = confidence_bins(results)
    return sum(part.rounds * abs(part.confidence - part.accuracy) for part in bins) / len(results)


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """What `cross_validate` gives."""

    rounds: int
    accuracy: float
    mrr: float
    mean_rank: float
    calibration_error: float
    intervals: dict[str, tuple[float, float] | None] = field(repr=False)
    """For accuracy, mrr and mean_rank: 95 %, by speaker."""
    results: Sequence[Result] = field(repr=False)


def evaluation_of(results: Sequence[Result]) -> Evaluation:
    scores = scores_of(results)
    return Evaluation(
        rounds=len(results),
        **{name: score.value or 0.0 for name, score in scores.items()},
        calibration_error=calibration_error(results),
        intervals={name: score.interval for name, score in scores.items()},
        results=results,
    )
