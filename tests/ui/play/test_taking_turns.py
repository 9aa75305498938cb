"""The computer's turn in the real window."""

from itertools import accumulate
from random import Random

import pytest
from PySide6.QtCore import Qt

from pentogame.game.state import GameState, advance
from pentogame.records.log import read_log
from pentogame.scene.boards import BOARDS
from pentogame.session import commands
from pentogame.session.play.profiles import profile_path
from pentogame.session.play.setup import GameSetup
from pentogame.ui.play.play_screen import PlayScreen
from pentogame.ui.play.window import GameWindow
from pentogame.ui.widgets.board.picking import central_piece, piece_towards
from pentogame.ui.widgets.board.picture import BoardPicture
from tests.support.experimenter import centre_of, press, type_text, until
from tests.support.swapping import SWAPPED_SAMPLE

STATES = list(accumulate(read_log(SWAPPED_SAMPLE).events, advance, initial=GameState()))
SECOND = [state for state in STATES if state.round and state.round.number == 2]


@pytest.fixture
def screen(shown):
    screen = shown(PlayScreen())
    screen.sent = []
    screen.commanded.connect(screen.sent.append)
    return screen


def test_nothing_but_the_words_gives_the_target_away_until_the_round_is_over(screen):
    for state in STATES:
        screen.show_state(state)
        played = state.round
        if played and played.seats.player_picks and not played.outcome:
            assert screen.board.picture == BoardPicture(played.scene, ruled_out=played.ruled_out)
            assert screen.description.isVisible() and not screen.plot.isVisible()
            assert not screen.learnt.isVisible()
            assert (screen.board.marked, screen.plot.lines) == (None, [])
    assert (played.outcome, screen.board.picture.target) == ("skipped", played.target)


def test_the_pointer_picks_any_piece_that_is_not_ruled_out(screen, qtbot):
    state = next(state for state in SECOND if state.round.ruled_out)
    screen.show_state(state)
    assert len(screen.description.instalments) == 2
    for piece, live in ((state.round.ruled_out[0], False), (state.round.target, True)):
        place = centre_of(screen.board, piece)
        qtbot.mouseMove(screen.board, place)
        until(lambda: screen.board.hovered == (piece if live else None))  # noqa: B023
        assert (screen.board.cursor().shape() == Qt.CursorShape.PointingHandCursor) == live
        qtbot.mouseClick(screen.board, Qt.MouseButton.LeftButton, pos=place)
    assert screen.sent == [commands.Pick(round=2, piece=state.round.target)]


def test_the_first_key_only_shows_the_cursor(screen):
    screen.show_state(SECOND[2])
    press("Space")
    middle = central_piece(SECOND[0].round.scene)
    assert (screen.board.marked, screen.sent) == (middle, [])
    press("Space", "Left", "Return", "P")
    assert screen.board.marked != middle
    picks = [commands.Pick(round=2, piece=piece) for piece in (middle, screen.board.marked)]
    assert screen.sent == [*picks, commands.Pause(on=True)]


@pytest.mark.parametrize("board", BOARDS)
def test_the_arrow_keys_reach_every_piece(board):
    for seed in range(25):
        scene = BOARDS[board].deal(Random(seed))
        reached = [central_piece(scene)]
        for piece in reached:
            for way in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                if (found := piece_towards(scene.pieces, scene.piece(piece), way)) not in reached:
                    reached.append(found)
        assert len(reached) == len(scene.pieces)


def test_a_game_by_keyboard_alone_keeps_the_roles_apart(shown, tmp_path, monkeypatch):
    monkeypatch.setattr("pentogame.session.rounds.base.RESULT_SECONDS", 0.1)
    choices = {"input": "typed", "player": "Ada", "seed": 3, "resolver": "wac"}
    window = shown(GameWindow(GameSetup(rounds=2, swap_roles=True, out=tmp_path, **choices), True))
    screen, end = window.play_screen, window.end_screen
    until(lambda: screen.prompt.title.text().startswith("Your turn"))
    type_text("the spaceship ")
    press("Ctrl+S")
    until(lambda: screen.description.instalments)
    type_text("sp")  # a typist's late keys neither skip nor pause
    assert not window.mirror.state.round.target
    while screen.board.marked != read_log(window.host.folder).state.round.target:
        press("PgDown")
    press("Return")
    until(end.isVisible)
    assert (end.title.text(), end.accuracy.value.text()) == ("Together you found 1 of 2", "0%")
    end.roles.buttons["computer"].setFocus()
    press("Space")
    assert end.accuracy.value.text() == "100%"
    # Neither the skipped round nor the computer's own words teach anything.
    assert not profile_path("Ada", "en", "pentomino").exists()
