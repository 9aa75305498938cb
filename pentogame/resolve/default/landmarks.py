"""How well a spatial relation holds between each piece and its neighbours."""

import numpy as np

from pentogame.resolve.base import Array
from pentogame.scene.pieces import Scene

# Only so many neighbours can be a piece's landmark, which keeps the cost linear in the pieces.
_NEIGHBOURS = 14
_FALL_OFF = 5
_SHARPNESS = 4.0
_MISSPOKEN = 0.03
_STEPS = {"left": (-1, 0), "right": (1, 0), "above": (0, -1), "below": (0, 1)}


class Neighbourhood:
    """Each piece's nearest neighbours. Arrays have a row per piece and a column per neighbour."""

    def __init__(self, scene: Scene) -> None:
        from scipy.spatial import KDTree

        points = np.array([(piece.x, piece.y) for piece in scene.pieces])
        count = min(_NEIGHBOURS, len(points) - 1)
        distances, found = KDTree(points).query(points, k=count + 1)
        # Among pieces that lie on one spot, a piece need not be the first to find itself.
        others = np.argsort(found == np.arange(len(points))[:, None], kind="stable")[:, :count]
        self.neighbours = np.take_along_axis(found, others, axis=1)
        distances = np.take_along_axis(distances, others, axis=1) + 1e-6
        self._directions = (points[:, None] - points[self.neighbours]) / distances[:, :, None]
        nearness = 1 / (1 + (distances / np.median(distances[:, 0])) ** _FALL_OFF)
        self._closeness = nearness
        total = nearness.sum(axis=1, keepdims=True)
        # A piece far from all others is seldom described by a landmark at all.
        self.nearness: Array = nearness / (total + 0.3 * total.mean())
        """The chance that a speaker uses each neighbour as a landmark."""

    def fit(self, relation: str, *, inverse: bool = False) -> Array:
        """How much likelier than by chance it is that the piece is `relation` of the neighbour."""
        step = np.sum([_STEPS.get(part, (0, 0)) for part in relation.split("_")], axis=0)
        if not step.any():
            return np.ones_like(self.nearness)
        cosine = self._directions @ (step / np.linalg.norm(step)) * (-1 if inverse else 1)
        ratio: Array = _MISSPOKEN + np.exp(_SHARPNESS * cosine) / np.i0(_SHARPNESS)
        return ratio

    def misfit(self, relation: str) -> Array:
        """How well each neighbour suits a denied relation, as in "not next to the cross"."""
        holds = self._closeness * self.fit(relation)
        chance: Array = np.exp(-12 * holds) / 4
        return chance
