"""The polygons that draw a piece."""

import math

from pentogame.scene.pentominoes import PENTOMINOES
from pentogame.scene.pieces import Piece
from pentogame.scene.tangrams import FIGURES, Point, Polygon

_LONGEST_PENTOMINO = 5


def outline(family: str, piece: Piece) -> list[Polygon]:
    """The piece's cells or tans in board coordinates. Empty for a shape with no outline."""
    if family == "pentomino" and piece.shape in PENTOMINOES:
        cells = PENTOMINOES[piece.shape]
        squares = [((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)) for x, y in cells]
        return _placed(list(squares), piece, _LONGEST_PENTOMINO)
    if family == "tangram" and piece.shape in FIGURES:
        return _placed(list(FIGURES[piece.shape]), piece)
    return []


def _placed(polygons: list[Polygon], piece: Piece, span: float | None = None) -> list[Polygon]:
    """Scale, mirror, turn and move the polygons to match the piece.

    `span` is the length that becomes the piece's size. By default it is the shape's longer side.
    """
    xs, ys = zip(*(point for polygon in polygons for point in polygon), strict=True)
    middle_x = (min(xs) + max(xs)) / 2
    middle_y = (min(ys) + max(ys)) / 2
    scale = piece.size / (span or max(max(xs) - min(xs), max(ys) - min(ys)))
    cos = math.cos(math.radians(piece.rotation))
    sin = math.sin(math.radians(piece.rotation))

    def place(point: Point) -> Point:
        x = (point[0] - middle_x) * scale * (-1 if piece.mirrored else 1)
        y = (point[1] - middle_y) * scale
        return piece.x + x * cos - y * sin, piece.y + x * sin + y * cos

    return [tuple(map(place, polygon)) for polygon in polygons]
