"""The pieces of a trial list: what a name means, and where the pieces lie.

What is wrong with a cell is raised as a ValueError, to which the reader adds row and column.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from pathlib import PurePosixPath
from random import Random

from pentogame.scene.boards import PALETTE, TANGRAM_LETTERS
from pentogame.scene.figures import FIGURES_BOARD, Figures
from pentogame.scene.pentominoes import PENTOMINOES
from pentogame.scene.pieces import Piece
from pentogame.study.values import nearest

Place = tuple[float, float]
Cell = tuple[int, int]
"""A grid's column and row, from 0."""

_LETTERS = {"pentomino": "".join(PENTOMINOES), "tangram": TANGRAM_LETTERS}
_PLAIN_COLOURS = {"pentomino": "#5b6470", "tangram": "#000000"}
_COLOURS = {**PALETTE, "gray": PALETTE["grey"], "black": "#000000"}
_COLOUR_NAMES = {code: name for name, code in reversed(_COLOURS.items())}
_SHARE_OF_CELL = 0.8
_SMALLEST_SIZE = 0.05
_CELL = re.compile(r"([a-j]) ?(10|[1-9])", re.IGNORECASE)
_FRACTION = r"(\d*[.,]?\d+)"
_POINT = re.compile(rf"{_FRACTION}\s+{_FRACTION}")


@dataclass(frozen=True)
class NamedPiece:
    board: str
    """`figures`, `pentomino` or `tangram`."""
    piece: Piece
    """Its id is its name in a fixed spelling. It has no place yet."""


class PieceNames:
    def __init__(self, figures: Figures | None, usual_family: str) -> None:
        """`usual_family` is that of a built-in piece whose name does not say."""
        self._figures = figures
        self._usual_family = usual_family
        self._figure_names = {_folded(name): name for name in figures.names} if figures else {}

    def family(self, board: str) -> str:
        return self._figures.family if self._figures and board == FIGURES_BOARD else board

    def find(self, name: str) -> NamedPiece:
        for spelling in (name, PurePosixPath(name).stem):
            if figure := self._figure_names.get(_folded(spelling)):
                return NamedPiece(FIGURES_BOARD, Piece(figure, figure, "#000000", 0.5, 0.5))
        if built_in := self._built_in(name):
            return built_in
        if not self._figures:
            raise ValueError(
                f'{name[:60]!r} is no built-in piece, such as "red X" or "tangram A". For your own '
                'pictures, set figures = "FOLDER" in the study file'
            )
        close = nearest(name, self._figures.names)
        advice = f"Did you mean {close!r}?" if close else "Names are separated by |"
        raise ValueError(f"there is no {name[:60]!r} in {self._figures.folder}. {advice}")

    def _built_in(self, name: str) -> NamedPiece | None:
        """Read a name such as "red F 90 mirrored", whose words may come in any order."""
        parts: dict[str, str] = {}
        for word in name.lower().split():
            kind = _kind_of_word(word)
            if kind is None or kind in parts:
                return None
            parts[kind] = word
        if "letter" not in parts:
            return None
        family = parts.get("family", self._usual_family)
        letter = parts["letter"].upper()
        if letter not in _LETTERS[family]:
            if self._figures and len(parts) == 1:
                return None  # more probably a picture that is missing
            raise ValueError(
                f"there is no {family} {letter}; the letters are {_LETTERS[family]}. "
                'A name can say its family, as in "tangram A"'
            )
        colour = parts.get("colour", _PLAIN_COLOURS[family])
        colour = _COLOURS.get(colour, colour)
        degrees = int(parts.get("rotation", "0").rstrip("°")) % 360
        mirrored = "mirrored" in parts
        words = (
            _COLOUR_NAMES.get(colour, colour) if colour != _PLAIN_COLOURS[family] else "",
            letter,
            str(degrees) if degrees else "",
            "mirrored" if mirrored else "",
        )
        piece_id = " ".join(filter(None, words))
        piece = Piece(piece_id, letter, colour, 0.5, 0.5, rotation=degrees * 1.0, mirrored=mirrored)
        return NamedPiece(family, piece)


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _kind_of_word(word: str) -> str | None:
    if word in _LETTERS:
        return "family"
    if word in _COLOURS or re.fullmatch("#[0-9a-f]{6}", word):
        return "colour"
    if re.fullmatch("[a-z]", word):
        return "letter"
    if re.fullmatch("-?[0-9]{1,3}°?", word):
        return "rotation"
    return "mirrored" if word == "mirrored" else None


def grid_cell(place: str) -> Cell | None:
    found = _CELL.fullmatch(place)
    return (ord(found[1].lower()) - ord("a"), int(found[2]) - 1) if found else None


def place_as_told(
    pieces: Sequence[Piece], places: Sequence[str], last_cell: Cell
) -> tuple[Piece, ...]:
    """Put each piece in its cell, of a grid that ends at `last_cell`, or at its point."""
    if len(places) != len(pieces):
        raise ValueError(f"it has {len(places)} places for {len(pieces)} pieces")
    cells = [cell for cell in map(grid_cell, places) if cell]
    if len(cells) == len(places):
        side = max(last_cell) + 1
        centres = [_centre(cell, last_cell) for cell in cells]
    else:
        side = _square_side(len(pieces))
        centres = [_point(place) for place in places]
    size = _SHARE_OF_CELL / side
    for (name, one), (other_name, other) in combinations(zip(places, centres, strict=True), 2):
        apart = max(abs(one[0] - other[0]), abs(one[1] - other[1]))
        if apart * _SHARE_OF_CELL < _SMALLEST_SIZE:
            raise ValueError(f"the pieces at {name} and {other_name} would lie on each other")
        size = min(size, apart * _SHARE_OF_CELL)
    size = min(size, *(2 * min(end, 1 - end) for centre in centres for end in centre))
    return _placed(pieces, centres, size)


def place_at_random(pieces: Sequence[Piece], random: Random) -> tuple[Piece, ...]:
    """Spread the pieces over the smallest square grid, whatever order they are listed in."""
    side = _square_side(len(pieces))
    cells = random.sample(list(product(range(side), range(side))), len(pieces))
    cell_of = dict(zip(sorted(piece.id for piece in pieces), cells, strict=True))
    centres = [_centre(cell_of[piece.id], (side - 1, side - 1)) for piece in pieces]
    return _placed(pieces, centres, _SHARE_OF_CELL / side)


def _square_side(count: int) -> int:
    return math.ceil(math.sqrt(count))


def _centre(cell: Cell, last_cell: Cell) -> Place:
    """A grid that is not square lies in the middle of the board."""
    side = max(last_cell) + 1
    x, y = (0.5 + (index - last / 2) / side for index, last in zip(cell, last_cell, strict=True))
    return round(x, 4), round(y, 4)


def _point(place: str) -> Place:
    found = _POINT.fullmatch(place)
    if not found:
        raise ValueError(
            f"{place[:60]!r} does not fit. Give all of a row's places as cells from A1 to J10, "
            'or all as x and y, such as "0.25 0.5"'
        )
    x, y = (float(number.replace(",", ".")) for number in found.groups())
    margin = _SMALLEST_SIZE
    if not (margin <= x <= 1 - margin and margin <= y <= 1 - margin):
        raise ValueError(f"in {place[:60]!r}, x and y must be from {margin} to {1 - margin}")
    return x, y


def _placed(pieces: Sequence[Piece], centres: Sequence[Place], size: float) -> tuple[Piece, ...]:
    return tuple(
        replace(piece, x=x, y=y, size=round(size, 4))
        for piece, (x, y) in zip(pieces, centres, strict=True)
    )
