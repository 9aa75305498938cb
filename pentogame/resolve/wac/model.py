"""The 2018 resolver's trained model: one logistic regression for each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from random import Random
from typing import Self

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.calibration import fit_mix
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Arrays, Model
from pentogame.resolve.splits import by_speaker, held_out_parts
from pentogame.resolve.wac.resolver import WacResolver, WacState
from pentogame.resolve.wac.summaries import StoredBackground
from pentogame.resolve.wac.training import FittedBackground
from pentogame.resolve.wac.words import LEAST_COUNT, SummarisedWord

# Each mix holds the weight of the score, and the weight of the score times the number of words.
_UNWEIGHTED_PRIOR_MIX = (8.0, 2.0)
_WEIGHTED_PRIOR_MIX = (10.0, 6.0)
PRIOR_MIXES = np.array([[_UNWEIGHTED_PRIOR_MIX, _WEIGHTED_PRIOR_MIX]] * 2)
"""The mixes before calibration, indexed by `adapt` and then by `weight`."""
_LEAST_MIX = np.array([0.0, 0.05])
_PULL = 0.02
# Two numbers need few rounds, and more would cost as much as the training itself.
_FOLDS = 4
_CALIBRATION_ROUNDS = 200
_LEAST_ROUNDS_EACH = 25


@dataclass(frozen=True)
class WacModel(Model):
    """A freshly fitted model adapts by a full refit. A stored one adapts from summaries."""

    background: FittedBackground | StoredBackground
    mixes: Array
    fillers: bool

    @classmethod
    def fit(
        cls,
        examples: Sequence[Example],
        language: str,
        *,
        hesitations: bool = True,
        calibrate: bool = True,
    ) -> Self:
        """Train a model. Silences never count as words, and fillers only with `hesitations`.

        Where only the ranking matters, `calibrate=False` saves time.
        """
        background = FittedBackground(examples, hesitations)
        mixes = _calibrated_mixes(background, examples, hesitations) if calibrate else PRIOR_MIXES
        return cls(background, mixes, hesitations)

    def resolver(self, *, adapt: bool = True, weight: bool = True) -> WacResolver:
        mix = self.mixes[int(adapt), int(weight)]
        return WacResolver(self.background, mix, adapt=adapt, weight=weight, fillers=self.fillers)

    @property
    def vocabulary(self) -> dict[str, int]:
        """The words that have a classifier, with their occurrences in training."""
        return {word: classifier.count for word, classifier in self.background.classifiers.items()}

    def referring_ability(self, word: str) -> float:
        """The paper's equation 2, and 0 for a word outside the vocabulary."""
        classifier = self.background.classifiers.get(word)
        return classifier.ability if classifier else 0.0

    def to_arrays(self) -> Arrays:
        options = {"mixes": self.mixes, "fillers": np.array(self.fillers)}
        return {**self.background.to_arrays(), **options}

    @classmethod
    def from_arrays(cls, arrays: Arrays, language: str) -> Self:
        mixes = arrays["mixes"].reshape(PRIOR_MIXES.shape)
        if not np.isfinite(mixes).all():
            raise ValueError("mixes holds a value that is not a number")
        return cls(StoredBackground(arrays), mixes, bool(arrays["fillers"]))


class _WithoutRounds:
    """A few words of a background, refitted as if some rounds had never been played."""

    def __init__(self, full: FittedBackground, words: set[str], rounds: set[int]) -> None:
        self.shapes = full.shapes
        exact = ((word, full.word_without(word, rounds)) for word in words)
        self._words = {word: kept.summarised() for word, kept in exact if kept.classifier.count}
        self.classifiers = {
            word: kept.classifier
            for word, kept in self._words.items()
            if kept.classifier.count >= LEAST_COUNT
        }

    def word(self, word: str) -> SummarisedWord:
        return self._words.get(word) or SummarisedWord.unheard()


def _calibrated_mixes(full: FittedBackground, examples: Sequence[Example], fillers: bool) -> Array:
    """Fit a mix for each setting of adaptation and weighting, on one held-out fold."""
    mixes = PRIOR_MIXES.copy()
    folds = held_out_parts(examples, _FOLDS)
    if not folds:
        return mixes
    _, held_out = folds[0]
    dialogues = _sample([examples[index] for index in held_out])
    rounds = [example for dialogue in dialogues for example in dialogue]
    words = {token for example in rounds for token in example.tokens}
    background = _WithoutRounds(full, words, set(held_out))
    targets = [example.scene.index(example.target) for example in rounds]
    states: list[list[WacState]] = [[], []]
    for adapt, dialogue in product((False, True), dialogues):
        resolver = WacResolver(background, mixes[0, 0], adapt=adapt, weight=False, fillers=fillers)
        for example in dialogue:
            start = resolver.start(example.scene)
            states[adapt].append(reduce(resolver.step, example.tokens, start))
            resolver.learn(example)
    for adapted, weighted in np.ndindex(2, 2):
        channels = [state.channels(bool(weighted)) for state in states[adapted]]
        prior = mixes[adapted, weighted]
        mixes[adapted, weighted] = fit_mix(channels, targets, prior, _LEAST_MIX, _PULL).weights
    return mixes


def _sample(examples: Sequence[Example]) -> list[list[Example]]:
    """The first rounds of some of the speakers."""
    speakers = list(by_speaker(examples).values())
    Random(0).shuffle(speakers)
    rounds_each = max(_CALIBRATION_ROUNDS // len(speakers), _LEAST_ROUNDS_EACH)
    rounds_left = _CALIBRATION_ROUNDS
    dialogues = []
    for indices in speakers:
        chosen = indices[: min(rounds_each, rounds_left)]
        if chosen:
            dialogues.append([examples[index] for index in chosen])
            rounds_left -= len(chosen)
    return dialogues
