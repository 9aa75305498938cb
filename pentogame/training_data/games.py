"""Whole games between a simulated speaker and the real boards, or freer scenes."""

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
"""Starts the name of every simulated speaker."""

_COARSE_GRID = 5
# The boards that speakers take in turn. None is a scene of any colours, places and count.
_ROTAS = {
    "pentomino": ["pentomino", None, "pentomino", None] * 2 + ["pentomino-plain"],
    "tangram": ["tangram", None] * 3 + [None, "tangram-classic"],
}


def simulated_rounds(language: SpeakerLanguage, total: int) -> list[Example]:
    games = (example for number in count() for example in _game(language, number))
    return list(islice(games, total))


def _game(language: SpeakerLanguage, number: int) -> Iterator[Example]:
    random, rota = language.random, _ROTAS[language.family]
    board = BOARDS.get(rota[number % len(rota)] or "")
    scene = board.deal(random) if board else _free_scene(language)
    speaker = SimulatedSpeaker(language, exactness=0.2 if board else 0.6)
    rounds = min(random.randint(20, 30), 2 * len(scene.pieces))
    for target in islice(target_order(scene.ids, random), rounds):
        tokens = speaker.describe(scene, scene.piece(target))
        yield Example(scene, tuple(tokens), target, speaker=f"{SIMULATED}{number}")
        # On the tangram board's fine grid any place will do, and is found far sooner.
        move = board.move if board and board.grid <= _COARSE_GRID else moved
        scene = move(scene, target, random)


def _free_scene(language: SpeakerLanguage) -> Scene:
    random, turnable = language.random, language.family == "pentomino"
    total = random.choice([4, 6, 8, 10, 12, 15, 18, 24])
    shapes = random.sample(list(PENTOMINOES if turnable else TANGRAM_LETTERS), min(12, total - 1))
    colours = [language.colours.nameable(random) for _ in range(random.randint(total // 2, total))]
    sizes = random.choice([[0.15], [0.15], [0.1, 0.18], [0.08, 0.13, 0.18], [0.1, 0.15, 0.2]])
    turned = turnable and random.random() < 0.7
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
            piece = replace(random.choice(pieces), id=piece.id)
        pieces.append(placed_freely(piece, pieces, random))
    return Scene(language.family, tuple(pieces))


def placed_freely(piece: Piece, others: list[Piece], random: Random) -> Piece:
    """Anywhere, but clear of the other pieces if a few tries find room."""
    for _ in range(8):
        x, y = (round(random.uniform(0.06, 0.94), 3) for _ in range(2))
        if all(max(abs(x - other.x), abs(y - other.y)) > 0.12 for other in others):
            break
    return replace(piece, x=x, y=y)


def moved(scene: Scene, piece_id: str, random: Random) -> Scene:
    piece = placed_freely(scene.piece(piece_id), list(scene.pieces), random)
    return replace(scene, pieces=tuple(piece if p.id == piece_id else p for p in scene.pieces))
