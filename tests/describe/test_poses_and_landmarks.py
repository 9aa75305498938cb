"""The computer says which way up a piece is, and what it lies beside."""

from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from pentogame.describe.describer import Describer
from pentogame.describe.grammar import grammar_of
from pentogame.describe.layout import neighbours, telling_pose
from pentogame.describe.stored import load_vocabulary
from pentogame.resolve.examples import Example
from pentogame.scene.boards import BOARDS, PALETTE
from pentogame.scene.pieces import Piece, Scene
from tests.describe.test_describer import describer, said
from tests.support.scenes import SCENE, best_after, shipped


def piece(name, shape, x, y, colour="blue", **pose):
    return Piece(name, shape, PALETTE[colour], x, y, size=0.17, **pose)


def scene_of(*pieces):
    """The pieces, and three others that are far from them."""
    far = [
        piece(shape, shape, x, 0.9, "green")
        for shape, x in zip("FWP", (0.1, 0.5, 0.9), strict=True)
    ]
    return Scene("pentomino", (*pieces, *far))


def everything_said(description):
    return [" ".join(words) for words in (description.first, *iter(description.more, ()))]


@pytest.mark.parametrize(
    ("shape", "rotation", "mirrored", "pose"),
    [
        ("T", 180, False, "upside_down"),
        ("T", 0, True, "upright"),
        ("T", -90, True, "sideways"),
        ("L", 0, True, "backwards"),
        ("Z", 180, False, "upright"),
        ("Z", 180, True, "backwards"),
        ("I", 270, False, "horizontal"),
        ("X", 180, False, None),
        ("T", 135, False, None),
    ],
)
def test_a_pose_is_named_by_how_the_cells_lie(shape, rotation, mirrored, pose):
    posed = piece("posed", shape, 0.1, 0.1, rotation=rotation, mirrored=mirrored)
    askew = piece("askew", shape, 0.5, 0.1, rotation=45)
    assert telling_pose(scene_of(posed, askew), posed) == pose


@pytest.mark.parametrize(
    ("language", "rotation", "words"),
    [
        ("en", 180, "upside-down"),
        ("en", 90, "T lying on its side"),
        ("de", 180, "umgedrehte"),
        ("de", 90, "liegende"),
    ],
)
def test_a_pose_tells_twins_apart_where_no_place_would(language, rotation, words):
    turned = piece("turned", "T", 0.5, 0.3, rotation=rotation)
    scene = scene_of(turned, piece("upright", "T", 0.52, 0.3))
    text = said(describer(language=language), "turned", scene)
    assert words in text
    assert best_after(shipped(language=language).resolver(), text, scene) == "turned"


def test_an_upside_down_t_is_called_so_at_first_and_a_t_later():
    scene = scene_of(piece("T", "T", 0.5, 0.3, rotation=180))
    speaker = describer()
    assert said(speaker, "T", scene) == "the upside-down blue T"
    assert "upside" not in said(speaker, "T", scene)


def test_a_pose_that_a_twin_shares_goes_unsaid():
    scene = scene_of(*(piece(f"T{x}", "T", x, 0.3, rotation=180) for x in (0.1, 0.9)))
    assert "upside" not in " ".join(everything_said(describer().describe(scene, "T0.1")))


def test_a_players_own_name_gets_no_pose():
    scene = scene_of(piece("T", "T", 0.5, 0.3, rotation=180))
    speaker = describer()
    speaker.learn(Example(scene, ("the", "zorblat"), "T"))
    assert "upside" not in " ".join(everything_said(speaker.describe(scene, "T")))


@pytest.mark.parametrize(("language", "words"), [("en", "left of the"), ("de", "links vom")])
def test_a_landmark_tells_twins_apart_where_no_place_would(language, words):
    twins = [piece(f"T{x}", "T", x, y) for x, y in [(0.5, 0.3), (0.5, 0.1), (0.3, 0.3), (0.5, 0.5)]]
    scene = scene_of(*twins[:1], *(replace(t, id=f"twin{n}") for n, t in enumerate(twins[1:])))
    scene = replace(scene, pieces=(*scene.pieces, piece("cross", "X", 0.7, 0.3, "red")))
    text = said(describer(language=language), "T0.5", scene)
    assert words in text
    assert best_after(shipped(language=language).resolver(), text, scene) == "T0.5"


def test_a_landmark_goes_by_the_players_name_for_it():
    scene = scene_of(piece("T", "T", 0.5, 0.3), piece("cross", "X", 0.7, 0.3, "red"))
    speaker = describer()
    speaker.learn(Example(scene, ("the", "star"), "cross"))
    assert "left of the star" in everything_said(speaker.describe(scene, "T"))


def test_a_piece_that_has_a_twin_is_no_landmark():
    crosses = [piece(f"X{x}", "X", x, 0.3, "red") for x in (0.1, 0.7)]
    description = describer().describe(scene_of(piece("T", "T", 0.5, 0.3), *crosses), "T")
    everything_said(description)
    assert "landmark" not in [part.role for part in description.said]


def test_neighbours_are_near_and_squarely_on_one_side():
    found = neighbours(SCENE, SCENE.piece("yellow-U"))
    sides = {side: other.id for side, other in found.items()}
    assert sides == {"right": "purple-Z", "below": "cyan-F", "above": "green-L"}
    assert not neighbours(replace(SCENE, placed=False), SCENE.piece("yellow-U"))


@pytest.mark.parametrize(
    ("side", "gender", "name", "phrase"),
    [
        ("left", "das", "kreuz", "links vom Kreuz"),
        ("right", "die", "rote treppe", "rechts von der roten Treppe"),
        ("above", "der", "lila hase", "über dem lila Hasen"),
        ("below", "der", "soldat", "unter dem Soldaten"),
        ("below", "der", "geist", "unter dem Geist"),
        ("left", "die", "stufen", "links von den Stufen"),
    ],
)
def test_a_german_landmark_is_in_the_dative(side, gender, name, phrase):
    assert " ".join(grammar_of("de").beside(side, gender, tuple(name.split()))) == phrase


@pytest.mark.parametrize("language", ["en", "de"])
def test_twins_are_found_and_every_place_is_on_the_side_that_it_names(language):
    listener = shipped(language=language).resolver(adapt=False)
    found = []
    for seed in range(20):
        target, other, *rest = BOARDS["pentomino"].deal(Random(seed)).pieces
        twin = replace(other, shape=target.shape, color=target.color)
        scene = Scene("pentomino", (target, twin, *rest))
        description = describer(language=language).describe(scene, target.id)
        found.append(best_after(listener, everything_said(description)[0], scene) == target.id)
        offsets = {"left": 0.5 - target.x, "right": target.x - 0.5}
        offsets |= {"above": 0.5 - target.y, "below": target.y - 0.5}
        for part in description.said:
            if part.role == "place":
                assert all(offsets[side] > 0 for side in grammar_of(language).sides_in(part.words))
    assert sum(found) >= 18


def test_a_small_model_of_format_1_describes_without_words_that_it_never_heard():
    folder = Path(__file__).parents[1] / "samples" / "model-1"
    known = load_vocabulary("pentomino", None, folder)
    scene = scene_of(piece("T", "T", 0.5, 0.3, rotation=180))
    text = said(Describer(known), "T", scene)
    assert "upside" not in text
    assert best_after(known.model.resolver(), text, scene) == "T"
