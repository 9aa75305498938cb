"""What training has shown about words, before any player has spoken."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.default.features import ASPECTS, COLOUR, POSE, SHAPE, SIZE, FeatureSpace
from pentogame.resolve.default.items import Item
from pentogame.resolve.default.phrases import CueReader
from pentogame.resolve.default.units import own_units, word_units
from pentogame.resolve.default.unknown_words import (
    RARE_FREQUENCY,
    Borrowing,
    Spelling,
    everyday_colours,
)
from pentogame.words.vectors import WordVectors

# A word lends its meaning if its weights have this norm. Nobody coins a word for a place.
_LEAST_MEANING_TO_LEND = 0.7
_LENT_ASPECTS = [SHAPE, POSE, COLOUR, SIZE]
_ROUNDS_TO_LEND = 2
# A colour has many weights, so "crimson" needs more rounds than a noun before it means much.
_RARE_FOR_A_COLOUR = 0.01


@dataclass(frozen=True)
class Background:
    reader: CueReader
    space: FeatureSpace
    units: dict[str, int]
    """Each unit's row in `weights` and `frequencies`."""
    weights: Array
    frequencies: Array
    """The share of training rounds that hold each unit."""
    leaving: dict[str, float]
    """The chance that a word ends the description of a landmark, for words with enough data."""
    vectors: WordVectors | None = None
    guesses_words: bool = True
    """It mends slips, and doubts unknown words. A model of format 1 does not."""

    @cached_property
    def membership(self) -> Array:
        """A matrix that holds 1 where a feature (column) belongs to an aspect (row)."""
        return np.array(np.arange(len(ASPECTS))[:, None] == self.space.aspects, np.float32)

    @cached_property
    def spelling(self) -> Spelling:
        frequencies = self._word_frequencies()
        for phrases in self.reader.language.classes.values():
            for word in {word for phrase in phrases for word in phrase}:
                frequencies[word] = max(frequencies.get(word, 0), 10 * RARE_FREQUENCY)
        return Spelling(frequencies, self.vectors)

    @cached_property
    def borrowing(self) -> Borrowing | None:
        if self.vectors is None:
            return None
        frequencies = self._word_frequencies()
        # The rarest words were said once.
        least = (_ROUNDS_TO_LEND - 0.5) * min(frequencies.values(), default=0)
        words = [w for w, share in frequencies.items() if share >= least and w in self.vectors]
        meanings = np.zeros((len(words), len(self.space.aspects)), np.float32)
        for row, word in enumerate(words):
            meanings[row] = self.meaning(own_units(word))
        meanings *= self.membership[_LENT_ASPECTS].sum(axis=0)
        telling = np.flatnonzero(np.linalg.norm(meanings, axis=1) >= _LEAST_MEANING_TO_LEND)
        return Borrowing([words[row] for row in telling], meanings[telling], self.vectors)

    def borrowed_meaning(self, word: str) -> Array | None:
        """What a rare word takes from words of like meaning. The rarer it is, the more."""
        if not self.borrowing:
            return None
        frequency = self.word_frequency(word)
        everyday_word = everyday_colours().get(word)
        if everyday_word and frequency < _RARE_FOR_A_COLOUR:
            colour: Array = self.meaning(own_units(everyday_word)) * self.membership[COLOUR]
            return (1 - frequency / _RARE_FOR_A_COLOUR) * colour
        meaning = self.borrowing.meaning(word) if frequency < RARE_FREQUENCY else None
        return None if meaning is None else (1 - frequency / RARE_FREQUENCY) * meaning

    def _word_frequencies(self) -> dict[str, float]:
        words = ((unit.removeprefix("word "), row) for unit, row in self.units.items())
        return {word: float(self.frequencies[row]) for word, row in words if word.isalnum()}

    def meaning(self, units: Iterable[str]) -> Array:
        """The summed weights of those units that are known."""
        rows = [self.units[unit] for unit in units if unit in self.units]
        summed: Array = self.weights[rows].sum(axis=0)
        return summed

    def frequency(self, unit: str) -> float:
        row = self.units.get(unit)
        return 0.0 if row is None else float(self.frequencies[row])

    def word_frequency(self, word: str) -> float:
        return self.frequency(f"word {word}")


def item_units(item: Item) -> tuple[str, ...]:
    """The units whose weights make up the item's meaning."""
    if item.is_worked_out:
        return ()
    if item.context:
        word = "_".join(item.words)
        return (
            f"pair {item.previous} {word}/{item.context}",
            *(f"pair {opener} ~{item.direction}" for opener in item.context_words),
            f"word {word}/{item.context}",
            f"word ~{item.direction}/{item.context}",
        )
    units: list[str] = []
    previous = item.previous
    for word in item.words:
        units += word_units(word, previous)
        previous = word
    return tuple(units)
