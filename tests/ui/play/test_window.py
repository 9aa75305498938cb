"""The real window around a real game, played by typing."""

import signal
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from pentogame.records.log import read_log
from pentogame.scene.boards import PALETTE
from pentogame.session.play.bests import BestKeeper, bests_path
from pentogame.session.play.setup import GameSetup
from pentogame.ui.play.window import GameWindow
from tests.support.connected import game_in

PATIENCE_MS = 30_000
CONTROL = Qt.KeyboardModifier.ControlModifier


class Player:
    def __init__(self, qtbot, window):
        self._qtbot, self.window, self.screen = qtbot, window, window.play_screen

    @property
    def round(self):
        return game_in(self.window).state.round

    def wait(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def wait_for_round(self, number):
        self.wait(lambda: self.screen.header.round.text().startswith(f"Round {number} "))

    def press(self, *key):
        self._qtbot.keyClick(QApplication.focusWidget(), *key)

    def type(self, text):
        self._qtbot.keyClicks(QApplication.focusWidget(), text)

    def describe(self):
        piece = self.round.scene.piece(self.round.target)
        colour = next(name for name, code in PALETTE.items() if code == piece.color)
        self.type(f"the {colour} {piece.shape} shape ")

    def find_the_target(self):
        self.describe()
        self.wait(lambda: self.screen.board.picture.hypothesis == self.round.target)
        self.press(Qt.Key.Key_Return)
        self.wait(lambda: self.screen.board.picture.found or self.screen.prompt.yes.isVisible())
        self.press(Qt.Key.Key_Return)
        self.wait(lambda: self.screen.board.picture.found)


@pytest.fixture
def playing(qtbot, shown, tmp_path):
    def play(start=True, **choices):
        setup = GameSetup(**{"input": "typed", "seed": 3, "out": tmp_path / "games"} | choices)
        return Player(qtbot, shown(GameWindow(setup, start)))

    return play


def logged(folder):
    return read_log(folder).state


def test_a_whole_game_by_keyboard_and_another_after_it(playing):
    player = playing(start=False, rounds=2)
    window, end = player.window, player.window.end_screen
    player.press(Qt.Key.Key_Return)
    player.wait_for_round(1)
    player.find_the_target()
    player.wait_for_round(2)
    player.press(Qt.Key.Key_S, CONTROL)
    player.wait(end.isVisible)
    first = game_in(window).folder
    assert (end.accuracy.value.text(), end.score.value.text()) == ("50%", "1")
    assert str(first) in end.saved.text()
    assert [round.outcome for round in logged(first).rounds] == ["found", "skipped"]

    player.press(Qt.Key.Key_Return)
    player.wait_for_round(1)
    assert game_in(window).folder != first
    assert player.screen.header.score.text() == "Score 0"


def test_a_learnt_name_can_be_forgotten_on_the_end_screen(playing):
    player = playing(rounds=1, player="Ann")
    for _ in range(2):  # the same seed brings up the same target
        player.wait_for_round(1)
        player.type("spaceship ")
        player.find_the_target()
        player.wait(player.window.end_screen.isVisible)
        panel = player.window.end_screen.learnt
        if names := panel.words.findItems("spaceship", Qt.MatchFlag.MatchExactly):
            break
        player.press(Qt.Key.Key_Return)
    panel.words.setCurrentItem(names[0])
    panel.forget_word.click()
    player.wait(lambda: not panel.words.findItems("spaceship", Qt.MatchFlag.MatchExactly))


def test_ending_early_shows_the_rounds_so_far(playing):
    player = playing()
    player.wait_for_round(1)
    player.find_the_target()
    player.press(Qt.Key.Key_W, CONTROL)
    player.wait(player.window.end_screen.isVisible)
    assert player.window.end_screen.accuracy.value.text() == "100%"
    player.press(Qt.Key.Key_Escape)
    assert player.window.start_screen.isVisible()


def test_closing_in_mid_round_keeps_the_words_and_leaves_no_thread(playing):
    threads = set(threading.enumerate())
    player = playing()
    player.wait_for_round(1)
    player.type("the red ")
    player.wait(lambda: len(player.screen.transcript.chips) == 2)
    player.window.close()
    state = logged(game_in(player.window).folder)
    assert (state.round.tokens, state.round.outcome) == (["the", "red"], "interrupted")
    assert not state.end.completed
    assert set(threading.enumerate()) <= threads


def test_closing_while_the_game_loads_leaves_no_thread(playing):
    threads = set(threading.enumerate())
    playing().window.close()
    assert set(threading.enumerate()) <= threads


def test_a_game_that_cannot_start_returns_to_the_start_screen(playing, tmp_path):
    player = playing(model=tmp_path / "nowhere")
    banner = player.window.start_screen.banner
    player.wait(banner.isVisible)
    assert "nowhere" in banner.message.text()


def test_without_a_speech_model_it_says_why_and_takes_typing(playing, tmp_path):
    player = playing(input="mic", engine="vosk", speech_model=tmp_path / "no-model")
    player.wait_for_round(1)
    player.wait(player.screen.banner.isVisible)
    player.find_the_target()
    assert player.screen.header.score.text() == "Score 1"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_closes_the_game_cleanly(qtbot, tmp_path, number):
    program = (
        "import sys; from pathlib import Path; from pentogame.session.play.setup import GameSetup;"
        "from pentogame.ui.play.window import run_game;"
        "sys.exit(run_game(GameSetup(input='typed', out=Path(sys.argv[1])), True))"
    )
    command = [sys.executable, "-c", program, str(tmp_path / "games")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as game:
        try:
            qtbot.waitUntil(lambda: any(tmp_path.rglob("*.jsonl")), timeout=PATIENCE_MS)
            game.send_signal(number)
            complaints = game.communicate(timeout=30)[1]
        finally:
            game.kill()
    assert (game.returncode, "Traceback" in complaints) == (0, False)
    assert logged(next(tmp_path.rglob("*.jsonl")).parent).end is not None


def wait_for_the_clock(player):
    bar = player.screen.header.challenge
    player.wait(lambda: bar.isVisible() and player.round and not player.round.outcome)
    return bar


def test_a_guest_sets_a_best_and_plays_again_against_it(playing):
    player = playing(start=False, swap_roles=True)
    start, end = player.window.start_screen, player.window.end_screen
    start.mode.buttons["challenge"].click()
    assert not start.rounds.isEnabled() and not start.swap_roles.isEnabled()
    player.press(Qt.Key.Key_Return)
    bar = wait_for_the_clock(player)
    full = bar.clock.seconds_left
    player.wait(lambda: 0 < bar.clock.seconds_left < full)
    player.find_the_target()
    points = bar.points.text()
    assert player.screen.prompt.title.text() == f"+{points}"
    assert "short 20" in player.screen.prompt.detail.text()
    assert (bar.finds.filled, bar.streak.text()) == (1, "Streak 1")
    player.press(Qt.Key.Key_W, CONTROL)
    player.wait(end.isVisible)
    assert end.points.value.text() == points and not end.score.isVisible()

    player.press(Qt.Key.Key_Return)
    player.wait(lambda: bar.isVisible() and bar.best.text() == f"Best {points}")
    player.press(Qt.Key.Key_S, CONTROL)
    player.wait(lambda: bar.lives.filled == 2)
    player.press(Qt.Key.Key_W, CONTROL)
    player.wait(end.isVisible)
    assert end.points.note.text() == f"Your best is {points}"
    player.press(Qt.Key.Key_Escape)
    player.wait(lambda: start.best.text().endswith(f"{points} typed"))


def test_closing_the_window_in_mid_run_keeps_the_best(playing):
    player = playing(challenge=True, player="Ann")
    bar = wait_for_the_clock(player)
    player.find_the_target()
    player.window.close()
    best = BestKeeper().bests_of("Ann").on("pentomino", "typed")
    assert best.points == int(bar.points.text()) > 0


def test_damaged_bests_are_reported_and_the_game_goes_on(playing):
    path = bests_path("Ann")
    path.parent.mkdir(parents=True)
    path.write_text("{")
    player = playing(challenge=True, player="Ann")
    wait_for_the_clock(player)
    player.find_the_target()
    assert "bests cannot be kept" in player.screen.banner.message.text()
    assert player.screen.banner.isVisible()
