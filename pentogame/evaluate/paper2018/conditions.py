"""Scores test rounds with words-as-classifiers, under the paper's four conditions."""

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

BASELINE = "Baseline"
ADAPTED = "Adt"
WEIGHTED = "Wgt"
BOTH = "Adt, Wgt"
CONDITIONS = (BASELINE, ADAPTED, WEIGHTED, BOTH)


class Score(NamedTuple):
    rank: float
    reciprocal_rank: float
    correct: float


@dataclass(frozen=True, slots=True)
class ScoredRound:
    """One test round, with its score under each condition."""

    speaker: str
    number: int
    tokens: int
    ability: float
    """The mean referring ability of the words that the background model knows. NaN if none."""
    scores: dict[str, Score]


def score_fold(
    fold: Fold, language: str, stranger: Sequence[Example] | None = None
) -> list[ScoredRound]:
    """Train on the fold, and score each of its test rounds under every condition.

    `stranger` holds another speaker's rounds, for the control. Adaptation then learns one of those
    in place of each round just played.
    """
    model = WacModel.fit(fold.training, language, calibrate=False)
    vocabulary = model.vocabulary
    unadapted = model.resolver(adapt=False)
    rounds = []
    for speaker, indices in by_speaker(fold.test).items():
        own = [fold.test[index] for index in indices]
        adapting = model.resolver()
        to_learn = own if stranger is None else Random(speaker).sample(stranger, len(stranger))
        for played, example in enumerate(own):
            scores = {}
            scores[BASELINE], scores[WEIGHTED] = _plain_and_weighted(unadapted, example)
            scores[ADAPTED], scores[BOTH] = _plain_and_weighted(adapting, example)
            words = spoken(example.tokens)
            abilities = [model.referring_ability(word) for word in words if word in vocabulary]
            ability = fmean(abilities) if abilities else math.nan
            rounds.append(ScoredRound(speaker, played + 1, len(words), ability, scores))
            if played < min(len(to_learn), len(own) - 1):
                adapting.learn(to_learn[played])
    return rounds


def reciprocal_ranks(rounds: Sequence[ScoredRound], condition: str) -> list[float]:
    return [scored_round.scores[condition].reciprocal_rank for scored_round in rounds]


def standard_deviation(values: Sequence[float]) -> float:
    return float(np.std(values, ddof=1)) if len(values) > 1 else math.nan


def standard_error(values: Sequence[float]) -> float:
    return standard_deviation(values) / math.sqrt(max(len(values), 1))


def _plain_and_weighted(resolver: WacResolver, example: Example) -> list[Score]:
    """Score a round without and with weighting, which changes nothing that is learnt."""
    state = reduce(resolver.step, example.tokens, resolver.start(example.scene))
    results = (scored(example, softmax(sums[None])) for sums in state.sums)
    return [Score(result.rank, result.reciprocal_rank, result.correct) for result in results]
