"""1920 x 1080 at 200 %: every window fits, and Tab brings every control into view."""

from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPushButton, QWidget

from pentogame.locations import demo_session
from pentogame.session.play.setup import GameSetup
from pentogame.ui.play.window import GameWindow
from pentogame.ui.replay.window import ReplayWindow
from tests.support.experimenter import press, until
from tests.ui.study.conftest import lab, microphone  # noqa: F401

SIZE = (944, 492)


def out_of_reach(window):
    window.resize(*SIZE)
    QApplication.processEvents()
    assert window.size().toTuple() == SIZE
    seen = set()
    for _ in range(40):
        press("Tab")
        if not (focused := QApplication.focusWidget()).visibleRegion().isEmpty():
            seen.add(focused)
    return [
        each
        for each in window.findChildren(QWidget)
        if isinstance(each, QPushButton | QComboBox | QLineEdit)
        and each.isVisible()
        and each.isEnabled()
        and not {each, each.parent()} & seen
        and not (isinstance(each, QPushButton) and each.group())  # an arrow key away
    ]


def test_the_game(shown, tmp_path):
    window = shown(GameWindow(GameSetup(input="typed", rounds=1, out=tmp_path)))
    assert out_of_reach(window) == []
    window.start_game(window.setup)
    until(window.play_screen.text_box.isVisible)
    assert out_of_reach(window) == []
    press("Ctrl+S")
    until(window.end_screen.isVisible)
    assert out_of_reach(window) == []


def test_the_challenge(shown, tmp_path):
    window = shown(GameWindow(GameSetup(input="typed", challenge=True, out=tmp_path), start=True))
    until(window.play_screen.header.challenge.isVisible)
    assert out_of_reach(window) == []


def test_replay(shown):
    window = shown(ReplayWindow(demo_session()))
    until(window.page.isVisible)
    for tab in "123":
        press(f"Ctrl+{tab}")
        assert out_of_reach(window) == []


def test_a_study(lab):  # noqa: F811
    e = lab()
    assert out_of_reach(e.window) == []
    e.window.setup_page.setFocus()
    e.begin_trials()
    press("F")
    assert out_of_reach(e.window) == []
