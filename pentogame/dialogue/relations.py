"""How well each piece fits what a reply says of the last guess: "the one below it", "but green"."""

from collections.abc import Sequence

import numpy as np

from pentogame.game.events import Relation
from pentogame.resolve.base import Array
from pentogame.resolve.default.features import colour_points, kin_labels
from pentogame.scene.pieces import Scene

_STEPS = {"left": (-1, 0), "right": (1, 0), "above": (0, -1), "below": (0, 1)}
# No relation rules a piece out, since the player or the reader may have slipped.
_MISSPOKEN = 0.01
# Distances are shares of the board's side.
_LEAST_OFFSET = 0.03
_WIDTH_OF_A_LINE = 0.07
_STRAIGHTNESS = 2.5
_MISCOUNTED = 0.05
_COLOUR_WIDTH = 0.07
_OTHER_IS_A_STRANGER = 0.3
_OTHER_KIND_OF_SHAPE = 0.03


def fits_of(relations: Sequence[Relation], scene: Scene) -> Array:
    """The likelihood of one reply's relations for each piece, of which the best has about 1."""
    fits = np.ones(len(scene.pieces))
    names = {relation.name for relation in relations if relation.chance > 0.5}
    for relation in relations:
        holds = _holds(relation, names, scene)
        holds[scene.index(relation.piece)] = 0
        if holds.max() > _MISSPOKEN:  # otherwise it was misread, and tells nothing
            doubt = max((1 - relation.chance) ** 2, _MISSPOKEN)
            fits *= doubt + (1 - doubt) * holds / holds.max()
    return fits


def _holds(relation: Relation, names: set[str], scene: Scene) -> Array:
    """From 0 to 1 for each piece. `names` are all relations of the reply."""
    focus = scene.index(relation.piece)
    if relation.name in (*_STEPS, "near", "far", "row", "column"):
        if not scene.placed:
            return np.zeros(len(scene.pieces))
        places = np.array([(piece.x, piece.y) for piece in scene.pieces])
        return _lies(relation, names, places - places[focus])
    shapes, _ = kin_labels(scene)
    same_shape = shapes == shapes[focus]
    colours = colour_points(scene.pieces)
    same_colour = np.exp(-((colours - colours[focus]) ** 2).sum(axis=1) / _COLOUR_WIDTH**2)
    sizes = np.log([piece.size / scene.pieces[focus].size for piece in scene.pieces])
    holds = {
        "shape": same_shape,
        "turned": same_shape,
        "colour": same_colour,
        "noshape": np.where(same_shape, _OTHER_KIND_OF_SHAPE, 1.0),
        "nocolour": 1 - same_colour,
        "bigger": sizes > 0.05,
        "smaller": sizes < -0.05,
        "other": np.maximum(np.maximum(same_shape, same_colour), _OTHER_IS_A_STRANGER),
    }
    return np.array(holds.get(relation.name, np.ones(len(sizes))), float)


def _lies(relation: Relation, names: set[str], offsets: Array) -> Array:
    distances = np.linalg.norm(offsets, axis=1) + 1e-6
    nearest = np.partition(distances, min(1, len(distances) - 1))[min(1, len(distances) - 1)]
    match relation.name:
        case "near":
            return np.asarray((nearest / distances).clip(0, 1) ** 3)
        case "far":
            return np.asarray((distances / distances.max()) ** 2)
        case "row":
            return np.asarray(np.exp(-((offsets[:, 1] / _WIDTH_OF_A_LINE) ** 2)))
        case "column":
            return np.asarray(np.exp(-((offsets[:, 0] / _WIDTH_OF_A_LINE) ** 2)))
    step = np.array(_STEPS[relation.name])
    along = offsets @ step
    holds: Array = (along > _LEAST_OFFSET).astype(float)
    is_diagonal = any(np.dot(_STEPS[name], step) == 0 for name in names & _STEPS.keys())
    if not is_diagonal:
        sharpness = _STRAIGHTNESS * (2 if relation.steps or "far" in names else 1)
        holds *= np.exp(sharpness * (along / distances - 1))
    if "far" in names or not holds.any():
        return holds
    if relation.steps:
        return np.asarray(holds * (_MISCOUNTED + _at_step(relation.steps, along, holds, nearest)))
    return np.asarray(holds / np.sqrt(distances))


def _at_step(steps: int, along: Array, holds: Array, cell: float) -> Array:
    """People count the pieces on the way, or the cells of the board."""
    on_the_way = np.unique(along[holds > holds.max() / 2].round(2))
    by_pieces = on_the_way[min(steps, len(on_the_way)) - 1]
    misses = np.minimum(np.abs(along - by_pieces), np.abs(along - steps * cell))
    return np.asarray(np.exp(-((misses / (0.4 * cell)) ** 2)))
