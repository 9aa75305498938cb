"""Weighted logistic regression with Weka's ridge, by Newton's method.

Standardising the features and penalising the squared weights is the same as leaving the features
alone and penalising each squared weight by its feature's variance. The second form is used here,
because old weights then stay a good start when a new round shifts the variances.

Weights, moments and quadratics may be stacked, to fit several words on the same rows at once.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.wac.features import NUMERIC_FEATURES, widened

RIDGE = 100.0
_LEAST_VARIANCE = 1e-7
_PINNED = 1e12  # a constant feature gets no weight, as Weka removes it
_IDENTITY = np.eye(NUMERIC_FEATURES)
_MAX_STEPS = 100
_MOST_LOGITS = 100_000
# Steps are measured in logits. After a step as small as _SETTLED, the error is about its square.
_SETTLED = 0.02
_LONGEST_STEP = 2.0


def sigmoid(logits: Array) -> Array:
    shares: Array = 1 / (1 + np.exp(-np.maximum(logits, -500.0)))
    return shares


@dataclass(frozen=True, slots=True)
class Rows:
    """A word's training rows. Identical pieces may share one row."""

    design: Array
    tallies: Array
    """For each row: its weight, its weight as the target, and its part in equation 2's sum."""

    def moments(self) -> Array:
        """The weighted sum of each feature, and the weighted sum of its squares."""
        weights = self.tallies[0]
        moments = np.array([weights @ self.design] * 2)
        moments[1, :NUMERIC_FEATURES] = weights @ self.design[:, :NUMERIC_FEATURES] ** 2
        return moments

    def joined(self, newer: "Rows") -> "Rows":
        older = widened(self.design, newer.design.shape[1])
        return Rows(
            np.concatenate([older, newer.design]), np.concatenate([self.tallies, newer.tallies], 1)
        )

    def in_blocks(
        self, work: Callable[..., tuple[Array, ...]], weights: Array, *more: Array
    ) -> tuple[Array, ...]:
        """Call `work` on a few stacked words at a time, so memory is not words times rows."""
        size = max(_MOST_LOGITS // len(self.design), 1)
        if weights.ndim == 1 or len(weights) <= size:
            return work(weights, *more)
        blocks = [
            work(*(array[start : start + size] for array in (weights, *more)))
            for start in range(0, len(weights), size)
        ]
        return tuple(map(np.concatenate, zip(*blocks, strict=True)))

    def reach(self, step: Array) -> tuple[Array]:
        """The most that this step in the weights changes any row's logit."""
        return (np.abs(step @ self.design.T).max(axis=-1, keepdims=True),)

    def derivatives(self, weights: Array) -> tuple[Array, Array]:
        """The gradient and the curvature of the loss. See `Quadratic` for the curvature's form."""
        shares = sigmoid(weights @ self.design.T)
        expected = self.tallies[0] * shares
        spread = self.design[:, :NUMERIC_FEATURES] * (expected * (1 - shares))[..., None]
        return (expected - self.tallies[1]) @ self.design, self.design.T @ spread


def round_tallies(piece_count: int, target: int) -> Array:
    """One round's `Rows.tallies`. The target weighs as much as all the other pieces together."""
    others = piece_count - 1
    tallies = np.tile([[1.0], [0.0], [-1 / others]], piece_count)
    tallies[:, target] = others, others, 1
    return tallies


@dataclass(frozen=True, slots=True)
class Quadratic:
    """A second-order expansion of the loss around `centre`. It replaces rows that are not kept."""

    centre: Array
    gradient: Array
    curvature: Array
    """The Hessian's columns for the numeric features. A piece has one shape, so the rest is
    diagonal, and equal to the constant's column."""

    def gradient_at(self, weights: Array) -> Array:
        offset = weights - self.centre
        mixed = self.curvature[..., NUMERIC_FEATURES:, :]
        gradient: Array = self.gradient + _times(self.curvature, offset[..., :NUMERIC_FEATURES])
        gradient[..., :NUMERIC_FEATURES] += _times(mixed.mT, offset[..., NUMERIC_FEATURES:])
        gradient[..., NUMERIC_FEATURES:] += offset[..., NUMERIC_FEATURES:] * mixed[..., 0]
        return gradient


def penalties(moments: Array) -> Array:
    """The ridge's second derivative for each weight. The intercept is free."""
    sums = moments[..., 0, :]
    squares = moments[..., 1, :]
    total = moments[..., 0, :1]
    variances = (squares - sums**2 / total) / (total - 1)
    found = np.where(variances > _LEAST_VARIANCE, 2 * RIDGE * variances, _PINNED)
    found[..., 0] = 0
    return found


def fit_weights(rows: Rows, moments: Array, start: Array, past: Quadratic | None = None) -> Array:
    """The weights that minimise the sum of the loss on the rows, the `past` loss and the ridge."""
    ridge = penalties(moments)
    weights = start
    for _ in range(_MAX_STEPS):
        gradient, curvature = rows.in_blocks(rows.derivatives, weights)
        if past is not None:
            gradient += past.gradient_at(weights)
            curvature += past.curvature
        step = _newton_step(gradient + ridge * weights, curvature, ridge)
        (reach,) = rows.in_blocks(rows.reach, step)
        if reach.max() < _SETTLED:
            return np.asarray(weights - step)
        share = _LONGEST_STEP / np.maximum(reach, _LONGEST_STEP)
        weights = weights - share * step
    return weights


def _newton_step(gradient: Array, curvature: Array, ridge: Array) -> Array:
    """Solve for one step. Eliminating the shapes first keeps the cost linear in their number."""
    mixed = curvature[..., NUMERIC_FEATURES:, :]
    of_shapes = gradient[..., NUMERIC_FEATURES:]
    diagonal = mixed[..., 0] + ridge[..., NUMERIC_FEATURES:]
    scaled = mixed.mT / diagonal[..., None, :]
    reduced = (
        curvature[..., :NUMERIC_FEATURES, :]
        - scaled @ mixed
        + ridge[..., None, :NUMERIC_FEATURES] * _IDENTITY
    )
    pull = gradient[..., :NUMERIC_FEATURES] - _times(scaled, of_shapes)
    numeric = np.linalg.solve(reduced, pull[..., None])[..., 0]
    return np.concatenate([numeric, (of_shapes - _times(mixed, numeric)) / diagonal], axis=-1)


def _times(matrices: Array, vectors: Array) -> Array:
    products: Array = (matrices @ vectors[..., None])[..., 0]
    return products
