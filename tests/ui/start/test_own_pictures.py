"""A folder of pictures, from the start screen through a round to replay's what-if."""

import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFileDialog

from pentogame.records.log import read_log
from pentogame.scene.figures import read_figures
from pentogame.session.hints import hints_for
from pentogame.session.play.setup import GameSetup
from pentogame.session.replay.what_if.run import Choices, what_if
from pentogame.ui.play.window import GameWindow
from pentogame.ui.widgets.board.picture import playing_area
from tests.support.command import refusal
from tests.support.connected import game_in
from tests.support.pictures import write_pictures

SAID = {"dog": "the puppy", "shoe": "a loafer", "car": "the automobile", "猫": "the kitten"}


@pytest.fixture
def window(shown, tmp_path):
    setup = GameSetup(input="typed", speak=False, challenge=True, seed=1, out=tmp_path / "games")
    return shown(GameWindow(setup))


def test_a_folder_is_played_and_its_session_replays_alone(qtbot, window, tmp_path):
    folder = write_pictures(tmp_path / "lab")
    screen = window.start_screen
    screen.pictures.click()
    dialog = screen.findChild(QFileDialog)
    dialog.fileSelected.emit(str(folder))
    dialog.reject()
    qtbot.waitUntil(lambda: screen.boards.key == "figures", timeout=30_000)
    assert not screen.mode.buttons["challenge"].isEnabled()
    screen.start.click()
    board = window.play_screen.board
    qtbot.waitUntil(lambda: board.picture is not None, timeout=30_000)
    game = game_in(window)
    played = game.state.round
    shoe = next(piece for piece in played.scene.pieces if piece.shape == "shoe")
    area = playing_area(board.square())
    point = (int(area.left() + shoe.x * area.width()), int(area.top() + shoe.y * area.height()))
    qtbot.waitUntil(
        lambda: board.grab().toImage().pixelColor(*point) == QColor("blue"), timeout=30_000
    )
    qtbot.keyClicks(window.focusWidget(), SAID[played.scene.piece(played.target).shape])
    qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: game.state.rounds[0].outcome == "found", timeout=30_000)
    session = game.folder
    window.close()

    assert ("penny", "loafer") in hints_for(None, played.scene, [], read_figures(folder)).likely
    shutil.rmtree(folder)
    again = what_if(read_log(session), Choices())
    assert not again.cautions
    assert (again.scored_rounds, again.metrics["accuracy"]) == (1, 1)


def test_a_bad_folder_is_named_and_the_other_boards_stay(qtbot, window, tmp_path):
    screen = window.start_screen
    screen.open_pictures(tmp_path)
    qtbot.waitUntil(screen.banner.isVisible, timeout=30_000)
    assert "0 pictures" in screen.banner.message.text()
    assert screen.pictures.isEnabled()
    assert screen.setup.challenge


def test_the_flag_refuses_what_needs_a_trained_model(tmp_path):
    folder = write_pictures(tmp_path / "lab")
    assert "--swap-roles" in refusal("play", "--figures", folder, "--swap-roles")
    assert "--board" in refusal("play", "--figures", folder, "--board", "tangram")
