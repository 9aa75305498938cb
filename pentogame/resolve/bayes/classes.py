"""The classes of referent that each get a language model: shapes, colours, columns and so on."""

import math
from collections.abc import Mapping
from functools import lru_cache

from pentogame.scene.boards import PALETTE
from pentogame.scene.colours import oklab
from pentogame.scene.pieces import Piece, Scene

ANY = "any"
"""The class of all referents. It stands in for a class that training never saw."""

Mixture = Mapping[str, float]
"""A piece's probability for each class of one aspect. Only a camera's guess names several."""

_BASIC_COLOURS = {**PALETTE, "black": "#000000", "white": "#ffffff"}
_BASIC_LAB = oklab([Piece("", "", colour, 0, 0).rgb for colour in _BASIC_COLOURS.values()])
# Colour names follow hue far more than lightness.
_LAB_WEIGHTS = (0.25, 1.0, 1.0)
_BANDS = 3
_LEAST_SIZE_RATIO = 1.1


def aspects(scene: Scene, pieces: tuple[Piece, ...], shape_only: bool) -> list[list[Mixture]]:
    """For each aspect that can tell the scene's pieces apart, the classes of `pieces`."""
    # With the family, since F, I and L name both a pentomino and a tangram.
    found = [[_mixture(f"shape {scene.family}", p.shape, p.shape_guess) for p in pieces]]
    if shape_only:
        return found
    if any(piece.color.lower() != scene.pieces[0].color.lower() for piece in scene.pieces):
        found.append([_mixture("colour", _basic_colour(p.rgb), p.color_guess) for p in pieces])
    if scene.placed:
        found.append([{f"column {_band(piece.x)}": 1.0} for piece in pieces])
        found.append([{f"row {_band(piece.y)}": 1.0} for piece in pieces])
    sizes = [piece.size for piece in scene.pieces]
    least, span = math.log(min(sizes)), math.log(max(sizes)) - math.log(min(sizes))
    if span > math.log(_LEAST_SIZE_RATIO):
        found.append([{f"size {_band((math.log(p.size) - least) / span)}": 1.0} for p in pieces])
    return found


def _mixture(aspect: str, name: str, guess: Mapping[str, float] | None) -> Mixture:
    shares = {key: share for key, share in (guess or {}).items() if 0 < share < math.inf}
    total = sum(shares.values())
    return {f"{aspect} {key}": s / total for key, s in shares.items()} or {f"{aspect} {name}": 1.0}


@lru_cache(maxsize=4096)
def _basic_colour(rgb: tuple[float, float, float]) -> str:
    distances = (_BASIC_LAB - oklab([rgb])) ** 2 @ _LAB_WEIGHTS
    return list(_BASIC_COLOURS)[int(distances.argmin())]


def _band(share: float) -> int:
    return min(int(share * _BANDS + 1e-9), _BANDS - 1)
