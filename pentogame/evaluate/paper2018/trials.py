"""Plays test rounds to words as classifiers, under the paper's conditions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from random import Random
from statistics import fmean
from typing import NamedTuple

import numpy as np

from pentogame.evaluate.results import scored
from pentogame.evaluate.runs import Fold
from pentogame.resolve.base import softmax
from pentogame.resolve.examples import Example
from pentogame.resolve.splits import by_speaker
from pentogame.resolve.wac.model import WacModel
from pentogame.resolve.wac.resolver import WacResolver
from pentogame.words.tokens import spoken

BASELINE, ADAPTED, WEIGHTED, BOTH = CONDITIONS = ("Baseline", "Adt", "Wgt", "Adt, Wgt")


class Score(NamedTuple):
    rank: float
    reciprocal_rank: float
    correct: float


@dataclass(frozen=True, slots=True)
class ScoredRound:
    """One test round."""

    speaker: str
    number: int
    tokens: int
    ability: float
    """The mean referring ability in the background, over the words that it knows, or NaN."""
    scores: dict[str, Score]


def trials_of(
    fold: Fold, language: str, stranger: Sequence[Example] | None = None
) -> list[ScoredRound]:
    """With a `stranger`, adaptation takes one of their rounds in place of each one just played."""
    model = WacModel.fit(fold.training, language, calibrate=False)
    vocabulary, static, trials = model.vocabulary, model.resolver(adapt=False), []
    for speaker, indices in by_speaker(fold.test).items():
        own, adapting = [fold.test[index] for index in indices], model.resolver()
        lessons = own if stranger is None else Random(speaker).sample(stranger, len(stranger))
        for played, example in enumerate(own):
            scores = {}
            scores[BASELINE], scores[WEIGHTED] = _plain_and_weighted(static, example)
            scores[ADAPTED], scores[BOTH] = _plain_and_weighted(adapting, example)
            words = spoken(example.tokens)
            abilities = [model.referring_ability(word) for word in words if word in vocabulary]
            ability = fmean(abilities) if abilities else math.nan
            trials.append(ScoredRound(speaker, played + 1, len(words), ability, scores))
            if played < min(len(lessons), len(own) - 1):
                adapting.learn(lessons[played])
    return trials


def reciprocal_ranks(trials: Sequence[ScoredRound], condition: str) -> list[float]:
    return [trial.scores[condition].reciprocal_rank for trial in trials]


def standard_deviation(values: Sequence[float]) -> float:
    return float(np.std(values, ddof=1)) if len(values) > 1 else math.nan


def standard_error(values: Sequence[float]) -> float:
    return standard_deviation(values) / math.sqrt(max(len(values), 1))


def _plain_and_weighted(resolver: WacResolver, example: Example) -> list[Score]:
    """Weighting changes nothing that is learnt, so one resolver serves both conditions."""
    state = reduce(resolver.step, example.tokens, resolver.start(example.scene))
    results = (scored(example, softmax(sums[None])) for sums in state.sums)
    return [Score(result.rank, result.reciprocal_rank, result.correct) for result in results]
