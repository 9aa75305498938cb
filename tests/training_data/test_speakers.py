"""Simulated speakers say only what is true of their target."""

from collections import Counter
from random import Random
from statistics import mean

import pytest

from pentogame.scene.pentominoes import PENTOMINOES, posed_cells
from pentogame.training_data.colours import oklab
from pentogame.training_data.games import simulated_rounds
from pentogame.training_data.speakers import SpeakerLanguage
from pentogame.words.tokens import split_words, spoken


def simulate(language, family, total, plain=False):
    return simulated_rounds(SpeakerLanguage(language, family, Random(1)), total, plain=plain)


@pytest.fixture(scope="module")
def rounds():
    return {
        language: simulate(language, "pentomino", 3000, plain=True) for language in ("en", "de")
    }


def called(examples, phrase):
    """The targets of the rounds in which the phrase was said."""
    targets = [
        e.scene.piece(e.target) for e in examples if f" {phrase} " in f" {' '.join(e.tokens)} "
    ]
    assert len(targets) >= 3
    return targets


@pytest.mark.parametrize(
    ("language", "word", "shape"),
    [
        ("en", "staircase", "W"),
        ("en", "horseshoe", "U"),
        ("de", "treppe", "W"),
        ("de", "hammer", "T"),
    ],
)
def test_a_name_goes_with_its_shape(rounds, language, word, shape):
    assert {piece.shape for piece in called(rounds[language], word)} == {shape}


def test_an_ambiguous_name_goes_with_several_shapes(rounds):
    pieces = called(rounds["en"], "zigzag") + called(rounds["en"], "zig zag")
    assert {piece.shape for piece in pieces} >= {"N", "W", "Z"}


@pytest.mark.parametrize(("language", "word"), [("en", "horizontal"), ("de", "liegt quer")])
def test_what_is_called_horizontal_is_wider_than_tall(rounds, language, word):
    for piece in called(rounds[language], word):
        columns, rows = zip(*posed_cells(piece.shape, piece.rotation, piece.mirrored), strict=True)
        assert max(columns) > max(rows)


@pytest.mark.parametrize(("language", "phrase"), [("en", "upper left"), ("de", "oben links")])
def test_places_are_true(rounds, language, phrase):
    pieces = called(rounds[language], phrase)
    assert mean(piece.x < 0.5 and piece.y < 0.5 for piece in pieces) > 0.85


@pytest.mark.parametrize(
    ("language", "word", "colour"),
    [("en", "navy", "#001146"), ("en", "yellow", "#f2d212"), ("de", "rote", "#e02424")],
)
def test_a_colour_word_is_said_of_colours_near_it(rounds, language, word, colour):
    offsets = [oklab(piece.color) - oklab(colour) for piece in called(rounds[language], word)]
    assert mean(float(offset @ offset) ** 0.5 for offset in offsets) < 0.1


def test_every_shape_comes_up_about_equally(rounds):
    counts = Counter(e.scene.piece(e.target).shape for e in rounds["en"])
    assert set(counts) == set(PENTOMINOES)
    assert max(counts.values()) < 2 * min(counts.values())


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("family", ["pentomino", "tangram"])
def test_rounds_are_plain_words_and_repeatable(language, family):
    examples = simulate(language, family, 200)
    assert examples == simulate(language, family, 200)
    for example in examples:
        words = spoken(example.tokens)
        assert words
        assert words == split_words(" ".join(words))
