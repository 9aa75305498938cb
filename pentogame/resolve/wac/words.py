"""A word's classifier, and the two ways to remember enough of its past to adapt it."""

from collections.abc import Iterable, Sequence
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
        rows = Rows(rows.design, rows.tallies * [[1], [1], [count]])
        width = rows.design.shape[1]
        moments = widened(self.moments, width) + rows.moments()
        rows, count = self.rows.joined(rows), self.classifier.count + count
        weights = widened(self.classifier.weights, width)
        if count < LEAST_COUNT:  # nobody will ask for its weights yet
            return ExactWord(Classifier(weights, count, 0.0), moments, rows)
        return ExactWord(trained(rows, moments, count, weights), moments, rows)

    def summarised(self) -> "SummarisedWord":
        known, rows = self.classifier, self.rows
        return _folded([SummarisedWord.unheard()], rows, [known.count], [1], known.weights[None])[0]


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


Word = ExactWord | SummarisedWord


def after_round(words: Sequence[Word], rows: Rows, counts: Sequence[int]) -> Sequence[Word]:
    """A round's words, all of one kind, once they have learnt its rows."""
    if summarised := [word for word in words if isinstance(word, SummarisedWord)]:
        return _folded(summarised, rows, counts, repeats=counts)
    exact = (word for word in words if isinstance(word, ExactWord))
    return [word.after(rows, count) for word, count in zip(exact, counts, strict=True)]


def _folded(
    words: Sequence[SummarisedWord],
    rows: Rows,
    counts: Sequence[int],
    repeats: Sequence[int],
    start: Array | None = None,
) -> list[SummarisedWord]:
    """All words at once, since numpy's calls cost more here than their arithmetic.

    `repeats` says, for each word, how often the rows count in the sum of equation 2.
    """

    def stacked(arrays: Iterable[Array], axis: int = -1) -> Array:
        return np.array([widened(array, rows.design.shape[1], axis) for array in arrays])

    def ability_terms(weights: Array, times: Array) -> tuple[Array, Array]:
        """The rows' part in that sum, and its slope."""
        shares = sigmoid(weights @ rows.design.T)
        terms = np.outer(times, rows.tallies[2]) * shares
        return terms.sum(axis=1), (terms * (1 - shares)) @ rows.design

    moments = stacked(word.moments for word in words) + rows.moments()
    past = Quadratic(
        stacked(word.loss.centre for word in words),
        stacked(word.loss.gradient for word in words),
        stacked((word.loss.curvature for word in words), 0),
    )
    weights = fit_weights(rows, moments, past.centre if start is None else start, past)
    gradients, curvatures = rows.in_blocks(rows.derivatives, weights)
    losses = map(
        Quadratic, weights, gradients + past.gradient_at(weights), curvatures + past.curvature
    )

    gains, gain_slopes = rows.in_blocks(ability_terms, weights, np.array(repeats))
    slopes = stacked(word.ability_slope for word in words)
    earlier = np.array([word.classifier.count for word in words])
    drift = (slopes * (weights - past.centre)).sum(axis=1)
    before = (drift + [word.classifier.ability for word in words]).clip(-1, 1)
    totals = earlier + counts
    abilities = (earlier * before + gains) / totals
    slopes = earlier[:, None] * slopes + gain_slopes
    classifiers = map(Classifier, weights, totals.tolist(), abilities.tolist())
    return list(map(SummarisedWord, classifiers, moments, losses, slopes / totals[:, None]))


class WacBackground(Protocol):
    """What training left behind. Resolvers only read it."""

    shapes: dict[str, int]
    classifiers: dict[str, Classifier]
    """The vocabulary."""

    def word(self, word: str) -> Word:
        """Any word, even one that is too rare for the vocabulary or was never heard."""
