"""What the shipped models understand."""

from dataclasses import replace
from random import Random

import pytest

from pentogame.resolve.examples import Example
from pentogame.scene.boards import BOARDS
from pentogame.scene.pieces import Piece, Scene
from pentogame.words.tokens import split_words
from tests.support.scenes import SCENE, belief_after, best_after, shipped


@pytest.mark.parametrize(
    ("text", "piece"),
    [
        ("the red cross at the top left", "red-X"),
        ("the cross, but not the red one", "blue-X"),
        ("the red T, not the red cross", "red-T"),
        ("the green one that isn't on the left", "green-L"),
        ("the red, no, the yellow one", "yellow-U"),
        ("the red cross, no, the blue one", "blue-X"),
        ("the T at the top, sorry, bottom", "red-T"),
        ("the red no cross", "red-X"),
        ("left of the yellow U", "purple-Z"),
        ("the one to the right of the red cross", "blue-T"),
        ("the green one below the U", "green-L"),
        ("next to the red cross there's a T", "blue-T"),
        ("between the pink V and the yellow U", "purple-Z"),
        ("the T with a red cross to its left", "blue-T"),
        ("the T that's not next to the red cross", "red-T"),
        ("left of the red, no, the blue cross", "cyan-F"),
        ("the top right of the board", "grey-W"),
        ("the lower cross", "blue-X"),
        ("the higher of the two green ones", "green-L"),
        ("the only grey one", "grey-W"),
    ],
)
def test_english(text, piece):
    assert best_after(shipped().resolver(), text) == piece


@pytest.mark.parametrize(
    ("text", "piece"),
    [
        ("das rote Kreuz oben links", "red-X"),
        ("das Kreuz, aber nicht das rote", "blue-X"),
        ("das rote, nein, das gelbe Teil", "yellow-U"),
        ("links neben dem gelben U", "purple-Z"),
        ("die Treppe", "grey-W"),
    ],
)
def test_german(text, piece):
    assert best_after(shipped(language="de").resolver(), text) == piece


@pytest.mark.parametrize("family", ["pentomino", "tangram"])
@pytest.mark.parametrize(
    ("language", "phrases"),
    [
        ("en", ["the teal one", "the big one", "the small one", "bottom right"]),
        ("de", ["das türkise", "das große", "das kleine", "unten rechts"]),
    ],
)
def test_colour_size_and_place_work_on_every_board(family, language, phrases):
    pieces = [
        Piece("0", "L", "#11a5a0", 0.2, 0.2, size=0.15),
        Piece("1", "L", "#d02020", 0.8, 0.2, size=0.2),
        Piece("2", "L", "#d02020", 0.2, 0.8, size=0.1),
        Piece("3", "L", "#d02020", 0.8, 0.8, size=0.15),
    ]
    resolver = shipped(family=family, language=language).resolver()
    assert [best_after(resolver, text, Scene(family, pieces)) for text in phrases] == list("0123")


@pytest.mark.parametrize("board", BOARDS)
@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize(("name", "uses"), [("spaceship", 1), ("spaceship", 2), ("banana", 2)])
def test_a_name_follows_the_look_and_not_the_id_or_place(board, language, name, uses):
    random = Random(3)
    scene = BOARDS[board].deal(random)
    resolver = shipped(family=scene.family, language=language).resolver()
    for named in scene.pieces[::3]:
        resolver.forget()
        for _ in range(uses):
            resolver.learn(Example(scene, ("the", name), named.id))
        others = random.sample(scene.pieces, len(scene.pieces))
        shuffled = [
            replace(piece, id=other.id, x=other.x, y=other.y)
            for piece, other in zip(scene.pieces, others, strict=True)
        ]
        now = others[scene.index(named.id)].id
        assert best_after(resolver, name, Scene(scene.family, shuffled)) == now


def test_a_name_outlasts_other_descriptions_of_its_piece():
    resolver = shipped().resolver()
    for text in ["the spaceship"] * 2 + ["the orange one"] * 20:
        resolver.learn(Example(SCENE, split_words(text), "orange-P"))
    assert belief_after(resolver, "the spaceship")["orange-P"] > 0.8


def test_place_and_colour_words_do_not_stick_to_a_look():
    resolver = shipped().resolver()
    for _ in range(4):
        resolver.learn(Example(SCENE, split_words("the red one at the top left"), "red-X"))
    swap = {"red-X": {"x": 0.1, "y": 0.9}, "green-I": {"x": 0.1, "y": 0.1}}
    moved = Scene("pentomino", [replace(p, **swap.get(p.id, {})) for p in SCENE.pieces])
    assert best_after(resolver, "top left corner", moved) == "green-I"
    assert best_after(resolver, "the red T", moved) == "red-T"


def test_a_nickname_can_be_a_landmark():
    resolver = shipped().resolver()
    resolver.learn(Example(SCENE, ("the", "spaceship"), "yellow-U"))
    assert best_after(resolver, "left of the spaceship") == "purple-Z"
