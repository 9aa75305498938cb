"""What people say when colour and letter will not do, as the shipped models understand it."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pentogame.resolve.default.phrases import CueReader
from pentogame.resolve.default.resolver import OPEN_ITEMS
from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Piece, Scene
from pentogame.words.language import Language, language_named
from tests.support.scenes import SCENE, belief_after, best_after, shipped


def listener(language="en", family="pentomino"):
    return shipped(family=family, language=language).resolver()


def turned(shape):
    """One shape in its four turns, each named by its degrees."""
    pieces = (
        Piece(str(90 * turns), shape, "#5b6470", 0.2 + 0.2 * turns, 0.5, rotation=90.0 * turns)
        for turns in range(4)
    )
    return Scene("pentomino", tuple(pieces))


@pytest.mark.parametrize(
    ("language", "text", "piece"),
    [
        ("en", "the maroon cross", "red-X"),
        ("en", "same colour as the L", "green-I"),
        ("en", "shaped like the red cross but blue", "blue-X"),
        ("en", "the twin of the blue T", "red-T"),
        ("en", "third row, second piece", "purple-Z"),
        ("en", "row 2, column 4", "blue-X"),
        ("en", "the last one in the bottom row", "red-T"),
        ("en", "top row, third from the left", "grey-W"),
        ("en", "between the pink one and the yellow one", "purple-Z"),
        ("en", "a square with an extra block", "orange-P"),
        ("en", "five in a line", "green-I"),
        ("en", "the yelow one", "yellow-U"),
        ("en", "the T at the btm", "red-T"),
        ("en", "a sqaure with a bump", "orange-P"),
        ("de", "gleiche Farbe wie das L", "green-I"),
        ("de", "dritte Reihe, zweites Teil", "purple-Z"),
        ("de", "das letzte in der untersten Reihe", "red-T"),
        ("de", "ein Quadrat mit einem Kästchen dran", "orange-P"),
        ("de", "blau, aber weder das T noch das F", "blue-X"),
        ("de", "das gruene L", "green-L"),
    ],
)
def test_comparing_counting_geometry_and_slips(language, text, piece):
    assert best_after(listener(language), text) == piece


@pytest.mark.parametrize(
    ("language", "shape", "text", "degrees"),
    [
        ("en", "U", "opening to the left", "270"),
        ("en", "U", "opening to the right", "90"),
        ("en", "T", "the upside-down T", "180"),
        ("en", "T", "the stem points left", "90"),
        ("de", "U", "nach links offen", "270"),
        ("de", "T", "das T auf dem Kopf", "180"),
    ],
)
def test_a_direction_of_the_figure_is_not_a_place(language, shape, text, degrees):
    assert best_after(listener(language), text, turned(shape)) == degrees


def test_the_way_a_figure_faces_hardly_favours_a_side_of_the_board():
    left = Piece("left", "K", "#000000", 0.125, 0.375)
    scene = Scene("tangram", (left, replace(left, id="right", x=0.875)))
    resolver = listener(family="tangram")
    assert belief_after(resolver, "kneeling and facing right", scene)["right"] < 0.7
    assert belief_after(resolver, "the one on the right", scene)["right"] > 0.85


@pytest.mark.parametrize(
    ("language", "text", "piece"),
    [
        ("en", "same as last time", "red-X"),
        ("en", "the one we had before", "red-X"),
        ("en", "same shape as last round", "blue-X"),
        ("en", "same as last time but lower", "blue-X"),
        ("en", "right of the previous one", "blue-T"),
        ("en", "the one from the first round", "yellow-U"),
        ("de", "das gleiche wie eben", "red-X"),
        ("de", "gleiche Farbe wie eben, das andere", "red-T"),
    ],
)
def test_earlier_rounds(language, text, piece):
    resolver = listener(language)
    resolver.learn(Example(SCENE, ["u"], "yellow-U"))
    resolver.learn(Example(SCENE, ["x"], "red-X"))
    assert best_after(resolver, text) == piece


def test_a_heard_you_may_be_the_u_and_a_typed_one_is_not():
    resolver = listener()
    assert best_after(resolver, "the you") == "yellow-U"
    resolver.typed = True
    assert belief_after(resolver, "the you") == belief_after(resolver, "the")


def test_a_word_that_no_training_text_holds_borrows_a_meaning():
    model = shipped(family="tangram")
    figures = (Piece(letter, letter, "#000000", 0.5, 0.5) for letter in "ABCDEFGHIJKL")
    scene = Scene("tangram", tuple(figures))
    assert model.background.word_frequency("cottontail") == 0
    rabbit = best_after(model.resolver(), "rabbit", scene)
    assert best_after(model.resolver(), "cottontail", scene) == rabbit


def test_an_unknown_word_lowers_the_confidence():
    assert belief_after(listener(), "the yellow U")["yellow-U"] > 0.97
    assert 0.8 < belief_after(listener(), "the yellow U qwzxqk")["yellow-U"] < 0.96


@pytest.mark.parametrize("code", ["en", "de"])
def test_cues_are_stored_whole(code):
    language = language_named(code)
    assert Language.of_entries(language.entries()) == language


@pytest.mark.parametrize("code", ["en", "de"])
@given(data=st.data())
def test_any_run_of_cues_is_read_and_leaves_the_settled_items_alone(code, data):
    language = language_named(code)
    phrases = sorted(phrase for each in language.classes.values() for phrase in each)
    said = data.draw(st.lists(st.sampled_from(phrases), min_size=25, max_size=45))
    reader = CueReader(language)
    items = ()
    for word in (word for phrase in said for word in phrase):
        settled = items[: max(len(items) - OPEN_ITEMS // 2, 0)]
        items = reader.read(items, word)
        assert items[: len(settled)] == settled
