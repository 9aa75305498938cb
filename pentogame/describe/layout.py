"""What is true of a piece by geometry alone: which way up it is, and what it lies beside."""

import math
from typing import Literal

from pentogame.scene.pentominoes import posed_cells
from pentogame.scene.pieces import Piece, Scene

Pose = Literal["upright", "upside_down", "sideways", "backwards", "vertical", "horizontal"]
Side = Literal["left", "right", "above", "below"]

# Only these look enough like their letter for a person to see which way up it is.
_LETTERS = frozenset("FLPTUZ")
# Nobody needs a second piece to see that one of these has been turned.
_PLAINEST_LETTERS = frozenset("LTU")
_OBLONGS = frozenset("INY")
# A rotation and whether it is mirrored. Of poses that look alike, the first gives the name.
_LETTER_POSES: dict[tuple[int, bool], Pose] = {
    (0, False): "upright",
    (0, True): "backwards",
    (180, False): "upside_down",
    (180, True): "upside_down",
}
# How far a landmark's centre may be, in the mean size of the two pieces, and how far off the axis.
_FARTHEST = 1.8
_MOST_SLANT = 0.35


def telling_pose(scene: Scene, piece: Piece) -> Pose | None:
    """The piece's pose, if it is striking or sets the piece apart from another of its shape."""
    pose = _pose(scene, piece)
    others = [other for other in scene.pieces if other.shape == piece.shape and other is not piece]
    if any(are_twins(piece, other) and _pose(scene, other) == pose for other in others):
        return None
    if is_striking(piece, pose) or any(_pose(scene, other) != pose for other in others):
        return pose
    return None


def is_striking(piece: Piece, pose: Pose | None) -> bool:
    return pose == "upside_down" and piece.shape in _PLAINEST_LETTERS


def are_twins(piece: Piece, other: Piece) -> bool:
    looks = [(each.shape, each.color.lower(), each.size) for each in (piece, other)]
    return looks[0] == looks[1]


def neighbours(scene: Scene, piece: Piece) -> dict[Side, Piece]:
    """For each side, the nearest piece of which this one lies squarely on that side."""
    found: dict[Side, Piece] = {}
    if not scene.placed:
        return found
    for other in sorted(scene.pieces, key=lambda other: _distance(piece, other)):
        dx = piece.x - other.x
        dy = piece.y - other.y
        if not 0 < _distance(piece, other) <= _FARTHEST * (piece.size + other.size) / 2:
            continue
        if abs(dy) <= _MOST_SLANT * abs(dx):
            found.setdefault("right" if dx > 0 else "left", other)
        elif abs(dx) <= _MOST_SLANT * abs(dy):
            found.setdefault("below" if dy > 0 else "above", other)
    return found


def _distance(piece: Piece, other: Piece) -> float:
    return math.hypot(piece.x - other.x, piece.y - other.y)


def _pose(scene: Scene, piece: Piece) -> Pose | None:
    if scene.family != "pentomino" or piece.shape_guess or piece.rotation % 90:
        return None
    if piece.shape in _OBLONGS:
        return "horizontal" if piece.rotation % 180 else "vertical"
    if piece.shape not in _LETTERS:
        return None
    cells = posed_cells(piece.shape, piece.rotation, piece.mirrored)
    for (rotation, mirrored), pose in _LETTER_POSES.items():
        if posed_cells(piece.shape, rotation, mirrored) == cells:
            return pose
    return "sideways"
