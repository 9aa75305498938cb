"""Which words of place, size and comparison are true of a piece."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from pentogame.scene.pieces import Piece, Scene
from pentogame.training_data.colours import oklab
from pentogame.training_data.phrases import source

Region = dict[str, Any]

_LOOSENESS = 0.035
_MOST_COLUMNS = 5
# Each comparison's measure, and the lead over the runner-up that a speaker would notice.
_MEASURES: dict[str, tuple[Callable[[Piece], float], float]] = {
    "left": (lambda piece: -piece.x, 0.12),
    "right": (lambda piece: piece.x, 0.12),
    "top": (lambda piece: -piece.y, 0.12),
    "bottom": (lambda piece: piece.y, 0.12),
    "central": (lambda piece: -math.hypot(piece.x - 0.5, piece.y - 0.5), 0.22),
    "large": (lambda piece: math.log(piece.size), 0.2),
    "small": (lambda piece: -math.log(piece.size), 0.2),
    "dark": (lambda piece: -float(oklab(piece.color)[0]), 0.09),
    "light": (lambda piece: float(oklab(piece.color)[0]), 0.09),
}


def holds(region: Region, x: float, y: float) -> bool:
    values = {"x": x, "y": y, "ring": max(abs(x - 0.5), abs(y - 0.5))}
    return all(
        region[axis][0] <= min(value, 1) and max(value, 0) <= region[axis][1]
        for axis, value in values.items()
        if axis in region
    )


def regions_for(
    scene: Scene, target: Piece, rivals: Sequence[Piece], random: Random
) -> list[Region]:
    """A region that holds the target, by choice without its rivals, or a row and a column."""
    gridded = len({piece.x for piece in scene.pieces}) <= _MOST_COLUMNS
    x, y = (random.gauss(value, _LOOSENESS) for value in (target.x, target.y))
    true = [
        region
        for region in source("places")["regions"]
        if (
            gridded and holds(region, target.x, target.y)
            if "grid" in region
            else holds(region, x, y)
        )
    ]

    def choose(regions: list[Region]) -> list[Region]:
        weights = [
            region["weight"] / (1 + 3 * sum(holds(region, rival.x, rival.y) for rival in rivals))
            for region in regions
        ]
        return random.choices(regions, weights) if regions else []

    chosen = choose(true)
    for axis, across in ("xy", "yx"):
        if chosen and axis in chosen[0] and across not in chosen[0]:
            rivals = [rival for rival in rivals if holds(chosen[0], rival.x, rival.y)]
            if random.random() < (0.8 if rivals else 0.4 if "grid" in chosen[0] else 0.05):
                chosen += choose([r for r in true if across in r and axis not in r])
    return chosen


def size_class(scene: Scene, piece: Piece) -> str | None:
    """Small, medium or large; nothing where all pieces are much the same size."""
    sizes = [other.size for other in scene.pieces]
    if max(sizes) < 1.3 * min(sizes):
        return None
    share = (piece.size - min(sizes)) / (max(sizes) - min(sizes))
    return "small" if share < 0.3 else "large" if share > 0.7 else "medium"


def comparisons_won(target: Piece, rivals: Sequence[Piece]) -> list[str]:
    return [
        name
        for name, (measure, lead) in _MEASURES.items()
        if all(measure(target) - measure(rival) > lead for rival in rivals)
    ]
