"""Gives corpus rounds what their scenes lack: colours, sizes, places and true poses."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from random import Random

from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Piece, Scene
from pentogame.training_data.games import moved, placed_freely
from pentogame.training_data.places import size_class
from pentogame.training_data.speakers import SpeakerLanguage
from pentogame.training_data.wording import Content
from pentogame.words.tokens import spoken

# TAKE stores every piece as unturned, yet its speakers call U a C, P a b, Z an S and V an L.
_TAKE_POSES = {
    "I": (0.0, False),
    "P": (180.0, True),
    "T": (0.0, False),
    "U": (90.0, False),
    "V": (0.0, False),
    "Z": (0.0, True),
}
_DRESSED_SHARE = 0.85


def posed(examples: Iterable[Example], random: Random) -> Iterator[Example]:
    """TAKE's rounds with each shape as its speakers saw it, or at random where none says."""

    def pose(piece: Piece) -> Piece:
        unknown = 90.0 * random.randrange(4), random.random() < 0.5
        rotation, mirrored = _TAKE_POSES.get(piece.shape, unknown)
        return replace(piece, rotation=rotation, mirrored=mirrored)

    for example in examples:
        pieces = tuple(map(pose, example.scene.pieces))
        yield replace(example, scene=replace(example.scene, pieces=pieces))


def dressed(examples: Iterable[Example], language: SpeakerLanguage) -> Iterator[Example]:
    """Most speakers' black figures in colours, sizes and places, which some rounds then mention.

    From the rounds that do not, a resolver learns that "facing left" tells nothing of place.
    """
    random = language.random
    for _, group in groupby(examples, key=lambda example: example.speaker):
        rounds = list(group)
        if random.random() > _DRESSED_SHARE:
            yield from rounds
            continue
        scene = _dressed_scene(rounds[0].scene, language)
        for example in rounds:
            tokens = example.tokens
            if random.random() < 0.35:
                tokens = _with_looks(tokens, scene, scene.piece(example.target), language)
            yield replace(example, scene=scene, tokens=tokens)
            scene = moved(scene, example.target, random)


def _dressed_scene(scene: Scene, language: SpeakerLanguage) -> Scene:
    random = language.random
    pieces: list[Piece] = []
    for piece in scene.pieces:
        colour, size = language.colours.nameable(random), random.choice([0.1, 0.15, 0.2])
        pieces.append(placed_freely(replace(piece, color=colour, size=size), pieces, random))
    return Scene(scene.family, tuple(pieces))


def _with_looks(
    tokens: tuple[str, ...], scene: Scene, target: Piece, language: SpeakerLanguage
) -> tuple[str, ...]:
    random, content = language.random, Content()
    if random.random() < 0.3 and (size := size_class(scene, target)):
        content.qualities.append(language.quality("sizes", size))
    if random.random() < 0.35:
        content.places = language.places(scene, target, [])
    if content == Content() or random.random() < 0.7:
        content.colour = language.colour(target, exact=random.random() < 0.4)
    words = [word for word in spoken(tokens) if word not in ("the", "a", "an")]
    # A short English name can stand as the noun. A German one would need its gender.
    if language.code == "en" and len(words) <= 2:
        content.name = " ".join(words)
        return tuple(language.wording.sentence(content, chattiness=0.1))
    looks = language.wording.sentence(content, chattiness=0.1)
    return (*looks, *tokens) if random.random() < 0.6 else (*tokens, *looks)
