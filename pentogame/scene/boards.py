"""The four boards, each dealt from a seed, and the move of a found piece."""

import colorsys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random

from pentogame.errors import InputError
from pentogame.scene.pentominoes import PENTOMINOES
from pentogame.scene.pieces import Piece, Scene

TANGRAM_LETTERS = "ABCDEFGHIJKL"
PALETTE = {
    "red": "#e02424",
    "orange": "#f58a14",
    "yellow": "#f2d212",
    "green": "#22a33a",
    "cyan": "#22cfe0",
    "blue": "#1f4fe0",
    "purple": "#8a2fc9",
    "pink": "#f576bd",
    "brown": "#8a5527",
    "grey": "#8b8b8b",
}
_TANGRAM_GRID = 20


def _unplaced_piece(number: int, shape: str, color: str, size: float) -> Piece:
    return Piece(f"p{number + 1}", shape, color, 0.5, 0.5, size=size)


def _at(piece: Piece, place: tuple[float, float]) -> Piece:
    return replace(piece, x=place[0], y=place[1])


def _coloured_pentominoes(random: Random) -> list[Piece]:
    # Shapes and colours repeat but no pair of them does, so each piece has a look of its own.
    shapes = random.sample(list(PENTOMINOES), 10)
    colours = random.sample(list(PALETTE.values()), 7)
    shapes = (shapes * 2)[:15]
    colours = (colours * 3)[:15]
    while len(set(zip(shapes, colours, strict=True))) < 15:
        random.shuffle(colours)
    return [
        replace(
            _unplaced_piece(number, shape, colour, 0.17),
            rotation=random.choice([0.0, 90.0, 180.0, 270.0]),
            mirrored=random.random() < 0.5,
        )
        for number, (shape, colour) in enumerate(zip(shapes, colours, strict=True))
    ]


def _plain_pentominoes(random: Random) -> list[Piece]:
    return [
        _unplaced_piece(number, shape, "#5b6470", 0.2) for number, shape in enumerate(PENTOMINOES)
    ]


def _coloured_tangrams(random: Random) -> list[Piece]:
    shapes = [*TANGRAM_LETTERS, *random.sample(TANGRAM_LETTERS, 8)]
    # A figure's second piece has another size, or two near hues would make them twins.
    sizes = {shape: random.sample([2, 3, 4], 2) for shape in TANGRAM_LETTERS}
    pieces = []
    for number, shape in enumerate(shapes):
        # Not quite full brightness, so that yellow still shows on a light board.
        channels = colorsys.hsv_to_rgb(random.random(), 1.0, 0.92)
        colour = "#" + bytes(round(255 * channel) for channel in channels).hex()
        pieces.append(_unplaced_piece(number, shape, colour, sizes[shape].pop() / _TANGRAM_GRID))
    return pieces


def _black_tangrams(random: Random) -> list[Piece]:
    return [
        _unplaced_piece(number, shape, "#000000", 0.2)
        for number, shape in enumerate(TANGRAM_LETTERS)
    ]


@dataclass(frozen=True)
class Board:
    """A kind of board: how to make its pieces, and the grid that they lie on."""

    family: str
    summary: str
    make_pieces: Callable[[Random], list[Piece]]
    grid: int
    """Cells per side. A piece takes up as many whole cells as it needs."""

    def deal(self, random: Random) -> Scene:
        return self.lay_out(self.make_pieces(random), random)

    def lay_out(self, pieces: Sequence[Piece], random: Random) -> Scene:
        """Put the pieces in random places, wherever they lay before."""
        while True:  # a crowded deal can run out of room; the next try goes on with the same seed
            placed: list[Piece] = []
            for piece in sorted(pieces, key=lambda piece: -piece.size):
                if places := self._free_places(piece, placed):
                    placed.append(_at(piece, random.choice(places)))
            if len(placed) == len(pieces):
                placed.sort(key=lambda piece: int(piece.id.removeprefix("p")))
                return Scene(self.family, tuple(placed))

    def move(self, scene: Scene, piece_id: str, random: Random) -> Scene:
        """Move a piece to a random free place, clear of its old one if there is room."""
        piece = scene.piece(piece_id)
        others = [other for other in scene.pieces if other is not piece]
        places = self._free_places(piece, scene.pieces)
        if not places:
            overlapping_old = self._free_places(piece, others)
            places = [place for place in overlapping_old if place != (piece.x, piece.y)]
        moved = _at(piece, random.choice(places)) if places else piece
        return replace(scene, pieces=tuple(moved if p is piece else p for p in scene.pieces))

    def _cells(self, piece: Piece) -> int:
        return max(1, round(piece.size * self.grid))

    def _free_places(self, piece: Piece, others: Sequence[Piece]) -> list[tuple[float, float]]:
        """The centres on the grid at which the piece would overlap none of the others."""
        cells = self._cells(piece)
        centres = [round((i + cells / 2) / self.grid, 4) for i in range(self.grid - cells + 1)]
        taken = []
        for other in others:
            # Two pieces overlap if their centres are within this reach on both axes.
            reach = (cells + self._cells(other)) / 2 / self.grid - 1e-3
            taken.append((other.x, other.y, reach))
        places = []
        for x in centres:
            in_column = [
                (other_y, reach) for other_x, other_y, reach in taken if abs(x - other_x) <= reach
            ]
            for y in centres:
                if all(abs(y - other_y) > reach for other_y, reach in in_column):
                    places.append((x, y))
        return places


BOARDS = {
    "pentomino": Board("pentomino", "15 coloured pentominoes", _coloured_pentominoes, 5),
    "pentomino-plain": Board("pentomino", "All twelve in one colour", _plain_pentominoes, 4),
    "tangram": Board("tangram", "20 figures in three sizes", _coloured_tangrams, _TANGRAM_GRID),
    "tangram-classic": Board("tangram", "The twelve classic figures", _black_tangrams, 4),
}


def board_named(name: str) -> Board:
    board = BOARDS.get(name.strip().lower())
    if board is None:
        raise InputError(f"there is no board {name!r}; choose from {', '.join(BOARDS)}")
    return board
