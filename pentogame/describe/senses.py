"""What a word or a phrase is about, read from the resolver's weights."""

from dataclasses import replace
from functools import cache
from typing import Literal

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.default.background import Background, item_units
from pentogame.resolve.default.features import COLOUR, PLACE, POSE, SHAPE, SIZE
from pentogame.resolve.default.units import kind_of, own_units
from pentogame.resolve.default.unknown_words import everyday_colours
from pentogame.words.language import Phrase

Topic = Literal["shape", "colour", "size", "place"]

_ASPECTS: dict[Topic, list[int]] = {
    "shape": [SHAPE, POSE],
    "colour": [COLOUR],
    "size": [SIZE],
    "place": PLACE,
}
# A word says something if the norm of its weights reaches this. "Please" has 0.5, and "big" 1.8.
_TELLING = 0.75
# In a model of few rounds all weights are small, so they are judged by the largest.
_TELLING_SHARE_OF_LARGEST = 0.3
_RARE_FREQUENCY = 0.003


class Senses:
    def __init__(self, background: Background) -> None:
        self.background = background
        self._masks = {
            topic: np.isin(background.space.aspects, aspects) for topic, aspects in _ASPECTS.items()
        }
        words = [row for unit, row in background.units.items() if kind_of(unit) == "word"]
        largest = float(np.linalg.norm(background.weights[words], axis=1).max(initial=0))
        self._telling = min(_TELLING, max(_TELLING_SHARE_OF_LARGEST * largest, 1e-6))
        self.topics = cache(self._topics)

    def _topics(self, word: str) -> tuple[Topic, ...]:
        """The word's topics, strongest first: shape and place for "corner", none for "please"."""
        meaning = self.background.meaning(own_units(word)) + self._borrowed_colour((word,))
        strengths = {
            topic: float(np.linalg.norm(meaning[mask])) for topic, mask in self._masks.items()
        }
        least = max(self._telling, max(strengths.values()) / 2)
        ranked = sorted(strengths, key=lambda topic: -strengths[topic])
        return tuple(topic for topic in ranked if strengths[topic] >= least)

    def topic(self, word: str) -> Topic | None:
        return next(iter(self.topics(word)), None)

    def frequency(self, word: str) -> float:
        """The share of training rounds that hold the word."""
        return self.background.word_frequency(word)

    def is_rare(self, word: str) -> bool:
        return self.frequency(word) < _RARE_FREQUENCY

    def weights(self, words: Phrase, topic: Topic) -> Array:
        """The phrase's weights over a piece's features, with those of other topics set to 0."""
        items = list(self.background.reader.read_all(words))
        # A phrase is seldom the start of a description, so nothing is assumed to precede it.
        items[:1] = [replace(first, previous="") for first in items[:1]]
        units = [unit for item in items for unit in item_units(item)]
        meaning = self.background.meaning(units) + self._borrowed_colour(words)
        weights: Array = meaning * self._masks[topic]
        return weights

    def _borrowed_colour(self, words: Phrase) -> Array:
        """Without it, "crimson" would pass for a name."""
        total = np.zeros(len(self._masks["colour"]), np.float32)
        for word in everyday_colours().keys() & words:
            borrowed = self.background.borrowed_meaning(word)
            if borrowed is not None:
                total += borrowed
        return total
