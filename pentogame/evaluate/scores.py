"""How well a resolver ranked the targets, with intervals that treat the speaker as the sample."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from pentogame.evaluate.results import Result
from pentogame.resolve.base import Array

SCORES = {"accuracy": "Accuracy", "mrr": "MRR", "mean_rank": "Mean rank"}
_RESAMPLES = 2000
_CONFIDENCE_BINS = 10

Key = TypeVar("Key")


class Contribution(NamedTuple):
    """One round's part in a mean. A round to which a metric does not apply has no cases."""

    total: float = 0.0
    cases: int = 0


class Estimate(NamedTuple):
    value: float | None
    """None if there is no case."""
    interval: tuple[float, float] | None = None
    """The 95 % confidence interval, or None if all cases come from one speaker."""


def estimate(parts: Sequence[Contribution], speakers: Sequence[str]) -> Estimate:
    """The sum of totals over the sum of cases, with a percentile bootstrap over speakers."""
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
    draws = _bootstrap_counts(len(sums))
    low, high = np.percentile(draws @ totals / (draws @ counts), (2.5, 97.5)).tolist()
    return Estimate(value, (low, high))


def mean_of(values: Sequence[float], speakers: Sequence[str]) -> Estimate:
    return estimate([Contribution(value, 1) for value in values], speakers)


@lru_cache(maxsize=2)
def _bootstrap_counts(speakers: int) -> Array:
    """How often each resample draws each speaker. Seeded, so that a report can be repeated."""
    evenly = np.full(speakers, 1 / speakers)
    return np.random.default_rng(0).multinomial(speakers, evenly, _RESAMPLES).astype(float)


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
    bins = []
    for _, members in sorted(grouped(results, _bin_number).items()):
        pairs = [(result.confidence, result.correct) for result in members]
        confidence, accuracy = np.mean(pairs, axis=0).tolist()
        bins.append(ConfidenceBin(len(members), confidence, accuracy))
    return bins


def _bin_number(result: Result) -> int:
    return min(int(result.confidence * _CONFIDENCE_BINS), _CONFIDENCE_BINS - 1)


def calibration_error(results: Sequence[Result]) -> float:
    """The expected calibration error: the mean gap between confidence and accuracy."""
    bins = confidence_bins(results)
    return sum(part.rounds * abs(part.confidence - part.accuracy) for part in bins) / len(results)


@dataclass(frozen=True, kw_only=True)
class Evaluation:
    """The result of `cross_validate`."""

    rounds: int
    accuracy: float
    mrr: float
    mean_rank: float
    calibration_error: float
    intervals: dict[str, tuple[float, float] | None] = field(repr=False)
    """The 95 % intervals of accuracy, mrr and mean_rank, from a bootstrap over speakers."""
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
