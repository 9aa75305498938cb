"""What a word can be about: each piece's features, grouped into aspects."""

import colorsys
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from pentogame.resolve.base import Array
from pentogame.resolve.default.geometry import EXTENTS, cell_features, extents
from pentogame.scene.colours import oklab
from pentogame.scene.pentominoes import PENTOMINOES, posed_cells
from pentogame.scene.pieces import Piece, Scene

ASPECTS = ("shape", "pose", "colour", "size", "across", "down", "spot", "uniqueness")
SHAPE, POSE, COLOUR, SIZE, ACROSS, DOWN, SPOT, UNIQUENESS = range(len(ASPECTS))
PLACE = [ACROSS, DOWN, SPOT]

# Lightness counts for less than hue when people name a colour.
_COLOUR_AXES = np.array([0.5, 1.0, 1.0])
_COLOUR_WIDTH = 0.04
_GREY_LEVELS = (0.1, 0.3, 0.55, 0.78, 1.0)
# The hues, saturation and value of each group of reference colours.
_SWATCH_GROUPS = {
    "vivid": ([step / 18 for step in range(18)], 0.95, 0.95),
    "dark": ([step / 9 for step in range(9)], 0.9, 0.52),
    "pale": ([step / 9 for step in range(9)], 0.45, 0.97),
    "dull": ([0.0, 0.1, 0.33, 0.6, 0.8], 0.45, 0.65),
}
# A piece's colour features are its likeness to each of these reference colours.
_SWATCHES = _COLOUR_AXES * oklab(
    [(grey, grey, grey) for grey in _GREY_LEVELS]
    + [
        colorsys.hsv_to_rgb(hue, saturation, value)
        for hues, saturation, value in _SWATCH_GROUPS.values()
        for hue in hues
    ]
)
_ALIKE_IN_COLOUR = 0.06
_AXIS_KNOTS = np.linspace(0.05, 0.95, 7)
_SPOT_KNOTS = np.array([0.12, 0.5, 0.88])

# With fewer training rounds, the features of geometry and comparison only add noise.
_ROUNDS_FOR_DETAILS = 3000
_GROUPINGS = ("all", "shape", "colour")
# The features that compare a piece with others, in the order of `_compared_features`.
_COMPARED = (
    *(f"size {extent} among {grouping}" for extent in EXTENTS for grouping in _GROUPINGS),
    *(
        f"{name} among {grouping}"
        for grouping in _GROUPINGS[1:]
        for name in ("across middle", "down middle", "uniqueness two", "uniqueness three")
    ),
)

Labels = NDArray[np.intp]


def colour_points(pieces: Sequence[Piece]) -> Array:
    return np.asarray(oklab([piece.rgb for piece in pieces]) * _COLOUR_AXES)


@lru_cache(maxsize=4)
def kin_labels(scene: Scene) -> tuple[Labels, Labels]:
    """For each piece, a label that those of its shape share, and one for those of its colour."""
    by_shape = _labels([piece.shape for piece in scene.pieces])
    return by_shape, _colour_labels(colour_points(scene.pieces))


class FeatureSpace:
    """The columns of features: named ones that training has seen, then measured ones.

    A stored model lists its named features, so new ones must be named: older models then go
    without them. The measured ones must never change.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        self._last: tuple[Scene, Array] | None = None
        self._column = {name: index for index, name in enumerate(self.names)}
        sample = _measured_features(Scene("", (Piece("", "", "#000000", 0, 0),)))
        self.aspects = np.array(
            [ASPECTS.index(name.partition(" ")[0]) for name in self.names]
            + [aspect for aspect, block in sample for _ in range(block.shape[1])]
        )

    @classmethod
    def covering(cls, scenes: Sequence[Scene]) -> "FeatureSpace":
        """The features of these training rounds' scenes."""
        with_details = len(scenes) >= _ROUNDS_FOR_DETAILS
        names = set(_COMPARED if with_details else ())
        for scene, _ in groupby(scenes):
            for piece in scene.pieces:
                names.update(_named_features(scene.family, piece, with_details))
        return cls(sorted(names))

    def of(self, scene: Scene) -> Array:
        """The scene's features, with one row for each piece."""
        last = self._last  # a corpus of one board shows the same scene round after round
        if last is None or last[0] != scene:
            last = (scene, self._compute(scene))
            self._last = last
        return last[1]

    def _compute(self, scene: Scene) -> Array:
        named = np.zeros((len(scene.pieces), len(self.names)))
        for row, piece in enumerate(scene.pieces):
            for name, value in _named_features(scene.family, piece).items():
                if name in self._column:
                    named[row, self._column[name]] = value
        if _COMPARED[0] in self._column:
            named[:, [self._column[name] for name in _COMPARED]] = _compared_features(scene)
        return np.hstack(
            [named, *(block for _, block in _measured_features(scene))], dtype=np.float32
        )


def _named_features(family: str, piece: Piece, geometry: bool = True) -> dict[str, float]:
    shapes = piece.shape_guess or {piece.shape: 1.0}
    named = {f"shape {family} {shape}": share for shape, share in shapes.items()}
    named |= {f"colour {name}": share for name, share in (piece.color_guess or {}).items()}
    if _has_cells(family, piece):
        turns = round(piece.rotation / 90) % 4
        named |= _pose_features(piece.shape, turns, piece.mirrored)
        if geometry:
            named |= _geometry_features(piece.shape, turns, piece.mirrored)
    return named


def _has_cells(family: str, piece: Piece) -> bool:
    return family == "pentomino" and piece.shape in PENTOMINOES and not piece.shape_guess


@cache
def _pose_features(letter: str, turns: int, mirrored: bool) -> dict[str, float]:
    cells = posed_cells(letter, 90 * turns, mirrored)
    # A symmetric piece goes by the plainest pose that looks the same.
    turns, mirrored = next(
        (other_turns, other_mirrored)
        for other_mirrored in (False, True)
        for other_turns in range(4)
        if posed_cells(letter, 90 * other_turns, other_mirrored) == cells
    )
    width, height = (max(cell[axis] for cell in cells) for axis in (0, 1))
    if width > height:
        build = "wide"
    elif height > width:
        build = "tall"
    else:
        build = "square"
    names = [f"{letter} {turns} {mirrored:d}", f"turns {turns}", f"mirrored {mirrored:d}", build]
    return {f"pose {name}": 1.0 for name in names}


@cache
def _geometry_features(letter: str, turns: int, mirrored: bool) -> dict[str, float]:
    return dict.fromkeys(cell_features(posed_cells(letter, 90 * turns, mirrored)), 1.0)


@cache
def _extents(letter: str, turns: int) -> tuple[int, ...]:
    return extents(posed_cells(letter, 90 * turns, mirrored=False))


def _compared_features(scene: Scene) -> Array:
    """The columns of `_COMPARED`, as in "the flattest" and "the middle one of the three"."""
    pieces = scene.pieces
    measures = np.zeros((len(pieces), len(EXTENTS)))
    for row, piece in enumerate(pieces):
        if _has_cells(scene.family, piece):
            measures[row] = _extents(piece.shape, round(piece.rotation / 90) % 4)
    kin = kin_labels(scene)
    columns = [_extremes(measures, np.array([0 * kin[0], *kin])).reshape(len(pieces), -1)]
    places = np.array([(piece.x, piece.y) for piece in pieces]) * scene.placed
    for labels in kin:
        sizes = np.bincount(labels)[labels][:, None]
        between = _extremes(places, labels[None])[:, :, 0] == 0
        columns += [between & (sizes == 3), sizes == 2, sizes == 3]
    return np.hstack(columns)


def _measured_features(scene: Scene) -> list[tuple[int, Array]]:
    """The features that every piece has, as blocks of columns, each with its aspect."""
    pieces = scene.pieces
    colours = colour_points(pieces)
    x, y = np.array([(piece.x, piece.y) if scene.placed else (0.5, 0.5) for piece in pieces]).T
    size = np.log([piece.size for piece in pieces])
    size -= (size.min() + size.max()) / 2

    by_shape, by_colour = kin_labels(scene)
    by_look = by_shape * (by_colour.max() + 1) + by_colour
    by_corner = (x > 0.5) * 2 + (y > 0.5)
    peers = [np.zeros_like(by_shape), by_shape, by_colour, by_look]
    alike = [by_shape, by_colour, by_look]
    alike += [labels * 4 + by_corner for labels in peers]

    distances = ((colours[:, None] - _SWATCHES) ** 2).sum(axis=2)
    likeness = np.exp((distances.min(axis=1, keepdims=True) - distances) / (2 * _COLOUR_WIDTH**2))
    likeness[likeness < 0.02] = 0
    across = _tents(x, _SPOT_KNOTS)
    down = _tents(y, _SPOT_KNOTS)
    measures = np.column_stack([colours[:, 0], size, x, y])
    lightest, largest, rightmost, lowest = _extremes(measures, np.array(peers)).swapaxes(0, 1)
    return [
        (COLOUR, likeness / np.linalg.norm(likeness, axis=1, keepdims=True)),
        (COLOUR, np.column_stack([4 * colours[:, 0], lightest[:, 2]])),
        (SIZE, _tents(size, np.array([-0.35, 0.0, 0.35]))),
        (SIZE, largest),
        (ACROSS, np.column_stack([3 * (x - 0.5), _tents(x, _AXIS_KNOTS), rightmost])),
        (DOWN, np.column_stack([3 * (y - 0.5), _tents(y, _AXIS_KNOTS), lowest])),
        (SPOT, (across[:, :, None] * down[:, None, :]).reshape(len(pieces), -1)),
        (UNIQUENESS, np.column_stack([1 / np.bincount(labels)[labels] for labels in alike])),
    ]


def _tents(values: Array, knots: Array) -> Array:
    """Share each value between the two knots around it, with one column for each knot."""
    offsets = np.clip(values, knots[0], knots[-1])[:, None] - knots
    return np.asarray(np.maximum(0, 1 - np.abs(offsets) / (knots[1] - knots[0])))


def _extremes(values: Array, groupings: Labels) -> Array:
    """Whether a piece is the outermost of its kind, as in "the lower cross".

    The result is indexed by piece, measure and grouping. It holds 0.5 for the highest of a group,
    -0.5 for the lowest, and 0 for those between or where all are equal.
    """
    count, measures = values.shape
    groups = groupings.T + np.arange(len(groupings)) * (groupings.max() + 1)
    cells = groups[:, None, :] * measures + np.arange(measures)[:, None]
    spread = np.broadcast_to(values[:, :, None], (count, measures, len(groupings)))
    highest = np.full(cells.max() + 1, -np.inf)
    lowest = np.full(cells.max() + 1, np.inf)
    np.maximum.at(highest, cells.ravel(), spread.ravel())
    np.minimum.at(lowest, cells.ravel(), spread.ravel())
    at_top = spread >= highest[cells] - 0.02
    at_bottom = spread <= lowest[cells] + 0.02
    return np.asarray(0.5 * at_top - 0.5 * at_bottom)


def _labels(values: Sequence[str]) -> Labels:
    seen: dict[str, int] = {}
    return np.array([seen.setdefault(value, len(seen)) for value in values])


def _colour_labels(colours: Array) -> Labels:
    """Give colours that look alike one label. The order of the pieces does not matter."""
    labels = np.full(len(colours), -1)
    for index in np.lexsort(colours.T):
        if labels[index] < 0:
            close = ((colours - colours[index]) ** 2).sum(axis=1) < _ALIKE_IN_COLOUR**2
            labels[close & (labels < 0)] = labels.max() + 1
    return labels
