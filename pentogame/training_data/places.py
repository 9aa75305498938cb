"""Which words of place, size and comparison are true of a piece."""

import math
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from pentogame.scene.pieces import Piece, Scene
from pentogame.training_data.colours import oklab
from pentogame.training_data.phrases import source

Region = dict[str, Any]
"""An entry of `regions` in `assets/sources/places.toml`."""

_PLACE_NOISE = 0.035  # how far speakers misjudge a place, as a share of the board's side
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


def regions_for(
    scene: Scene, target: Piece, rivals: Sequence[Piece], random: Random
) -> list[Region]:
    """Draw a region that contains the target, favouring those with few rivals.

    A region that limits only one axis may get a second for the other, such as a row and a column.
    """
    on_grid = len({piece.x for piece in scene.pieces}) <= _MOST_COLUMNS
    seen_x = random.gauss(target.x, _PLACE_NOISE)
    seen_y = random.gauss(target.y, _PLACE_NOISE)
    fitting = []
    for region in source("places")["regions"]:
        if "grid" in region:
            fits = on_grid and _contains(region, target.x, target.y)
        else:
            fits = _contains(region, seen_x, seen_y)
        if fits:
            fitting.append(region)
    if not fitting:
        return []

    first = _draw_region(fitting, rivals, random)
    if ("x" in first) == ("y" in first):
        return [first]
    axis, other_axis = ("x", "y") if "x" in first else ("y", "x")
    rivals = [rival for rival in rivals if _contains(first, rival.x, rival.y)]
    if rivals:
        chance_of_second = 0.8
    elif "grid" in first:
        chance_of_second = 0.4
    else:
        chance_of_second = 0.05
    crossing = [region for region in fitting if other_axis in region and axis not in region]
    if random.random() < chance_of_second and crossing:
        return [first, _draw_region(crossing, rivals, random)]
    return [first]


def size_class(scene: Scene, piece: Piece) -> str | None:
    """Whether the piece is small, medium or large. None if all are much the same size."""
    sizes = [other.size for other in scene.pieces]
    if max(sizes) < 1.3 * min(sizes):
        return None
    share = (piece.size - min(sizes)) / (max(sizes) - min(sizes))
    if share < 0.3:
        return "small"
    if share > 0.7:
        return "large"
    return "medium"


def comparisons_won(target: Piece, rivals: Sequence[Piece]) -> list[str]:
    """The comparisons, such as "left" or "dark", in which the target clearly leads all rivals."""
    return [
        name
        for name, (measure, lead) in _MEASURES.items()
        if all(measure(target) - measure(rival) > lead for rival in rivals)
    ]


def _draw_region(regions: list[Region], rivals: Sequence[Piece], random: Random) -> Region:
    weights = []
    for region in regions:
        rivals_inside = sum(_contains(region, rival.x, rival.y) for rival in rivals)
        weights.append(region["weight"] / (1 + 3 * rivals_inside))
    return random.choices(regions, weights)[0]


def _contains(region: Region, x: float, y: float) -> bool:
    """Whether the point is in the region. A point beyond the board counts as on its edge."""
    values = {"x": x, "y": y, "ring": max(abs(x - 0.5), abs(y - 0.5))}
    return all(
        region[axis][0] <= min(value, 1) and max(value, 0) <= region[axis][1]
        for axis, value in values.items()
        if axis in region
    )
