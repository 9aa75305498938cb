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
_LEARNING_RATE = 0.25
_VARIANCE_FLOOR = 0.05
_USES_OF_A_COMMON_UNIT = 60
# Each step goes without this share of the units said, so that no unit comes to lean on another.
_DROPOUT = 0.4


@dataclass(frozen=True)
class TrainingChoice:
    """These units, each with its share, were said of the piece in row `chosen`."""

    units: Mapping[str, float]
    features: Array
    chosen: int
    worth: float


def fit_weights(
    choices: Sequence[TrainingChoice], units: Sequence[str], aspects: NDArray[np.intp]
) -> Array:
    """The fitted weights, with a row for each unit and a column for each feature."""
    said = _unit_matrix(choices, units)
    varying = np.flatnonzero(
        np.any([np.ptp(choice.features, axis=0) for choice in choices], axis=0)
    )
    seen = _scene_matrix([choice.features[:, varying] for choice in choices])
    sizes = np.array([len(choice.features) for choice in choices])
    scene_starts = np.cumsum(sizes) - sizes
    chosen = scene_starts + [choice.chosen for choice in choices]
    worth = np.repeat([choice.worth for choice in choices], sizes).astype(np.float32)
    leeway = np.array([LEEWAY[kind_of(unit)] for unit in units], dtype=np.float32)
    # Chance pushes a unit's weights with the root of its uses, so the prior pulls back as hard.
    pull = np.sqrt(1 + np.asarray(abs(said).sum(axis=0))[:, None] / _USES_OF_A_COMMON_UNIT)

    weights = np.zeros((len(units), len(varying)), dtype=np.float32)
    velocity = np.zeros_like(weights)
    energy = np.zeros((len(units), 1), dtype=np.float32)
    shares = said.data
    random = np.random.default_rng(0)
    for step in range(_STEPS if weights.size else 0):
        kept = random.random(len(shares), np.float32) >= _DROPOUT
        said.data = shares * kept / np.float32(1 - _DROPOUT)
        scores = seen @ (said @ weights).ravel()
        errors = np.exp(scores - np.repeat(np.maximum.reduceat(scores, scene_starts), sizes))
        errors /= np.repeat(np.add.reduceat(errors, scene_starts), sizes)
        errors[chosen] -= 1
        errors *= worth
        gradient = said.T @ (seen.T @ errors).reshape(len(choices), -1)
        # Adam with one step size for each unit. The prior's pull is taken as an implicit step,
        # because a general optimiser crawls where that pull is stiff.
        velocity *= _MOMENTUM
        velocity += (1 - _MOMENTUM) * gradient
        energy += (np.abs(gradient).max(axis=1, keepdims=True) ** 2 - energy) / min(step + 1, 10)
        rate = (
            _LEARNING_RATE
            * min(1, 2 - 2 * step / _STEPS)
            * leeway[:, None]
            / (np.sqrt(energy) + 0.05)
        )
        weights -= rate * velocity
        shrink = 1 / (1 + rate * pull / _prior_variances(weights, leeway, aspects[varying]))
        weights *= shrink[:, aspects[varying]]

    complete = np.zeros((len(units), len(aspects)), dtype=np.float32)
    complete[:, varying] = weights
    return complete


def _prior_variances(weights: Array, leeway: Array, aspects: NDArray[np.intp]) -> Array:
    """The prior variance for each unit and aspect, which grows with its weights (a group lasso).

    So a word that turns out to be about colour is free to be very much about colour, and is
    held back from picking up chance habits of place or shape.
    """
    membership = np.eye(len(ASPECTS), dtype=weights.dtype)[aspects]
    strength = np.sqrt(weights**2 @ membership)
    variances: Array = leeway[:, None] * (_VARIANCE_FLOOR * leeway[:, None] + strength)
    return variances


def _unit_matrix(choices: Sequence[TrainingChoice], units: Sequence[str]) -> sparse.csr_array:
    column = {unit: index for index, unit in enumerate(units)}
    rows = [
        {column[unit]: share for unit, share in choice.units.items() if unit in column}
        for choice in choices
    ]
    return sparse.csr_array(
        (
            np.array([share for row in rows for share in row.values()], dtype=np.float32),
            np.array([index for row in rows for index in row], dtype=np.int32),
            np.cumsum([0, *map(len, rows)]),
        ),
        shape=(len(choices), len(units)),
    )


def _scene_matrix(scenes: Sequence[Array]) -> sparse.csr_array:
    """The scenes as a block-diagonal matrix, so one product scores each by its round's words."""
    stacked = sparse.csr_array(np.vstack(scenes))
    width = stacked.shape[1]
    scene_of_row = np.repeat(np.arange(len(scenes)), [len(scene) for scene in scenes])
    columns = stacked.indices + np.repeat(scene_of_row * width, np.diff(stacked.indptr))
    return sparse.csr_array(
        (stacked.data, columns, stacked.indptr), shape=(stacked.shape[0], len(scenes) * width)
    )
