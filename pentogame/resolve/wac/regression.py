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
from pentogame.resolve.wac.features import NUMERIC, widened

RIDGE = 100.0
_LEAST_VARIANCE = 1e-7
_PINNED = 1e12  # a constant feature gets no weight, as Weka removes it
_IDENTITY = np.eye(NUMERIC)
_MAX_STEPS = 100
_MOST_LOGITS = 100_000
# Both in logits. After a step this small, the error is about its square.
_SETTLED, _LONGEST_STEP = 0.02, 2.0


def sigmoid(logits: Array) -> Array:
    shares: Array = 1 / (1 + np.exp(-np.maximum(logits, -500.0)))
    return shares


@dataclass(frozen=True, slots=True)
class Rows:
    """A word's training rows. Identical pieces may share one."""

    design: Array
    tallies: Array
    """For each row: its weight, its weight as the target, and its part in equation 2's sum."""

    def moments(self) -> Array:
        """Each feature's weighted sum, and that of its squares."""
        weights = self.tallies[0]
        moments = np.array([weights @ self.design] * 2)
        moments[1, :NUMERIC] = weights @ self.design[:, :NUMERIC] ** 2
        return moments

    def joined(self, newer: "Rows") -> "Rows":
        older = widened(self.design, newer.design.shape[1])
        return Rows(
            np.concatenate([older, newer.design]), np.concatenate([self.tallies, newer.tallies], 1)
        )

    def in_blocks(
        self, work: Callable[..., tuple[Array, ...]], weights: Array, *more: Array
    ) -> tuple[Array, ...]:
        """`work` on a few of the stacked words at a time, so memory is not words times rows."""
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
        spread = self.design[:, :NUMERIC] * (expected * (1 - shares))[..., None]
        return (expected - self.tallies[1]) @ self.design, self.design.T @ spread


def round_tallies(piece_count: int, target: int) -> Array:
    """The target weighs as much as all the others together."""
    others = piece_count - 1
    tallies = np.tile([[1.0], [0.0], [-1 / others]], piece_count)
    tallies[:, target] = others, others, 1
    return tallies


@dataclass(frozen=True, slots=True)
class Quadratic:
    """Stands in for the loss on rows that are gone, by its expansion around `centre`."""

    centre: Array
    gradient: Array
    curvature: Array
    """The Hessian's first NUMERIC columns. A piece has one shape, so the rest is diagonal, and
    equal to the constant's column."""

    def gradient_at(self, weights: Array) -> Array:
        offset, mixed = weights - self.centre, self.curvature[..., NUMERIC:, :]
        gradient: Array = self.gradient + _times(self.curvature, offset[..., :NUMERIC])
        gradient[..., :NUMERIC] += _times(mixed.mT, offset[..., NUMERIC:])
        gradient[..., NUMERIC:] += offset[..., NUMERIC:] * mixed[..., 0]
        return gradient


def penalties(moments: Array) -> Array:
    """The ridge's second derivative for each weight. The intercept is free."""
    sums, squares, total = moments[..., 0, :], moments[..., 1, :], moments[..., 0, :1]
    variances = (squares - sums**2 / total) / (total - 1)
    found = np.where(variances > _LEAST_VARIANCE, 2 * RIDGE * variances, _PINNED)
    found[..., 0] = 0
    return found


def fit_weights(rows: Rows, moments: Array, start: Array, past: Quadratic | None = None) -> Array:
    """The weights that minimise the loss on the rows, plus the past's, plus the ridge."""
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
    """Eliminates the shapes first, so that the cost grows only linearly with their number."""
    mixed, of_shapes = curvature[..., NUMERIC:, :], gradient[..., NUMERIC:]
    diagonal = mixed[..., 0] + ridge[..., NUMERIC:]
    scaled = mixed.mT / diagonal[..., None, :]
    reduced = curvature[..., :NUMERIC, :] - scaled @ mixed + ridge[..., None, :NUMERIC] * _IDENTITY
    pull = gradient[..., :NUMERIC] - _times(scaled, of_shapes)
    numeric = np.linalg.solve(reduced, pull[..., None])[..., 0]
    return np.concatenate([numeric, (of_shapes - _times(mixed, numeric)) / diagonal], axis=-1)


def _times(matrices: Array, vectors: Array) -> Array:
    products: Array = (matrices @ vectors[..., None])[..., 0]
    return products
