"""Gives corpus rounds what their scenes lack: colours, sizes, places and true poses."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, product
from random import Random

from pentogame.resolve.examples import Example
from pentogame.scene.boards import BOARDS
from pentogame.scene.pieces import Piece, Scene
from pentogame.training_data.games import moved_freely, placed_freely
from pentogame.training_data.places import size_class
from pentogame.training_data.sentences import Content
from pentogame.training_data.speakers import SpeakerLanguage
from pentogame.words.tokens import spoken

# TAKE stores every piece as unturned, yet its speakers call U a C, P a b, Z an S and V an L.
_TAKE_POSES = {  # (rotation, mirrored)
    "I": (0.0, False),
    "P": (180.0, True),
    "T": (0.0, False),
    "U": (90.0, False),
    "V": (0.0, False),
    "Z": (0.0, True),
}
_SHARE_WITH_LOOKS = 0.75


def with_true_poses(examples: Iterable[Example], random: Random) -> Iterator[Example]:
    """TAKE's rounds, with each shape posed as its speakers saw it, or at random if unknown."""

    def pose(piece: Piece) -> Piece:
        random_pose = 90.0 * random.randrange(4), random.random() < 0.5
        rotation, mirrored = _TAKE_POSES.get(piece.shape, random_pose)
        return replace(piece, rotation=rotation, mirrored=mirrored)

    for example in examples:
        pieces = tuple(map(pose, example.scene.pieces))
        yield replace(example, scene=replace(example.scene, pieces=pieces))


def with_looks(examples: Iterable[Example], language: SpeakerLanguage) -> Iterator[Example]:
    """Give most speakers' black figures colours, sizes and places, and mention them at times.

    The other speakers' figures stay black, on the classic board. So every round is placed, and from
    those that mention no place a resolver learns that "facing left" tells nothing of it.
    """
    random = language.random
    for _, group in groupby(examples, key=lambda example: (example.speaker, example.scene)):
        rounds = list(group)
        if random.random() > _SHARE_WITH_LOOKS:
            yield from on_classic_board(rounds, random)
            continue
        scene = _scene_with_looks(rounds[0].scene, language)
        for example in rounds:
            tokens = example.tokens
            if random.random() < 0.35:
                tokens = _mention_looks(tokens, scene, scene.piece(example.target), language)
            yield replace(example, scene=scene, tokens=tokens)
            scene = moved_freely(scene, example.target, random)


def on_classic_board(examples: Iterable[Example], random: Random) -> Iterator[Example]:
    """Deal each round's figures out afresh, on the cells of the classic board."""
    grid = BOARDS["tangram-classic"].grid
    centres = [(cell + 0.5) / grid for cell in range(grid)]
    cells = list(product(centres, centres))
    for example in examples:
        figures = example.scene.pieces
        places = random.sample(cells, len(figures))
        pieces = (replace(piece, x=x, y=y) for piece, (x, y) in zip(figures, places, strict=True))
        yield replace(example, scene=Scene(example.scene.family, tuple(pieces)))


def _scene_with_looks(scene: Scene, language: SpeakerLanguage) -> Scene:
    random = language.random
    pieces: list[Piece] = []
    for piece in scene.pieces:
        colour = language.colours.nameable(random)
        size = random.choice([0.1, 0.15, 0.2])
        pieces.append(placed_freely(replace(piece, color=colour, size=size), pieces, random))
    return Scene(scene.family, tuple(pieces))


def _mention_looks(
    tokens: tuple[str, ...], scene: Scene, target: Piece, language: SpeakerLanguage
) -> tuple[str, ...]:
    """The description with added words for the target's size, place or colour."""
    random = language.random
    content = Content()
    if random.random() < 0.3:
        size = size_class(scene, target)
        if size:
            content.qualities.append(language.quality("sizes", size))
    if random.random() < 0.35:
        content.places = language.places(scene, target, [])
    if content == Content() or random.random() < 0.7:
        content.colour = language.colour(target, exact=random.random() < 0.4)
    words = [word for word in spoken(tokens) if word not in ("the", "a", "an")]
    # A short English name can stand as the noun. A German one would need its gender.
    if language.code == "en" and len(words) <= 2:
        content.name = " ".join(words)
        return tuple(language.sentences.build(content, chattiness=0.1))
    looks = language.sentences.build(content, chattiness=0.1)
    return (*looks, *tokens) if random.random() < 0.6 else (*tokens, *looks)
