"""Turns scores into probabilities that mean what they say."""

from collections.abc import Sequence

import numpy as np

from pentogame.resolve.base import Array


def fit_mix(
    channels: Sequence[Array], targets: Sequence[int], prior: Array, lowest: Array, pull: float
) -> Array:
    """The weights with which a softmax over the mixed channels best predicts the targets.

    Each round has a row of scores for each channel. The scores must come from speakers that the
    scorer was not trained on. With few rounds the weights stay near `prior`.
    """
    from scipy.optimize import Bounds, minimize

    if not channels:
        return prior
    scores = np.hstack([rows - rows.mean(axis=1, keepdims=True) for rows in channels]).T
    sizes = np.array([rows.shape[1] for rows in channels])
    firsts = np.cumsum(sizes) - sizes
    chosen = firsts + targets

    def loss(weights: Array) -> tuple[float, Array]:
        mixed = scores @ weights
        mixed -= np.repeat(np.maximum.reduceat(mixed, firsts), sizes)
        errors = np.exp(mixed)
        totals = np.add.reduceat(errors, firsts)
        errors /= np.repeat(totals, sizes)
        errors[chosen] -= 1
        offset = weights - prior
        value = np.log(totals).sum() - mixed[chosen].sum() + pull / 2 * offset @ offset
        return float(value), errors @ scores + pull * offset

    fitted: Array = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=Bounds(lowest)).x
    return fitted
