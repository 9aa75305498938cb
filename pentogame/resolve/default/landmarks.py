"""How well a relation holds between each piece and those that could be its landmark."""

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.default.features import kin_labels
from pentogame.scene.pentominoes import PENTOMINOES, posed_cells
from pentogame.scene.pieces import Scene

# Only so many neighbours can be a piece's landmark, which keeps the cost linear in the pieces.
_NEIGHBOURS = 14
_FALL_OFF = 5
_SHARPNESS = 4.0
_MISSPOKEN = 0.03
_STEPS = {"left": (-1, 0), "right": (1, 0), "above": (0, -1), "below": (0, 1)}
# For each relation of likeness, the chance that the landmark is the target itself. It is in "the
# same as last time", and hardly in "the same colour as the bunny".
LIKENESSES = {
    "same": 0.6,
    "like": 0.2,
    "same_shape": 0.05,
    "mirror": 0.02,
    "same_colour": 0.03,
    "same_size": 0.03,
    "same_row": 0.02,
    "same_column": 0.02,
}
_TRUE_MIRROR_IMAGE = 3.0
_LINES_ON_A_BOARD = 10
# The cosine below which two neighbours lie on opposite sides.
_OPPOSITE = -0.7
# "Between" is followed by words for each side in turn, or for both at once: "the two red ones".
_SIDES_IN_TURN = 0.7


class Landmarks:
    """The pieces that could be each piece's landmark: a row for the piece, a column for each."""

    neighbours: Array
    """The index of each in the scene."""
    nearness: Array
    """The chance that a speaker uses each as a landmark."""

    def word_fits(self, fits: Array) -> Array:
        """How well a word fits each landmark, given how well it `fits` each piece."""
        return np.asarray(fits[self.neighbours])

    def fit(self, relation: str, *, inverse: bool = False) -> Array:
        """How much likelier than by chance it is that the piece is `relation` of the neighbour."""
        return np.ones_like(self.nearness)

    def misfit(self, relation: str) -> Array:
        """How well each landmark suits a denied relation. Most denials favour no piece."""
        return np.full(self.nearness.shape, 1 / self.nearness.shape[1])


class Neighbourhood(Landmarks):
    """Each piece's nearest neighbours."""

    def __init__(self, scene: Scene) -> None:
        from scipy.spatial import KDTree

        points = np.array([(piece.x, piece.y) for piece in scene.pieces])
        count = min(_NEIGHBOURS, len(points) - 1)
        distances, found = KDTree(points).query(points, k=count + 1)
        # Among pieces that lie on one spot, a piece need not be the first to find itself.
        others = np.argsort(found == np.arange(len(points))[:, None], kind="stable")[:, :count]
        self.neighbours = np.take_along_axis(found, others, axis=1)
        distances = np.take_along_axis(distances, others, axis=1) + 1e-6
        self.directions = (points[:, None] - points[self.neighbours]) / distances[:, :, None]
        nearness = 1 / (1 + (distances / np.median(distances[:, 0])) ** _FALL_OFF)
        self.closeness = nearness
        total = nearness.sum(axis=1, keepdims=True)
        # A piece far from all others is seldom described by a landmark at all.
        self.nearness = nearness / (total + 0.3 * total.mean())

    def fit(self, relation: str, *, inverse: bool = False) -> Array:
        step = np.sum([_STEPS.get(part, (0, 0)) for part in relation.split("_")], axis=0)
        if not step.any():
            return np.ones_like(self.nearness)
        cosine = self.directions @ (step / np.linalg.norm(step)) * (-1 if inverse else 1)
        ratio: Array = _MISSPOKEN + np.exp(_SHARPNESS * cosine) / np.i0(_SHARPNESS)
        return ratio

    def misfit(self, relation: str) -> Array:
        """How well each neighbour suits a denied relation, as in "not next to the cross"."""
        holds = self.closeness * self.fit(relation)
        chance: Array = np.exp(-12 * holds) / 4
        return chance


class Flanks(Landmarks):
    """Pairs of neighbours with the piece between them. Each pair has a column for each reading."""

    def __init__(self, near: Neighbourhood) -> None:
        cosines = near.directions @ near.directions.swapaxes(1, 2)
        across = (cosines < _OPPOSITE) * cosines**2 * near.closeness[:, None, :]
        opposite = np.take_along_axis(near.neighbours, across.argmax(axis=2), axis=1)
        pairs = near.closeness * (across.max(axis=2) + _MISSPOKEN**2)
        pairs /= pairs.sum(axis=1).mean()
        self.neighbours = np.hstack([near.neighbours, near.neighbours])
        self.nearness = np.hstack([_SIDES_IN_TURN * pairs, (1 - _SIDES_IN_TURN) * pairs])
        self._opposite = opposite
        self.other_side = Landmarks()
        """The same columns, for the words after "and"."""
        self.other_side.neighbours = np.hstack([opposite, opposite])

    def word_fits(self, fits: Array) -> Array:
        one_side = fits[self.neighbours[:, : self._opposite.shape[1]]]
        return np.hstack([one_side, np.minimum(one_side, fits[self._opposite])])


class Likeness(Landmarks):
    """The pieces that share a shape, colour, size, row or column."""

    def __init__(self, scene: Scene, relation: str) -> None:
        labels = _labels_for(scene, relation)
        order = np.argsort(labels, kind="stable")
        sizes = np.bincount(labels)
        firsts = np.cumsum(sizes) - sizes
        place_in_group = np.argsort(order) - firsts[labels]
        # Column 0 is the piece itself, and the next ones follow it round its group.
        steps = np.arange(min(sizes.max(), _NEIGHBOURS + 1))
        size = sizes[labels][:, None]
        self.neighbours = order[firsts[labels][:, None] + (place_in_group[:, None] + steps) % size]
        others = (steps > 0) & (steps < size)
        itself = LIKENESSES[relation]
        self.nearness = others * (1 - itself) / others.sum(axis=1, keepdims=True).clip(1)
        self.nearness[:, 0] = itself
        if relation == "mirror":
            self.nearness *= 1 + _TRUE_MIRROR_IMAGE * _mirror_images(scene, self.neighbours)
        self.applies = bool(others.any())
        """False if no two pieces are alike in this way."""


def _labels_for(scene: Scene, relation: str) -> Array:
    by_shape, by_colour = kin_labels(scene)
    match relation:
        case "same_colour":
            return by_colour
        case "same_size":
            values = [round(piece.size, 2) for piece in scene.pieces]
        case "same_row":
            values = [round(piece.y * _LINES_ON_A_BOARD) for piece in scene.pieces]
        case "same_column":
            values = [round(piece.x * _LINES_ON_A_BOARD) for piece in scene.pieces]
        case _:
            return by_shape
    return np.asarray(np.unique(values, return_inverse=True)[1])


def _mirror_images(scene: Scene, neighbours: Array) -> Array:
    """Whether each neighbour is the piece turned over, from left to right or top to bottom."""
    if any(piece.shape not in PENTOMINOES for piece in scene.pieces) or scene.family != "pentomino":
        return np.zeros(neighbours.shape)
    cells = [posed_cells(piece.shape, piece.rotation, piece.mirrored) for piece in scene.pieces]
    images = [
        [posed_cells(piece.shape, turn - piece.rotation, not piece.mirrored) for turn in (0, 180)]
        for piece in scene.pieces
    ]
    return np.array(
        [
            [other != row and cells[other] in images[row] for other in others]
            for row, others in enumerate(neighbours)
        ]
    )
