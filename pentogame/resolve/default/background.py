"""What training has shown about words, before any player has spoken."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.default.features import ASPECTS, FeatureSpace
from pentogame.resolve.default.phrases import CueReader, Item
from pentogame.resolve.default.units import word_units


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

    @cached_property
    def membership(self) -> Array:
        """A matrix that holds 1 where a feature (column) belongs to an aspect (row)."""
        return np.array(np.arange(len(ASPECTS))[:, None] == self.space.aspects, np.float32)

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
    units: list[str] = []
    previous = item.previous
    for word in item.words:
        units += word_units(word, previous)
        previous = word
    return tuple(units)
