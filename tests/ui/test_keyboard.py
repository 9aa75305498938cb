"""Keys under other layouts than the US one, and their names on macOS."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QWidget

from pentogame import locations
from pentogame.session.play.setup import GameSetup
from pentogame.ui import keyboard
from pentogame.ui.play.window import GameWindow
from pentogame.ui.replay.window import ReplayWindow
from tests.support.connected import game_in
from tests.support.experimenter import until
from tests.support.virtual_microphone import wait_until

ROWS = {24: "QWERTYUIOP", 38: "ASDFGHJKL", 52: "ZXCVBNM"}
KEYCODES = {key: code for first, row in ROWS.items() for code, key in enumerate(row, first)}
DVORAK_W = 59
US_LETTERS = " ".join(KEYCODES)
LAYOUTS = {
    **dict.fromkeys(["us", "ru", "ru,us", "ua", "gr", "il", "ara", "ir", "th", "in"], US_LETTERS),
    "de": "Q W E R T Z U I O P A S D F G H J K L Y X C V B N M",
    "fr": "A Z E R T Y U I O P Q S D F G H J K L W X C V B N ,",
    "us(dvorak)": "' , . P Y F G C R L A O E U I D H T N ; Q J K X B M",
}
KEY_PRINTER = """
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QWidget
from pentogame.ui.keyboard import support_non_latin_layouts

class Window(QWidget):
    def focusInEvent(self, event):
        print("ready", flush=True)

    def keyPressEvent(self, event):
        if event.key() not in (Qt.Key.Key_Control, Qt.Key.Key_Shift):
            print(QKeySequence(event.key()).toString(), flush=True)

app = QApplication([])
support_non_latin_layouts()
window = Window(focusPolicy=Qt.FocusPolicy.StrongFocus)
QShortcut(QKeySequence("Ctrl+Shift+W"), window).activated.connect(lambda: print("chord"))
window.show()
window.activateWindow()
app.exec()
"""


@pytest.fixture(scope="module")
def type_on_x11(tmp_path_factory):
    """Presses keys by their place on a real X server, and gives what a window made of them."""
    if not all(map(shutil.which, ("Xvfb", "setxkbmap", "xdotool"))):
        pytest.skip("needs Xvfb, setxkbmap and xdotool")
    printed = tmp_path_factory.mktemp("x11") / "keys"

    def type_keys(layout, keys):
        earlier = len(printed.read_text("utf-8"))
        subprocess.run(["setxkbmap", layout], env=environment, check=True)
        subprocess.run(["xdotool", "key", "--delay=2", *keys, "F9"], env=environment, check=True)
        wait_until(lambda: "F9" in printed.read_text("utf-8")[earlier:], "the last key")
        return printed.read_text("utf-8")[earlier:].split()[:-1]

    with ExitStack() as running:

        def start(*command, **options):
            process = running.enter_context(subprocess.Popen(command, **options))
            running.callback(process.terminate)
            return process

        server = start("Xvfb", "-displayfd", "1", "-noreset", stdout=subprocess.PIPE)
        display = f":{int(server.stdout.readline())}"
        environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb", "PYTHONUTF8": "1"}
        output = running.enter_context(printed.open("w"))
        start(sys.executable, "-c", KEY_PRINTER, env=environment, stdout=output)
        wait_until(printed.read_text, "the window")
        subprocess.run(["xdotool", "key", "Shift_L"], env=environment, check=True)
        yield type_keys


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_letter_and_the_chord_work_on_a_real_x_server(type_on_x11, layout):
    letters = LAYOUTS[layout].split()
    codes = [str(code) for code in KEYCODES.values()]
    chord = f"37+50+{codes[letters.index('W')] if 'W' in letters else DVORAK_W}"
    assert type_on_x11(layout, [*codes, chord]) == [*letters, "chord"]


def test_signs_keep_their_meaning_and_russian_gets_replays_brackets(type_on_x11):
    assert type_on_x11("de", ["35", f"92+{KEYCODES['Q']}"])[::2] == ["+", "@"]
    assert type_on_x11("ru", ["34", "35"]) == ["[", "]"]


def press_russian(letter, place, held=Qt.KeyboardModifier.NoModifier):
    event = QKeyEvent(QEvent.Type.KeyPress, ord(letter.upper()), held, place, 0, 0, letter)
    QApplication.sendEvent(QApplication.focusWindow(), event)


@pytest.mark.skipif(sys.platform != "linux", reason="the places are X11's")
def test_replay_takes_russian_keys_and_its_filter_takes_russian_text(shown, qtbot):
    window = shown(ReplayWindow(locations.demo_session()))
    qtbot.waitUntil(window.page.isVisible)
    press_russian("а", KEYCODES["F"], Qt.KeyboardModifier.ControlModifier)
    field = QApplication.focusWidget()
    assert isinstance(field, QLineEdit)
    press_russian("д", KEYCODES["L"])
    assert field.text() == "д"


@pytest.mark.skipif(sys.platform != "linux", reason="the places are X11's")
def test_a_game_takes_russian_keys(shown, tmp_path):
    window = shown(GameWindow(GameSetup(input="typed", out=tmp_path), start=True))
    until(lambda: window.play_screen.header.round.text().startswith("Round 1 "))
    press_russian("ы", KEYCODES["S"], Qt.KeyboardModifier.ControlModifier)
    until(lambda: game_in(window).state.rounds[0].outcome == "skipped")


def test_no_window_says_ctrl_on_macos(shown, qtbot, monkeypatch, tmp_path):
    monkeypatch.setattr(keyboard, "ON_MACOS", True)
    game = shown(GameWindow(GameSetup(input="typed", out=tmp_path), start=True))
    for window in (game, shown(ReplayWindow(locations.demo_session()))):
        texts = [widget.toolTip() for widget in window.findChildren(QWidget)]
        texts += [field.placeholderText() for field in window.findChildren(QLineEdit)]
        if window is not game:  # the start screen's keys are named by Qt, for the real system
            texts += [label.text() for label in window.findChildren(QLabel)]
        assert "Cmd+S" in str(texts) and "Ctrl" not in str(texts)
