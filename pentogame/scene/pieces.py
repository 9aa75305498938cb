"""Pieces and scenes. A scene never says which piece is the target."""

import math
import re
from collections import Counter
from dataclasses import KW_ONLY, dataclass, field

MAX_PIECES = 5000


@dataclass(frozen=True, slots=True)
class Piece:
    """One possible referent. `x` and `y` are its centre, from 0 to 1, from the top left."""

    id: str
    shape: str
    color: str
    """The colour, written as `#rrggbb`."""
    x: float
    y: float
    _: KW_ONLY
    size: float = 0.15
    """The side of its square, as a share of the board's side. Resolvers use only size ratios."""
    rotation: float = 0.0
    """Degrees clockwise, applied after mirroring."""
    mirrored: bool = False
    shape_guess: dict[str, float] | None = field(default=None, hash=False)
    """The probability of each shape, if a camera saw the piece."""
    color_guess: dict[str, float] | None = field(default=None, hash=False)
    """The probability of each colour name, if a camera saw the piece."""

    def __post_init__(self) -> None:
        if not re.fullmatch("#[0-9a-fA-F]{6}", self.color):
            raise ValueError(f"the colour {self.color!r} is not of the form #rrggbb")
        if not (0 <= self.x <= 1 and 0 <= self.y <= 1):
            raise ValueError(f"x and y must lie between 0 and 1, not at {self.x}, {self.y}")
        if not 0 < self.size < math.inf:
            raise ValueError(f"the size must be a number above 0, not {self.size}")
        if not math.isfinite(self.rotation):
            raise ValueError(f"the rotation must be a number of degrees, not {self.rotation}")

    @property
    def rgb(self) -> tuple[float, float, float]:
        red, green, blue = bytes.fromhex(self.color[1:])
        return red / 255, green / 255, blue / 255


@dataclass(frozen=True, slots=True)
class Scene:
    """The pieces in view."""

    family: str
    """The set that the shapes belong to: `pentomino`, `tangram`, or a corpus's or lab's own."""
    pieces: tuple[Piece, ...]
    _: KW_ONLY
    placed: bool = True
    """False where a corpus gives no positions: `x` and `y` then only lay the pieces out."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "pieces", tuple(self.pieces))
        if not 1 <= len(self.pieces) <= MAX_PIECES:
            raise ValueError(f"a scene holds 1 to {MAX_PIECES} pieces, not {len(self.pieces)}")
        commonest, count = Counter(self.ids).most_common(1)[0]
        if count > 1:
            raise ValueError(f"{count} pieces have the id {commonest!r}")

    @property
    def ids(self) -> list[str]:
        return [piece.id for piece in self.pieces]

    def index(self, piece_id: str) -> int:
        return self.ids.index(piece_id)

    def piece(self, piece_id: str) -> Piece:
        return self.pieces[self.index(piece_id)]
