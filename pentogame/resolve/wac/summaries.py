"""A background as it is stored: for each word a summary of fixed size, and no rounds."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.model import pack_texts, unpack_texts
from pentogame.resolve.wac.features import NUMERIC_FEATURES
from pentogame.resolve.wac.regression import Quadratic, penalties
from pentogame.resolve.wac.words import LEAST_COUNT, Classifier, SummarisedWord

_MEASURES = NUMERIC_FEATURES - 1
_TRIANGLE = np.triu_indices(_MEASURES)
_BYTE_MAX = 255
_JITTER = 1e-9


def _layout(shapes: int) -> dict[str, tuple[type, tuple[int, ...]]]:
    """Each array's type, and its size for one word. Sums are stored as shares of `total`."""
    width = NUMERIC_FEATURES + shapes
    return {
        "count": (np.int32, ()),
        "ability": (np.float32, ()),
        "total": (np.float32, ()),
        "weights": (np.float16, (width,)),
        "ability_slope": (np.float16, (width,)),
        "means": (np.float16, (width,)),
        "deviations": (np.float16, (NUMERIC_FEATURES,)),
        # The curvature, in parts that make a convex loss however they are rounded: each shape's
        # share, its mean features, and the Cholesky factor of the spread around those means.
        "shape_curvatures": (np.float16, (shapes,)),
        "shape_means": (np.uint8, (shapes, _MEASURES)),
        "spread": (np.float16, (len(_TRIANGLE[0]),)),
    }


def pack_summaries(
    shapes: Mapping[str, int], words: Sequence[str], summaries: Iterable[SummarisedWord]
) -> dict[str, Array]:
    arrays: dict[str, Array] = {
        name: np.zeros((len(words), *size), kind)
        for name, (kind, size) in _layout(len(shapes)).items()
    }
    for row, summary in enumerate(summaries):
        for name, value in _stored_values(summary).items():
            arrays[name][row] = value
    return {"shapes": pack_texts(shapes), "words": pack_texts(words), **arrays}


def _stored_values(word: SummarisedWord) -> dict[str, Array | float]:
    """The values that are stored for one word, named as in `_layout`."""
    total = word.moments[0, 0]
    means, squares = word.moments / total
    curvature = word.loss.curvature / total
    by_shape = curvature[NUMERIC_FEATURES:, 0]
    sums = curvature[NUMERIC_FEATURES:, 1:]
    shape_means = sums / np.maximum(by_shape, 1e-300)[:, None]
    spread = curvature[1:NUMERIC_FEATURES, 1:] - sums.T @ shape_means
    return {
        "count": word.classifier.count,
        "ability": word.classifier.ability,
        "total": total,
        "weights": word.classifier.weights,
        "ability_slope": word.ability_slope,
        "means": means,
        "deviations": np.sqrt(np.abs(squares - means**2))[:NUMERIC_FEATURES],
        "shape_curvatures": by_shape,
        "shape_means": np.rint(shape_means * _BYTE_MAX),
        "spread": np.linalg.cholesky(spread + _JITTER * np.eye(_MEASURES)).T[_TRIANGLE],
    }


def _unpacked(arrays: Mapping[str, Array]) -> tuple[Array, Quadratic]:
    """Every word's moments and loss, stacked."""
    part = {name: array.astype(float) for name, array in arrays.items()}
    totals = part["total"][:, None, None]
    moments = np.stack([part["means"]] * 2, axis=1)
    moments[:, 1, :NUMERIC_FEATURES] = (
        part["means"][:, :NUMERIC_FEATURES] ** 2 + part["deviations"] ** 2
    )
    moments *= totals

    means = np.insert(part["shape_means"] / _BYTE_MAX, 0, 1, axis=2)
    by_shape = part["shape_curvatures"][..., None] * means
    factor = np.zeros((len(totals), NUMERIC_FEATURES, NUMERIC_FEATURES))
    factor[:, _TRIANGLE[0] + 1, _TRIANGLE[1] + 1] = part["spread"]
    curvature = totals * np.hstack([means.mT @ by_shape + factor.mT @ factor, by_shape])
    # At the optimum the loss pulls exactly against the ridge.
    return moments, Quadratic(part["weights"], -penalties(moments) * part["weights"], curvature)


class StoredBackground:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self.shapes = {shape: number for number, shape in enumerate(unpack_texts(arrays["shapes"]))}
        self._rows = {word: row for row, word in enumerate(unpack_texts(arrays["words"]))}
        self._arrays = {
            name: arrays[name].reshape(len(self._rows), *size)
            for name, (_, size) in _layout(len(self.shapes)).items()
        }
        for name, array in self._arrays.items():
            if not np.isfinite(array).all():
                raise ValueError(f"{name} holds a value that is not a number")
        self._moments, self._losses = _unpacked(self._arrays)
        counts = self._arrays["count"]
        self.classifiers = {
            word: self._classifier(row)
            for word, row in self._rows.items()
            if counts[row] >= LEAST_COUNT
        }

    def word(self, word: str) -> SummarisedWord:
        row = self._rows.get(word)
        if row is None:
            return SummarisedWord.unheard()
        losses = self._losses
        slope = self._arrays["ability_slope"][row].astype(float)
        loss = Quadratic(losses.centre[row], losses.gradient[row], losses.curvature[row])
        return SummarisedWord(self._classifier(row), self._moments[row], loss, slope)

    def to_arrays(self) -> Mapping[str, Array]:
        return {"shapes": pack_texts(self.shapes), "words": pack_texts(self._rows), **self._arrays}

    def _classifier(self, row: int) -> Classifier:
        count = self._arrays["count"][row]
        ability = self._arrays["ability"][row]
        return Classifier(self._losses.centre[row], int(count), float(ability))
