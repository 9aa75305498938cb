"""Which piece an ordinal means, as in "third row, second piece". People count cells or pieces."""

from typing import NamedTuple

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.default.features import kin_labels
from pentogame.scene.pieces import Scene

MOST_COUNTED_PIECES = 100
MIDDLE = 0

_OPPOSITE = {"left": "right", "right": "left", "above": "below", "below": "above"}
# Pieces lie in one row or column if they are at most this far apart, narrowly and broadly judged.
_LINE_WIDTHS = (0.07, 0.115)
_OFF_THE_GRID = 0.03
_GRID_SIZES = range(3, 9)
_LINES_WITHOUT_A_GRID = 4.5
# How readily each way of counting is used.
_BY_PIECES = 1.0
_BY_CELLS = 0.5
_AMONG_ITS_KIND = 0.3
_BY_FILLED_LINES = 0.6
_MISCOUNTED = 0.01


class Count(NamedTuple):
    number: int
    """Counted from 1, or from -1 for "the last". A row or column can also be the `MIDDLE` one."""
    side: str = ""
    """The side from which it is counted, if that was said: left, right, above or below."""
    of: str = ""
    """`row` or `column` if those are counted, and not pieces."""
    within: str = ""
    """`row` or `column` if the description names one, within which the pieces are counted."""

    @property
    def is_bare(self) -> bool:
        return not (self.side or self.of or self.within)


class Counting:
    """Each piece's place in every way of counting, from each side."""

    def __init__(self, scene: Scene) -> None:
        x, y = np.array([(piece.x, piece.y) for piece in scene.pieces]).T
        self._along = {"left": x, "right": 1 - x, "above": y, "below": 1 - y}
        self._across = {"left": y, "right": y, "above": x, "below": x}
        self._kin = kin_labels(scene)
        self._grid = _grid_size(np.concatenate([x, y]))

    def fits(self, count: Count) -> Array:
        """How readily each piece is counted so."""
        line = count.of or count.within
        if count.side:
            sides = [count.side]
        elif line:
            sides = ["above" if (line == "row") == bool(count.of) else "left"]
        else:
            sides = ["left", "above"]
        if count.number < 0:
            sides = [_OPPOSITE[side] for side in sides]
        number = abs(count.number)
        if count.of:
            return _MISCOUNTED + self._in_line(number, sides[0])
        fits = np.mean([self._in_place(number, side) for side in sides], axis=0)
        if not count.within:
            for labels in self._kin:
                alike = labels[:, None] == labels
                # Nobody is counted among their kind if they are the only one.
                counted = (self._rank(sides[0], alike) == number) & (alike.sum(axis=1) > 1)
                fits += _AMONG_ITS_KIND * counted
        return np.asarray(_MISCOUNTED + fits)

    def _in_line(self, number: int, side: str) -> Array:
        """How well each piece lies in the nth row or column."""
        along = self._along[side]
        if number == MIDDLE:
            return np.asarray(np.exp(-2 * ((along - 0.5) * _LINES_WITHOUT_A_GRID) ** 2))
        if self._grid is None:
            distance = along * _LINES_WITHOUT_A_GRID - (number - 0.5)
            return np.asarray(np.exp(-2 * distance**2))
        cells = np.floor(along * self._grid) + 1
        filled = np.unique(cells, return_inverse=True)[1] + 1
        return np.asarray(np.maximum(cells == number, _BY_FILLED_LINES * (filled == number)))

    def _in_place(self, number: int, side: str) -> Array:
        """How well each piece is the nth within its own row or column."""
        apart = np.abs(self._across[side][:, None] - self._across[side])
        by_pieces = [self._rank(side, apart < width) == number for width in _LINE_WIDTHS]
        by_cells = self._in_line(number, side)
        return np.asarray(_BY_PIECES * np.mean(by_pieces, axis=0) + _BY_CELLS * by_cells)

    def _rank(self, side: str, together: Array) -> Array:
        """Each piece's place from that side, among those that `together` marks in its row."""
        along = self._along[side]
        return np.asarray(1 + (together & (along < along[:, None] - _OFF_THE_GRID)).sum(axis=1))


def _grid_size(coordinates: Array) -> int | None:
    """The number of cells on a side, if every piece lies in the middle of one."""
    for size in _GRID_SIZES:
        if np.abs(coordinates * size % 1 - 0.5).max() < _OFF_THE_GRID * size:
            return size
    return None
