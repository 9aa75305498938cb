"""A small board whose pieces are named after their looks, and ways to talk about it."""

from functools import cache

from pentogame.resolve.stored import load_model
from pentogame.scene.boards import PALETTE
from pentogame.scene.pieces import Piece, Scene
from pentogame.words.tokens import split_words

_LAYOUT = """
    red-X   blue-T   .        .        grey-W
    .       .        cyan-F   blue-X   .
    pink-V  purple-Z yellow-U .        .
    .       .        green-L  orange-P .
    green-I .        .        .        red-T
"""

SCENE = Scene(
    "pentomino",
    tuple(
        Piece(name, name[-1], PALETTE[name[:-2]], 0.1 + 0.2 * column, 0.1 + 0.2 * row)
        for row, line in enumerate(_LAYOUT.strip().splitlines())
        for column, name in enumerate(line.split())
        if name != "."
    ),
)


@cache
def shipped(resolver="default", family="pentomino", language="en"):
    return load_model(resolver, family, language).model


def belief_after(resolver, text, scene=SCENE):
    resolver.begin(scene)
    for word in split_words(text):
        resolver.add(word)
    return resolver.belief


def best_after(resolver, text, scene=SCENE):
    belief = belief_after(resolver, text, scene)
    return max(belief, key=belief.get)


def plain_description(piece):
    """Singles out any piece of a `pentomino` board."""
    colour = next(name for name, value in PALETTE.items() if value == piece.color)
    return f"the {colour} {'cross' if piece.shape == 'X' else piece.shape}"
