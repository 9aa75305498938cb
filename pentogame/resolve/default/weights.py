"""Fits the weights of the units: one softmax over the pieces of each scene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from pentogame.resolve.base import Array
from pentogame.resolve.default.features import ASPECTS
from pentogame.resolve.default.units import LEEWAY, kind_of

_MOMENTUM = 0.8
_STEPS = 60
_RATE = 0.25
_FLOOR = 0.05
_COMMON = 60


@dataclass(frozen=True)
class TrainingChoice:
    """These units, each with its share, were said of the piece in row `chosen`."""

    units: Mapping[str, float]
    features: Array
    chosen: int


def _prior_variances(weights: Array, leeway: Array, aspects: NDArray[np.intp]) -> Array:
    """For each unit and aspect. It grows with the weights that are there (a group lasso).

    So a word that turns out to be about colour is free to be very much about colour, and is
    held back from picking up chance habits of place or shape.
    """
    membership = np.eye(len(ASPECTS), dtype=weights.dtype)[aspects]
    strength = np.sqrt(weights**2 @ membership)
    variances: Array = leeway[:, None] * (_FLOOR * leeway[:, None] + strength)
    return variances


def fit_weights(
    choices: Sequence[TrainingChoice], units: Sequence[str], aspects: NDArray[np.intp]
) -> Array:
    """One row for each unit, one column for each feature."""
    said = _unit_matrix(choices, units)
    varying = np.flatnonzero(np.any([np.ptp(c.features, axis=0) for c in choices], axis=0))
    seen = _scene_matrix([choice.features[:, varying] for choice in choices])
    sizes = np.array([len(choice.features) for choice in choices])
    firsts = np.cumsum(sizes) - sizes
    chosen = firsts + [choice.chosen for choice in choices]
    leeway = np.array([LEEWAY[kind_of(unit)] for unit in units], dtype=np.float32)
    # Chance pushes a unit's weights with the root of its uses, so the prior pulls back as hard.
    pull = np.sqrt(1 + np.asarray(abs(said).sum(axis=0))[:, None] / _COMMON)

    weights = np.zeros((len(units), len(varying)), dtype=np.float32)
    velocity, energy = np.zeros_like(weights), np.zeros((len(units), 1), dtype=np.float32)
    for step in range(_STEPS if weights.size else 0):
        scores = seen @ (said @ weights).ravel()
        errors = np.exp(scores - np.repeat(np.maximum.reduceat(scores, firsts), sizes))
        errors /= np.repeat(np.add.reduceat(errors, firsts), sizes)
        errors[chosen] -= 1
        gradient = said.T @ (seen.T @ errors).reshape(len(choices), -1)
        # Adam with one step size for each unit. The prior's pull is taken as an implicit step,
        # because a general optimiser crawls where that pull is stiff.
        velocity *= _MOMENTUM
        velocity += (1 - _MOMENTUM) * gradient
        energy += (np.abs(gradient).max(axis=1, keepdims=True) ** 2 - energy) / min(step + 1, 10)
        rate = _RATE * min(1, 2 - 2 * step / _STEPS) * leeway[:, None] / (np.sqrt(energy) + 0.05)
        weights -= rate * velocity
        shrink = 1 / (1 + rate * pull / _prior_variances(weights, leeway, aspects[varying]))
        weights *= shrink[:, aspects[varying]]

    complete = np.zeros((len(units), len(aspects)), dtype=np.float32)
    complete[:, varying] = weights
    return complete


def _unit_matrix(choices: Sequence[TrainingChoice], units: Sequence[str]) -> sparse.csr_array:
    column = {unit: index for index, unit in enumerate(units)}
    rows = [{column[u]: n for u, n in choice.units.items() if u in column} for choice in choices]
    return sparse.csr_array(
        (
            np.array([share for row in rows for share in row.values()], dtype=np.float32),
            np.array([index for row in rows for index in row], dtype=np.int32),
            np.cumsum([0, *map(len, rows)]),
        ),
        shape=(len(choices), len(units)),
    )


def _scene_matrix(scenes: Sequence[Array]) -> sparse.csr_array:
    """Block diagonal, so that one product scores every piece by its own round's words."""
    stacked = sparse.csr_array(np.vstack(scenes))
    width = stacked.shape[1]
    scene_of_row = np.repeat(np.arange(len(scenes)), [len(scene) for scene in scenes])
    columns = stacked.indices + np.repeat(scene_of_row * width, np.diff(stacked.indptr))
    return sparse.csr_array(
        (stacked.data, columns, stacked.indptr), shape=(stacked.shape[0], len(scenes) * width)
    )
