"""A challenge's levels: the board, the targets and the clock of each."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, cycle, product
from random import Random

from pentogame.scene.boards import PALETTE, TANGRAM_LETTERS, Board
from pentogame.scene.pentominoes import PENTOMINOES
from pentogame.scene.pieces import Piece, Scene

_GRID = 5
_PIECE_SIZE = 0.16
# In cells, across or down. At this distance "left" or "top" plainly fits one twin better.
_LEAST_DISTANCE_OF_TWINS = 2
# Nobody should lose a life over whether a piece is cyan or blue.
_PLAIN_COLOURS = ("red", "yellow", "green", "blue", "purple")

_FIRST_SECONDS = 22.0
_SHARE_OF_THE_TIME_KEPT = 0.88
_LEAST_SECONDS = 2.0
_TYPING_ALLOWANCE = 1.5
_SECONDS_FOR_A_NEW_BOARD = 3.0

_Look = tuple[str, str]
"""A shape and a colour."""
_Cell = tuple[int, int]


@dataclass(frozen=True, slots=True)
class _Recipe:
    looks: int
    copies: int
    """How many pieces have each look."""
    colours: int
    shapes: int = 6
    """Few, and the same at every level, so that a name for one soon pays."""


# The last recipe serves all later levels.
_RECIPES = (
    _Recipe(looks=8, copies=1, colours=5, shapes=4),
    _Recipe(looks=14, copies=1, colours=5),
    _Recipe(looks=7, copies=2, colours=5),
    _Recipe(looks=8, copies=2, colours=3),
    _Recipe(looks=10, copies=2, colours=3),
    _Recipe(looks=10, copies=2, colours=2),
    _Recipe(looks=7, copies=3, colours=2),
    _Recipe(looks=7, copies=3, colours=1),
    _Recipe(looks=8, copies=3, colours=1),
)


@dataclass(frozen=True)
class Level:
    number: int
    scene: Scene
    targets: Iterator[str]
    """Endless, with no look twice running."""


def time_limit(level: int, *, typed: bool, new_board: bool) -> float:
    seconds = max(_FIRST_SECONDS * _SHARE_OF_THE_TIME_KEPT ** (level - 1), _LEAST_SECONDS)
    if typed:
        seconds *= _TYPING_ALLOWANCE
    if new_board:
        seconds += _SECONDS_FOR_A_NEW_BOARD
    return round(seconds, 1)


def deal_level(board: Board, seed: int | None, number: int) -> Level:
    """It depends on nothing but its arguments, so a lost life changes no later level."""
    recipe = _RECIPES[min(number, len(_RECIPES)) - 1]
    shapes, colours = _shapes_and_colours(board, Random(f"challenge {seed}"))
    random = Random(f"challenge {seed} level {number}")
    looks = _looks(recipe, shapes, colours[: recipe.colours], random)
    cells = _cells_for(len(looks), recipe.copies, random)
    turns = board.family == "pentomino" and len(colours) > 1  # as on the ordinary boards
    ids = [f"p{index + 1}" for index in range(len(cells))]
    targets = random.sample(ids, len(ids))
    pieces = [
        Piece(
            piece_id,
            shape,
            colour,
            x=(column + 0.5) / _GRID,
            y=(row + 0.5) / _GRID,
            size=_PIECE_SIZE,
            rotation=random.choice([0.0, 90.0, 180.0, 270.0]) if turns else 0.0,
            mirrored=turns and random.random() < 0.5,
        )
        for piece_id, (shape, colour), (column, row) in zip(targets, cycle(looks), cells)
    ]
    pieces.sort(key=lambda piece: ids.index(piece.id))  # or their order would give the targets away
    return Level(number, Scene(board.family, tuple(pieces)), cycle(targets))


def _shapes_and_colours(board: Board, random: Random) -> tuple[list[str], list[str]]:
    """In the order in which a run brings in its shapes, and holds on to its colours."""
    shapes = list(PENTOMINOES if board.family == "pentomino" else TANGRAM_LETTERS)
    random.shuffle(shapes)
    own_colours = {piece.color for piece in board.make_pieces(random)}
    if len(own_colours) == 1:
        return shapes, list(own_colours)
    return shapes, [PALETTE[name] for name in random.sample(_PLAIN_COLOURS, len(_PLAIN_COLOURS))]


def _looks(recipe: _Recipe, shapes: list[str], colours: list[str], random: Random) -> list[_Look]:
    """Different looks that use every colour. With one colour, there are at most twelve."""
    shape_count = max(recipe.shapes, math.ceil(recipe.looks / len(colours)))
    possible = list(product(shapes[:shape_count], colours))
    while True:
        looks = random.sample(possible, min(recipe.looks, len(possible)))
        if {colour for _, colour in looks} == set(colours):
            return looks


def _cells_for(looks: int, copies: int, random: Random) -> list[_Cell]:
    """A cell for each look's first piece, then for each one's second, and so on."""
    while True:  # the last twins can be left with cells too near each other
        free = list(product(range(_GRID), range(_GRID)))
        random.shuffle(free)
        groups: list[tuple[_Cell, ...]] = []
        while len(groups) < looks:
            apart = (cells for cells in combinations(free, copies) if _lie_apart(cells))
            group = next(apart, None)
            if group is None:
                break
            groups.append(group)
            free = [cell for cell in free if cell not in group]
        else:
            return [group[copy] for copy in range(copies) for group in groups]


def _lie_apart(cells: tuple[_Cell, ...]) -> bool:
    return all(
        max(abs(one[0] - other[0]), abs(one[1] - other[1])) >= _LEAST_DISTANCE_OF_TWINS
        for one, other in combinations(cells, 2)
    )
