"""A comparison names the group that is there, and the piece that stands out of it."""

import re
from random import Random

import pytest

from pentogame.scene.pieces import Piece, Scene
from pentogame.training_data.comparing import measures_won
from pentogame.training_data.games import simulated_rounds
from pentogame.training_data.speakers import SpeakerLanguage


def piece(shape, x=0.5, y=0.5, rotation=0, colour="#e02424"):
    return Piece(f"{shape}{x}{y}", shape, colour, x, y, rotation=rotation)


@pytest.mark.parametrize(
    ("target", "rivals", "measures"),
    [
        (piece("I"), [piece("L"), piece("T")], {"tall", "long", "thin"}),
        (piece("I", rotation=90), [piece("L"), piece("U")], {"flat", "wide", "long", "thin"}),
        (piece("P"), [piece("T"), piece("X")], {"compact"}),
        (piece("T"), [piece("Z")], set()),
        (piece("X", y=0.9), [piece("X", y=0.1)], {"bottom"}),
        (piece("X", x=0.3), [piece("X", x=0.1), piece("X", x=0.5)], {"between_columns"}),
    ],
)
def test_the_measures_in_which_a_piece_leads(target, rivals, measures):
    assert set(measures_won("pentomino", target, rivals)) == measures


@pytest.mark.parametrize(
    ("language", "wanted", "false"),
    [
        ("en", "the lower of the two crosses", r"upper|higher|three|left|right|[$%~]"),
        ("de", "von den beiden Kreuzen das untere", r"ober|höher|drei|link|recht|[$%~]"),
    ],
)
def test_the_lower_of_two_crosses(language, wanted, false):
    lower = piece("X", y=0.7)
    others = [piece("X", y=0.3, colour="#1f4fe0"), piece("P", y=0.9, colour="#22a33a")]
    scene = Scene("pentomino", (lower, *others))
    comparisons = SpeakerLanguage(language, "pentomino", Random(0)).comparisons
    sentences = {comparisons.sentence(scene, lower) for _ in range(1500)}
    assert wanted in sentences
    assert not [sentence for sentence in sentences if re.search(false, sentence)]


@pytest.mark.parametrize("plain", [False, True])
def test_plain_speakers_give_no_comparisons_and_no_geometry(plain):
    rounds = simulated_rounds(SpeakerLanguage("en", "pentomino", Random(0)), 800, plain=plain)
    said = "\n".join(" ".join(example.tokens) for example in rounds)
    for wording in [r"of the two \w+ (ones|pieces)", r"(three|four) (\w+ )?(stacked|side by side)"]:
        assert bool(re.search(wording, said)) != plain
