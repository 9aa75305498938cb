"""What a study's windows do on other computers. macOS and Windows are stood in for."""

import ctypes
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from pentogame.ui import keyboard
from pentogame.ui.study import displays
from pentogame.ui.study.participant import window as participant_window
from tests.support.experimenter import press, until
from tests.ui.test_keyboard import KEYCODES, press_russian

RUSSIAN = dict(zip(KEYCODES, "йцукенгшщзфывапролдячсмить", strict=True))


@pytest.mark.skipif(sys.platform != "linux", reason="the places are X11's")
def test_the_wizard_works_under_a_russian_layout(lab):
    def press_place(key, *held):
        press_russian(RUSSIAN[key], KEYCODES[key], *held)

    e = lab()
    e.start()
    e.consent("research")
    press_place("W", Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier)
    e.reaches("sound-check")
    for stage in ("instructions", "trials"):
        press("Return")
        e.reaches(stage)
    e.trial(1)
    press_place(e.key_of(e.round.target))
    e.sees(lambda: e.round.question == e.round.target)
    press_place("N")
    press_place("S")
    assert e.console.remarks.text.text() == "ы"


def test_macos_moves_the_pointer_without_an_event_and_says_cmd(lab, monkeypatch):
    graphics = Mock()
    monkeypatch.setattr(keyboard, "ON_MACOS", True)
    monkeypatch.setattr(displays, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(displays, "ctypes", Mock(ctypes, CDLL=lambda path: graphics))
    monkeypatch.setattr(displays, "QCursor", None)
    e = lab()
    e.start()
    texts = str([label.text() for label in e.console.findChildren(QLabel)])
    assert "Cmd+Shift+W" in texts and "Ctrl" not in texts
    e.hand_over("consent")
    (point,) = graphics.CGWarpMouseCursorPosition.call_args.args
    assert (point.x, point.y) == e.participant.geometry().center().toTuple()


def test_on_windows_only_a_full_screen_window_is_frameless(lab, monkeypatch):
    def frameless():
        return Qt.WindowType.FramelessWindowHint in e.participant.windowHandle().flags()

    monkeypatch.setattr(participant_window, "sys", SimpleNamespace(platform="win32"))
    e = lab()
    e.start()
    e.participant.place(e.participant.screen())
    e.hand_over("consent")
    assert frameless() and e.participant.isFullScreen()
    e.take_back("consent")
    assert frameless()
    e.participant.place(None)
    assert not frameless()


def test_the_set_up_warns_of_a_synced_folder(lab):
    warning = lab(out="Dropbox/sessions").window.setup_page.about_folder
    until(warning.isVisible)
    assert warning.text().startswith("Dropbox seems to sync")
