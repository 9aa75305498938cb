"""The 2018 resolver's trained model: one logistic regression for each word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Arrays, Model
from pentogame.resolve.wac.resolver import WacResolver
from pentogame.resolve.wac.summaries import StoredBackground
from pentogame.resolve.wac.temperature import PRIOR_MIXES, calibrated_mixes
from pentogame.resolve.wac.training import FittedBackground


@dataclass(frozen=True)
class WacModel(Model):
    """Freshly fitted, it adapts by a full refit. Once stored, it adapts from summaries."""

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
        """Silences never count, and without `hesitations` nor do fillers.

        Where only the ranking matters, `calibrate=False` saves time.
        """
        background = FittedBackground(examples, hesitations)
        mixes = calibrated_mixes(background, examples, hesitations) if calibrate else PRIOR_MIXES
        return cls(background, mixes, hesitations)

    def resolver(self, *, adapt: bool = True, weight: bool = True) -> WacResolver:
        mix = self.mixes[int(adapt), int(weight)]
        return WacResolver(self.background, mix, adapt=adapt, weight=weight, fillers=self.fillers)

    @property
    def vocabulary(self) -> dict[str, int]:
        """The words that have a classifier, with their occurrences in training."""
        return {word: known.count for word, known in self.background.classifiers.items()}

    def referring_ability(self, word: str) -> float:
        """The paper's equation 2, and 0 for a word outside the vocabulary."""
        known = self.background.classifiers.get(word)
        return known.ability if known else 0.0

    def to_arrays(self) -> Arrays:
        options = {"mixes": self.mixes, "fillers": np.array(self.fillers)}
        return {**self.background.to_arrays(), **options}

    @classmethod
    def from_arrays(cls, arrays: Arrays, language: str) -> Self:
        mixes = arrays["mixes"].reshape(PRIOR_MIXES.shape)
        if not np.isfinite(mixes).all():
            raise ValueError("mixes holds a value that is not a number")
        return cls(StoredBackground(arrays), mixes, bool(arrays["fillers"]))
