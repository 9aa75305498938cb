"""Simulated games, played on the real boards and on free scenes."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice
from random import Random

from pentogame.game.targets import target_order
from pentogame.resolve.examples import Example
from pentogame.scene.boards import BOARDS, TANGRAM_LETTERS
from pentogame.scene.pentominoes import PENTOMINOES
from pentogame.scene.pieces import Piece, Scene
from pentogame.training_data.speakers import SimulatedSpeaker, SpeakerLanguage

SIMULATED = "simulated-"
"""The prefix of every simulated speaker's name."""

_COARSE_GRID = 5
# Successive speakers play these boards in turn. None stands for a free scene.
_BOARD_ORDER = {
    "pentomino": ["pentomino", None, "pentomino"] * 3 + ["pentomino-plain"],
    "tangram": ["tangram", None] * 3 + [None, "tangram-classic"],
}


def simulated_rounds(
    language: SpeakerLanguage, total: int, *, plain: bool = False
) -> list[Example]:
    """The first `total` rounds of a series of games, each with a new speaker.

    `plain` speakers keep to short phrases, which the computer can reuse. They give no geometry,
    no sentences on orientation, no comparisons within a group and no rare metaphors.
    """
    games = (example for number in count() for example in _game(language, number, plain))
    return list(islice(games, total))


def _game(language: SpeakerLanguage, number: int, plain: bool) -> Iterator[Example]:
    random = language.random
    board_names = _BOARD_ORDER[language.family]
    board_name = board_names[number % len(board_names)]
    board = BOARDS[board_name] if board_name else None
    scene = board.deal(random) if board else _free_scene(language)
    speaker = SimulatedSpeaker(language, exactness=0.2 if board else 0.6, plain=plain)
    rounds = min(random.randint(20, 30), 2 * len(scene.pieces))
    for target in islice(target_order(scene.ids, random), rounds):
        tokens = speaker.describe(scene, scene.piece(target))
        yield Example(scene, tuple(tokens), target, speaker=f"{SIMULATED}{number}")
        # On the tangram board's fine grid any place will do, and is found far sooner.
        move = board.move if board and board.grid <= _COARSE_GRID else moved_freely
        scene = move(scene, target, random)


def _free_scene(language: SpeakerLanguage) -> Scene:
    """A scene that follows no board: its colours, sizes, places and count are all random."""
    random = language.random
    can_turn = language.family == "pentomino"
    total = random.choice([4, 6, 8, 10, 12, 15, 18, 24])
    all_shapes = list(PENTOMINOES if can_turn else TANGRAM_LETTERS)
    shapes = random.sample(all_shapes, min(12, total - 1))
    colour_count = random.randint(total // 2, total)
    colours = [language.colours.nameable(random) for _ in range(colour_count)]
    sizes = random.choice([[0.15], [0.15], [0.1, 0.18], [0.08, 0.13, 0.18], [0.1, 0.15, 0.2]])
    turned = can_turn and random.random() < 0.7
    pieces: list[Piece] = []
    for number in range(total):
        piece = Piece(
            f"p{number + 1}",
            random.choice(shapes),
            colours[number % len(colours)],
            0.5,
            0.5,
            size=random.choice(sizes),
            rotation=90.0 * random.randrange(4) if turned else 0.0,
            mirrored=turned and random.random() < 0.5,
        )
        if pieces and random.random() < 0.1:
            piece = replace(random.choice(pieces), id=piece.id)  # a twin of an earlier piece
        pieces.append(placed_freely(piece, pieces, random))
    return Scene(language.family, tuple(pieces))


def placed_freely(piece: Piece, others: list[Piece], random: Random) -> Piece:
    """The piece at a random place, clear of the other pieces if a few tries find room."""
    for _ in range(8):
        x = round(random.uniform(0.06, 0.94), 3)
        y = round(random.uniform(0.06, 0.94), 3)
        if all(max(abs(x - other.x), abs(y - other.y)) > 0.12 for other in others):
            break
    return replace(piece, x=x, y=y)


def moved_freely(scene: Scene, piece_id: str, random: Random) -> Scene:
    """The scene with one piece moved to a random place, on no grid."""
    piece = placed_freely(scene.piece(piece_id), list(scene.pieces), random)
    return replace(scene, pieces=tuple(piece if p.id == piece_id else p for p in scene.pieces))
