"""What a word or a phrase is about, read from the resolver's weights."""

from functools import cache
from typing import Literal

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.default.background import Background
from pentogame.resolve.default.features import COLOUR, PLACE, POSE, SHAPE, SIZE
from pentogame.resolve.default.units import kind_of, own_units, word_units
from pentogame.words.language import Phrase

Topic = Literal["shape", "colour", "size", "place"]

_ASPECTS: dict[Topic, list[int]] = {
    "shape": [SHAPE, POSE],
    "colour": [COLOUR],
    "size": [SIZE],
    "place": PLACE,
}
# The length of a word's weights at which it says something. "Please" has 0.5, and "big" 1.8.
_TELLING = 0.75
# In a model of few rounds all weights are small, so they are judged by the largest.
_TELLING_SHARE_OF_LARGEST = 0.3
_RARE = 0.003


class Senses:
    def __init__(self, background: Background) -> None:
        self.background = background
        self._masks = {t: np.isin(background.space.aspects, a) for t, a in _ASPECTS.items()}
        words = [row for unit, row in background.units.items() if kind_of(unit) == "word"]
        largest = float(np.linalg.norm(background.weights[words], axis=1).max(initial=0))
        self._telling = min(_TELLING, max(_TELLING_SHARE_OF_LARGEST * largest, 1e-6))
        self.topics = cache(self._topics)

    def _topics(self, word: str) -> tuple[Topic, ...]:
        """The strongest first. "Corner" is about shape and place, and "please" about nothing."""
        meaning = self.background.meaning(own_units(word))
        strengths = {t: float(np.linalg.norm(meaning[mask])) for t, mask in self._masks.items()}
        least = max(self._telling, max(strengths.values()) / 2)
        return tuple(
            t for t in sorted(strengths, key=lambda t: -strengths[t]) if strengths[t] >= least
        )

    def topic(self, word: str) -> Topic | None:
        return next(iter(self.topics(word)), None)

    def frequency(self, word: str) -> float:
        """The share of training rounds that hold it."""
        return self.background.word_frequency(word)

    def is_rare(self, word: str) -> bool:
        return self.frequency(word) < _RARE

    def weights(self, words: Phrase, topic: Topic) -> Array:
        """Over a piece's features, without what the words hint at by the way."""
        units = [u for pair in zip(words, ("", *words), strict=False) for u in word_units(*pair)]
        weights: Array = self.background.meaning(units) * self._masks[topic]
        return weights
