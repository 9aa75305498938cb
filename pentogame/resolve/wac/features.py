"""The paper's features of a piece, and the tokens that count as words."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from pentogame.resolve.base import Array
from pentogame.scene.pieces import Scene
from pentogame.words.tokens import FILLERS, PAUSE

NUMERIC_FEATURES = 9
"""The number of numeric features. All lie between 0 and 1.

They are a constant 1, size, red, green, blue, x, y, and the closeness of x and of y to the middle.
In a row of features or weights, one column for each shape follows them.
"""


def numeric_features(scene: Scene) -> Array:
    """One row for each piece. Size is a share of the largest size, so its unit does not matter."""
    features = np.ones((len(scene.pieces), NUMERIC_FEATURES))
    features[:, 1:7] = [(piece.size, *piece.rgb, piece.x, piece.y) for piece in scene.pieces]
    features[:, 1] /= features[:, 1].max()
    if not scene.placed:
        features[:, 5:7] = 0.5
    features[:, 7:] = 1 - 2 * np.abs(0.5 - features[:, 5:7])
    return features


def _shape_names(scene: Scene) -> list[str]:
    """Each piece's family and shape, since F, I and L name both a pentomino and a tangram."""
    return [f"{scene.family} {piece.shape}" for piece in scene.pieces]


def shape_numbers(scene: Scene, shapes: Mapping[str, int]) -> Array:
    """Each piece's number in `shapes`, or -1 for a shape that is not there."""
    return np.array([shapes.get(name, -1) for name in _shape_names(scene)])


def with_shapes_of(scenes: Iterable[Scene], shapes: Mapping[str, int]) -> dict[str, int]:
    """A copy of `shapes` in which the scenes' new shapes get the next numbers."""
    new = {name for scene in scenes for name in _shape_names(scene)} - shapes.keys()
    numbers = dict(shapes)
    for shape in sorted(new):
        numbers[shape] = len(numbers)
    return numbers


def design_matrix(numeric: Array, shapes: Array, shape_count: int) -> Array:
    design = np.zeros((len(numeric), NUMERIC_FEATURES + shape_count))
    design[:, :NUMERIC_FEATURES] = numeric
    design[np.arange(len(numeric)), NUMERIC_FEATURES + shapes] = 1
    return design


def widened(array: Array, width: int, axis: int = -1) -> Array:
    """Pad the array to `width` with zeros, for shapes that were first seen after it was made."""
    if array.shape[axis] == width:
        return array
    missing = list(array.shape)
    missing[axis] = width - array.shape[axis]
    return np.concatenate([array, np.zeros(missing)], axis)


def word_counts(tokens: Iterable[str], fillers: bool) -> Counter[str]:
    """Count the words, leaving out silences, broken-off words and, unless asked for, fillers."""
    return Counter(
        token
        for token in tokens
        if token != PAUSE and not token.endswith("-") and (fillers or token not in FILLERS)
    )
