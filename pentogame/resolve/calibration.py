"""Turns scores into probabilities that mean what they say."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pentogame.resolve.base import Array, softmax

_LEAST_LAPSE = 1e-4
# In a lapse the belief is almost uniform. This slope keeps the unlikely pieces in their order.
_SLOPE_IN_A_LAPSE = 0.01


class Mix(NamedTuple):
    """The weights that combine several channels of scores into one score for each piece."""

    weights: Array
    """One weight for each channel of scores."""
    lapse: float = 0.0
    """The share of rounds whose words say nothing true of the target."""

    def scores(self, channels: Array) -> Array:
        mixed = self.weights @ channels
        shares = (1 - self.lapse) * softmax(mixed) + self.lapse * softmax(_SLOPE_IN_A_LAPSE * mixed)
        return np.log(shares) if self.lapse else mixed


def fit_mix(
    channels: Sequence[Array],
    targets: Sequence[int],
    prior: Array,
    lowest: Array,
    pull: float,
    most_lapse: float = _LEAST_LAPSE,
) -> Mix:
    """The mix with which a softmax over the channels best predicts the targets.

    Each round has a row of scores for each channel. The scores must come from speakers that the
    scorer was not trained on. With few rounds the weights stay near `prior`. Without room for
    lapses, a few hopeless rounds would make the mix timid in all the others.
    """
    from scipy.optimize import Bounds, minimize

    if not channels:
        return Mix(prior, _LEAST_LAPSE)
    scores = np.hstack([rows - rows.mean(axis=1, keepdims=True) for rows in channels]).T
    sizes = np.array([rows.shape[1] for rows in channels])
    round_starts = np.cumsum(sizes) - sizes
    target_rows = round_starts + targets

    def loss(parameters: Array) -> tuple[float, Array]:
        weights = parameters[:-1]
        lapse = np.exp(parameters[-1])
        mixed = scores @ weights
        errors = np.exp(mixed - np.repeat(np.maximum.reduceat(mixed, round_starts), sizes))
        errors /= np.repeat(np.add.reduceat(errors, round_starts), sizes)
        right = errors[target_rows]
        likelihoods = (1 - lapse) * right + lapse / sizes
        errors[target_rows] -= 1
        errors *= np.repeat((1 - lapse) * right / likelihoods, sizes)
        offset = weights - prior
        value = pull / 2 * offset @ offset - np.log(likelihoods).sum()
        lapse_gradient = lapse * ((right - 1 / sizes) / likelihoods).sum()
        return float(value), np.append(errors @ scores + pull * offset, lapse_gradient)

    # The last parameter is the logarithm of the lapse.
    least, most = np.log([_LEAST_LAPSE, most_lapse])
    bounds = Bounds(np.append(lowest, least), np.append(np.full(len(prior), np.inf), most))
    fitted = minimize(loss, np.append(prior, most), jac=True, method="L-BFGS-B", bounds=bounds).x
    return Mix(fitted[:-1], float(np.exp(fitted[-1])))
