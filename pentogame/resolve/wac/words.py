"""A word's classifier, and the two ways to remember enough of its past to adapt it."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.wac.features import NUMERIC, widened
from pentogame.resolve.wac.regression import Quadratic, Rows, fit_weights, sigmoid

LEAST_COUNT = 3


@dataclass(frozen=True, slots=True)
class Classifier:
    weights: Array
    count: int
    """The word's occurrences."""
    ability: float
    """Its referring ability: by how much the target outscores the others, per occurrence."""


UNTRAINED = Classifier(np.zeros(NUMERIC), 0, 0.0)


@dataclass(frozen=True, slots=True)
class ExactWord:
    """Keeps its rows, so that adapting is a full refit."""

    classifier: Classifier
    moments: Array
    rows: Rows

    @classmethod
    def unheard(cls) -> "ExactWord":
        rows = Rows(np.zeros((0, NUMERIC)), np.zeros((3, 0)))
        return cls(UNTRAINED, rows.moments(), rows)

    def after(self, rows: Rows, count: int) -> "ExactWord":
        width = rows.design.shape[1]
        moments = widened(self.moments, width) + rows.moments()
        rows, count = self.rows.joined(rows), self.classifier.count + count
        weights = widened(self.classifier.weights, width)
        if count < LEAST_COUNT:  # nobody will ask for its weights yet
            return ExactWord(Classifier(weights, count, 0.0), moments, rows)
        return ExactWord(trained(rows, moments, count, weights), moments, rows)

    def summarised(self) -> "SummarisedWord":
        return SummarisedWord.unheard().after(
            self.rows, self.classifier.count, self.classifier.weights
        )


def trained(rows: Rows, moments: Array, count: int, start: Array) -> Classifier:
    weights = fit_weights(rows, moments, start)
    ability = rows.tallies[2] @ sigmoid(rows.design @ weights) / count
    return Classifier(weights, count, float(ability))


@dataclass(frozen=True, slots=True)
class SummarisedWord:
    """Keeps no rows. Each round is folded into a summary of fixed size (Laplace's method)."""

    classifier: Classifier
    moments: Array
    loss: Quadratic
    ability_slope: Array
    """How the referring ability on past rounds changes with the weights."""

    @classmethod
    def unheard(cls) -> "SummarisedWord":
        zeros = np.zeros(NUMERIC)
        loss = Quadratic(zeros, zeros, np.zeros((NUMERIC, NUMERIC)))
        return cls(UNTRAINED, np.zeros((2, NUMERIC)), loss, zeros)

    def after(self, rows: Rows, count: int, start: Array | None = None) -> "SummarisedWord":
        width, old = rows.design.shape[1], self.classifier
        moments = widened(self.moments, width) + rows.moments()
        past, slope = self.loss.widened(width), widened(self.ability_slope, width)
        weights = fit_weights(rows, moments, past.centre if start is None else start, past)
        logits = rows.design @ weights
        gradient, curvature = rows.derivatives(logits)
        loss = Quadratic(weights, gradient + past.gradient_at(weights), curvature + past.curvature)

        shares, parts, total = sigmoid(logits), rows.tallies[2], old.count + count
        before = min(max(old.ability + slope @ (weights - past.centre), -1.0), 1.0)
        ability = (old.count * before + parts @ shares) / total
        slope = (old.count * slope + (parts * shares * (1 - shares)) @ rows.design) / total
        return SummarisedWord(Classifier(weights, total, float(ability)), moments, loss, slope)


Word = ExactWord | SummarisedWord


class Background(Protocol):
    """What training left behind. Resolvers only read it."""

    shapes: dict[str, int]
    classifiers: dict[str, Classifier]
    """The vocabulary."""

    def word(self, word: str) -> Word:
        """Any word, even one that is too rare for the vocabulary or was never heard."""
