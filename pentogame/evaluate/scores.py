"""How well a resolver ranked the targets once a description was over."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np

from pentogame.evaluate.estimates import Estimate, mean_of
from pentogame.evaluate.results import Result

Key = TypeVar("Key")
SCORES = {"accuracy": "Accuracy", "mrr": "MRR", "mean_rank": "Mean rank"}
CONFIDENCE_BINS = 10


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
