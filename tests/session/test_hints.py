from types import SimpleNamespace

import pytest

from pentogame.resolve.examples import Example
from pentogame.session.hints import Hinter, hints_for, vocabulary_for_hints
from tests.support.scenes import SCENE


def test_every_piece_of_the_board_is_expected_alike_and_no_other():
    likely = hints_for(vocabulary_for_hints("pentomino", "en", None), SCENE, ()).likely
    assert sum(likely.values()) == pytest.approx(len(SCENE.pieces))
    assert {("the", "red", "cross"), ("blue", "t")} <= likely.keys()
    assert ("the", "green", "cross") not in likely


def test_the_recogniser_is_told_of_a_new_round_once_and_of_a_forgotten_one():
    told = []
    hinter, rounds = Hinter(SimpleNamespace(expect=told.append), None), []
    hinter.follow(SCENE, rounds)
    rounds.append(Example(SCENE, ("the", "<sil>", "spaceship"), "red-X"))
    hinter.follow(SCENE, rounds)
    hinter.follow(SCENE, rounds)
    hinter.follow(SCENE, [])
    assert [hints.said for hints in told] == [[], [["the", "spaceship"]], []]
