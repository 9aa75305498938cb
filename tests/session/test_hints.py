from types import SimpleNamespace

import pytest

from pentogame.session import commands
from pentogame.session.hints import Hinter, hints_for, vocabulary_for_hints
from tests.support.scenes import SCENE
from tests.support.swapping import SwappedGame


def test_every_piece_of_the_board_is_expected_alike_and_no_other():
    likely = hints_for(vocabulary_for_hints("pentomino", "en", None), SCENE, ()).likely
    assert sum(likely.values()) == pytest.approx(len(SCENE.pieces))
    assert {("the", "red", "cross"), ("blue", "t")} <= likely.keys()
    assert ("the", "green", "cross") not in likely


@pytest.mark.parametrize("takes_hints", [True, False])
def test_a_game_tells_the_recogniser_of_each_new_round_and_of_a_forgotten_word(takes_hints):
    told = []
    recogniser = SimpleNamespace(expect=told.append, takes_hints=takes_hints)
    game = SwappedGame(hinter=Hinter(recogniser, None))
    game.wait(0.5)
    game.describe("the spaceship")
    game.wait(0.5)
    game.game.command(commands.Forget())
    game.wait(0.5)
    assert [hints.said for hints in told] == [[], [["the", "spaceship"]], []] * takes_hints


def test_a_reply_is_due_from_a_question_until_its_answer_or_the_next_board():
    told = []
    hinter = Hinter(SimpleNamespace(expect=told.append, takes_hints=True), None)
    hinter.prepare(SCENE, ())
    for due in (False, True, True, False, True):
        hinter.expect_reply(due)
    hinter.prepare(SCENE, ())
    assert [hints.reply for hints in told] == ["possible", "due", "possible", "due", "possible"]
