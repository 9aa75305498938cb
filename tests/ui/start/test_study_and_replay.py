"""From the start screen into a study or replay and back, by keyboard."""

import json
import shutil
import subprocess
import sys
import threading

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog

from pentogame import locations
from pentogame.session.play.setup import GameSetup
from pentogame.study.file.reading import read_study
from pentogame.ui.play.window import GameWindow
from tests.support.connected import game_in
from tests.support.experimenter import press, type_text, until
from tests.support.studies import write_study


@pytest.fixture
def home(shown, tmp_path):
    return shown(GameWindow(GameSetup(microphone="Webcam", out=tmp_path / "games")))


def on_show():
    return [each for each in QApplication.topLevelWidgets() if each.isVisible()]


def other_window(home):
    until(lambda: home.switcher.window and home.switcher.window.isActiveWindow())
    return home.switcher.window


def choose(home, keys, path):
    press(keys)
    until(lambda: isinstance(QApplication.activeWindow(), QFileDialog))
    dialog = QApplication.activeWindow()
    type_text(str(path))
    dialog.accept()
    home.activateWindow()
    until(home.isActiveWindow)


def open_study(home, path):
    press("Ctrl+T")
    choose(home, "Ctrl+O", path)
    card = home.study_screen.card
    until(lambda: card.details.text() and card.path == path)
    return card


def test_replay_lists_this_games_folder_and_closing_it_comes_back(home, desk, tmp_path):
    shutil.copytree(locations.demo_session(), tmp_path / "games" / "first")
    until(lambda: desk.open)
    threads = set(threading.enumerate())
    press("Tab", "Tab", "Tab", "Return")
    replay = other_window(home)
    assert (on_show(), desk.open, home.host) == ([replay], [], None)
    until(lambda: replay.browser.table.shown)
    assert [row.text(0) for row in replay.browser.table.shown] == ["first", "Demo"]
    replay.browser.list_folder(tmp_path)
    press("Tab", "Return")  # My recordings
    assert replay.browser.folder == tmp_path / "games"
    press("Ctrl+W")
    until(lambda: home.start_screen.start.hasFocus() and desk.open == ["Webcam"])
    until(lambda: set(threading.enumerate()) <= threads)


def test_the_end_screen_replays_the_game_just_played(home):
    home.start_game(GameSetup(input="typed", rounds=1, out=home.setup.out))
    until(lambda: home.play_screen.header.round.text().startswith("Round 1 "))
    press("Ctrl+S")
    until(home.end_screen.isVisible)
    press("Ctrl+R")
    replay = other_window(home)
    until(replay.page.isVisible)
    assert game_in(home).folder.name in replay.browser.banner.message.text()
    replay.close()
    until(home.start_screen.isVisible)


def test_quitting_in_replay_quits_it_all(qtbot, home):
    press("Ctrl+R")
    other_window(home)
    with qtbot.waitSignal(home.closed):
        press("Ctrl+Q")
    qtbot.wait(20)
    assert on_show() == []


def test_replay_does_not_open_over_a_game_started_while_it_loads(home):
    home.start_screen.input.buttons["typed"].click()
    press("Ctrl+R", "Return")
    until(lambda: game_in(home).state.round)
    assert (on_show(), home.switcher.window) == ([home], None)


def test_enter_on_run_a_study_starts_no_game_and_escape_leads_back(home):
    press("Tab", "Tab", "Return")
    assert (home.study_screen.isVisible(), home.host) == (True, None)
    press("Esc")
    assert home.start_screen.start.hasFocus()


def test_a_new_study_is_written_shown_and_run(home, desk, tmp_path, monkeypatch):
    edited, folder = [], tmp_path / "<b>pilot"
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: edited.append(url.toLocalFile()))
    folder.mkdir()
    screen = home.study_screen
    press("Ctrl+T", "Tab", "Tab", "Tab", "Right")
    choose(home, "Ctrl+N", folder)
    until(lambda: "still the draft" in screen.card.details.text())
    assert read_study(folder / "study.toml").study.language == "de"
    assert screen.card.place.text() == str(folder / "study.toml")
    screen.card.edit.click()
    assert edited == [(folder / "study.toml").as_posix()]
    assert "any text editor" in screen.banner.message.text()  # as nothing opened it

    press("Return")
    study = other_window(home)
    assert (on_show(), "Webcam" in desk.open) == ([study], False)
    study.close()
    until(lambda: home.start_screen.isVisible() and desk.open == ["Webcam"])


def test_a_new_study_overwrites_none(home, tmp_path):
    before = write_study(tmp_path).read_bytes()
    press("Ctrl+T")
    choose(home, "Ctrl+N", tmp_path)
    until(lambda: "a study here already" in home.study_screen.banner.message.text())
    assert (tmp_path / "study.toml").read_bytes() == before


def test_a_faulty_study_is_explained_and_runs_once_it_is_mended(home, tmp_path):
    card = open_study(home, write_study(tmp_path, trials={"main": 0}))
    assert "trials.main" in card.details.text()
    write_study(tmp_path, trials={"practice": -1})
    press("Return")
    until(lambda: "trials.practice" in card.details.text())
    assert on_show() == [home]
    write_study(tmp_path)
    press("Return")
    study = other_window(home)
    home.close()
    assert (study.isVisible(), on_show()) == (False, [])


def test_a_study_that_breaks_after_its_check_leads_back_with_the_fault(home, tmp_path):
    card = open_study(home, write_study(tmp_path))
    card.started.connect(lambda path: path.unlink())
    press("Return")
    until(lambda: "No such file" in card.details.text() and card.isVisible())


def test_tab_reaches_every_control_of_the_study_screen(home, tmp_path):
    open_study(home, write_study(tmp_path))
    screen, reached = home.study_screen, set()
    for _ in range(12):
        press("Tab")
        reached.add(QApplication.focusWidget())
    buttons = {each for each in screen.findChildren(QAbstractButton) if each.isVisible()}
    assert buttons - reached == {screen.language.buttons["de"]}  # an arrow key away


PROGRAM = """
import signal, sys
from pathlib import Path
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from pentogame.session.play.setup import GameSetup
from pentogame.ui.play.window import run_game

def experimenter():
    home = next(w for w in app.topLevelWidgets() if hasattr(w, "switcher"))
    def wait_for(condition):
        while not condition():
            yield
    assert not {"pentogame.ui.replay.window", "pentogame.study.file.reading"} & set(sys.modules)
    for visit in (1, 2):
        home.start_screen.replay.click()
        yield from wait_for(lambda: home.switcher.window)
        if visit == 1:
            home.switcher.window.move(2000, 0)
            yield from wait_for(lambda: home.switcher.window.screen().name() == "right")
            home.switcher.window.close()
            yield from wait_for(home.isVisible)
            assert home.x() >= 2000, "it comes back on the display that was last in use"
    home.closed.connect(lambda: print("closed", home.switcher.window))
    signal.raise_signal(signal.SIGTERM)

app = QApplication(["test", "-platform", "offscreen:configfile=displays.json"])
steps = experimenter()
sys.excepthook = lambda *fault: (sys.__excepthook__(*fault), app.exit(1))
timer = QTimer(interval=10, timeout=lambda: next(steps, None))
timer.start()
sys.exit(run_game(GameSetup(input="typed", out=Path()), False))
"""


def test_the_program_outlives_a_replay_and_a_signal_ends_it_during_the_next(tmp_path):
    size = {"y": 0, "width": 2000, "height": 1000}
    screens = [{"name": "left", "x": 0} | size, {"name": "right", "x": 2000} | size]
    (tmp_path / "displays.json").write_text(json.dumps({"screens": screens}))
    command = [sys.executable, "-c", PROGRAM]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout[:11]) == (0, "closed None"), done.stderr
    assert "Traceback" not in done.stderr


def test_a_study_is_hosted_from_the_start_screen_only_if_asked(home, tmp_path, monkeypatch):
    monkeypatch.setattr("pentogame.session.rooms.hosting.lobby.EVERY_INTERFACE", "127.0.0.1")
    monkeypatch.setattr("pentogame.session.rooms.hosting.lobby.USUAL_PORT", 0)
    card = open_study(home, write_study(tmp_path))
    assert not card.hosts.isChecked()
    card.hosts.click()
    press("Return")
    study = other_window(home)
    assert study.setup_page.seats.address.text() == str(study.lobby.door.address)
    study.close()
    until(home.isVisible)
