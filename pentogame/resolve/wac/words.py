"""A word's classifier, and the two ways to remember enough of its past to adapt it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.wac.features import NUMERIC_FEATURES, widened
from pentogame.resolve.wac.regression import Quadratic, Rows, fit_weights, sigmoid

LEAST_COUNT = 3
"""A word needs this many occurrences to be in the vocabulary."""


@dataclass(frozen=True, slots=True)
class Classifier:
    weights: Array
    count: int
    """The number of times that the word has occurred."""
    ability: float
    """The referring ability (equation 2): by how much the target outscores the others, per use."""


UNTRAINED = Classifier(np.zeros(NUMERIC_FEATURES), 0, 0.0)


@dataclass(frozen=True, slots=True)
class ExactWord:
    """A word that keeps its training rows, so that adapting it is a full refit."""

    classifier: Classifier
    moments: Array
    rows: Rows

    @classmethod
    def unheard(cls) -> "ExactWord":
        rows = Rows(np.zeros((0, NUMERIC_FEATURES)), np.zeros((3, 0)))
        return cls(UNTRAINED, rows.moments(), rows)

    def after(self, rows: Rows, count: int) -> "ExactWord":
        """The word after one more round, in which it occurred `count` times."""
        rows = Rows(rows.design, rows.tallies * [[1], [1], [count]])
        width = rows.design.shape[1]
        moments = widened(self.moments, width) + rows.moments()
        rows = self.rows.joined(rows)
        count += self.classifier.count
        weights = widened(self.classifier.weights, width)
        if count < LEAST_COUNT:  # nobody will ask for its weights yet
            return ExactWord(Classifier(weights, count, 0.0), moments, rows)
        return ExactWord(trained(rows, moments, count, weights), moments, rows)

    def summarised(self) -> "SummarisedWord":
        known = self.classifier
        rows = self.rows
        (summary,) = _folded(
            [SummarisedWord.unheard()], rows, [known.count], repeats=[1], start=known.weights[None]
        )
        return summary


def trained(rows: Rows, moments: Array, count: int, start: Array) -> Classifier:
    weights = fit_weights(rows, moments, start)
    ability = rows.tallies[2] @ sigmoid(rows.design @ weights) / count
    return Classifier(weights, count, float(ability))


@dataclass(frozen=True, slots=True)
class SummarisedWord:
    """A word that keeps no rows, only a summary of fixed size (Laplace's method)."""

    classifier: Classifier
    moments: Array
    loss: Quadratic
    ability_slope: Array
    """How the referring ability on past rounds changes with the weights."""

    @classmethod
    def unheard(cls) -> "SummarisedWord":
        zeros = np.zeros(NUMERIC_FEATURES)
        loss = Quadratic(zeros, zeros, np.zeros((NUMERIC_FEATURES, NUMERIC_FEATURES)))
        return cls(UNTRAINED, np.zeros((2, NUMERIC_FEATURES)), loss, zeros)


Word = ExactWord | SummarisedWord


def after_round(words: Sequence[Word], rows: Rows, counts: Sequence[int]) -> Sequence[Word]:
    """The words of a round after learning its rows. They must be all exact or all summarised."""
    summarised = [word for word in words if isinstance(word, SummarisedWord)]
    if summarised:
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
    """Fold the rows into each word's summary.

    All words are done at once, since numpy's calls cost more here than their arithmetic. `repeats`
    says, for each word, how often the rows count in the sum of equation 2.
    """

    def stacked(arrays: Iterable[Array], axis: int = -1) -> Array:
        return np.array([widened(array, rows.design.shape[1], axis) for array in arrays])

    def ability_terms(weights: Array, times: Array) -> tuple[Array, Array]:
        """The rows' part in the sum of equation 2, and its slope in the weights."""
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
    """The words' classifiers as training left them. Resolvers never change them."""

    shapes: dict[str, int]
    classifiers: dict[str, Classifier]
    """The classifier of each word in the vocabulary."""

    def word(self, word: str) -> Word:
        """Look up any word, even one that is too rare for the vocabulary or was never heard."""
