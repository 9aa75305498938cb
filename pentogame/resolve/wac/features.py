"""The paper's features of a piece, and the tokens that count as words."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np

from pentogame.resolve.base import Array
from pentogame.scene.pieces import Scene
from pentogame.words.tokens import FILLERS, PAUSE

NUMERIC = 9
"""A constant 1, size, red, green, blue, x, y and the two closenesses to the middle.

All lie between 0 and 1. In a row of features or weights, one column for each shape follows them.
"""


def numeric_features(scene: Scene) -> Array:
    """Size is a share of the largest piece's, so that its unit does not matter."""
    features = np.ones((len(scene.pieces), NUMERIC))
    features[:, 1:7] = [(piece.size, *piece.rgb, piece.x, piece.y) for piece in scene.pieces]
    features[:, 1] /= features[:, 1].max()
    if not scene.placed:
        features[:, 5:7] = 0.5
    features[:, 7:] = 1 - 2 * np.abs(0.5 - features[:, 5:7])
    return features


def shape_names(scene: Scene) -> list[str]:
    """With the family, since F, I and L name both a pentomino and a tangram."""
    return [f"{scene.family} {piece.shape}" for piece in scene.pieces]


def shape_numbers(scene: Scene, shapes: Mapping[str, int]) -> Array:
    """-1 for a shape that has no column."""
    return np.array([shapes.get(name, -1) for name in shape_names(scene)])


def with_shapes_of(scenes: Iterable[Scene], shapes: Mapping[str, int]) -> dict[str, int]:
    new = {name for scene in scenes for name in shape_names(scene)} - shapes.keys()
    return {**shapes, **{shape: number for number, shape in enumerate(sorted(new), len(shapes))}}


def design_matrix(numeric: Array, shapes: Array, shape_count: int) -> Array:
    design = np.zeros((len(numeric), NUMERIC + shape_count))
    design[:, :NUMERIC] = numeric
    design[np.arange(len(numeric)), NUMERIC + shapes] = 1
    return design


def widened(array: Array, width: int, axis: int = -1) -> Array:
    """With zeros for the shapes that have turned up since."""
    if array.shape[axis] == width:
        return array
    missing = list(array.shape)
    missing[axis] = width - array.shape[axis]
    return np.concatenate([array, np.zeros(missing)], axis)


def word_counts(tokens: Iterable[str], fillers: bool) -> Counter[str]:
    """Without silences and broken-off words."""
    return Counter(
        token
        for token in tokens
        if token != PAUSE and not token.endswith("-") and (fillers or token not in FILLERS)
    )
