import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel

from pentogame.session.play import profiles
from pentogame.session.play.setup import GameSetup
from pentogame.speech import vosk_install
from pentogame.speech.vosk_models import DOWNLOADS
from pentogame.ui.play.window import GameWindow

MODEL_FILES = ("am/final.mdl", "conf/mfcc.conf", "conf/model.conf", "graph/HCLG.fst")


@pytest.fixture
def opened(shown):
    return lambda **choices: shown(GameWindow(GameSetup(**choices))).start_screen


@pytest.fixture
def site(monkeypatch, tmp_path):
    """The folder behind a local server that takes the place of the models' site."""
    folder = tmp_path / "site"
    folder.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.02,)).start()
    monkeypatch.setattr(vosk_install, "SITE", f"http://127.0.0.1:{server.server_port}/")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder
    server.shutdown()
    server.server_close()


def test_every_given_value_is_kept(qtbot, shown, tmp_path):
    given = GameSetup(
        board="tangram-classic", language="sv", player="<i>Åsa</i> & co", rounds=7, seed=5,
        input=tmp_path / "talk.wav", microphone="Unplugged", engine="vosk", speech_model=tmp_path,
        resolver="wac", model=tmp_path / "model", adapt=False, out=tmp_path, record_audio=False,
        swap_roles=True,
    )  # fmt: skip
    screen = shown(GameWindow(given)).start_screen
    qtbot.waitUntil(screen.voice.trouble.isVisible)
    assert screen.setup == given
    assert any("“model”" in label.text() for label in screen.findChildren(QLabel))


def test_choices_reach_the_setup(opened):
    screen = opened()
    screen.boards.tiles["tangram"].click()
    screen.language.buttons["de"].click()
    screen.input.buttons["typed"].click()
    screen.player.names.setEditText("  Ann  Lee ")
    chosen = replace(GameSetup(), board="tangram", language="de", input="typed", player="Ann Lee")
    assert screen.setup == chosen


def test_the_rules_follow_the_switch_for_taking_turns(qtbot, opened):
    screen = opened(swap_roles=True)
    assert "you click" in screen.rules.text()
    qtbot.keyClick(screen.swap_roles, Qt.Key.Key_Space)
    assert "you click" not in screen.rules.text()
    assert not screen.setup.swap_roles


@pytest.mark.parametrize("key", [Qt.Key.Key_Tab, Qt.Key.Key_Backtab])
def test_on_a_small_display_the_focused_control_is_in_view(qtbot, shown, key):
    window = shown(GameWindow(GameSetup()))
    window.setFixedSize(944, 492)
    for _ in range(20):
        qtbot.keyClick(QApplication.focusWidget(), key)
        focused = QApplication.focusWidget()
        assert focused.visibleRegion().boundingRect() == focused.rect()


def test_the_keyboard_reaches_every_control_and_in_reading_order(qtbot, opened):
    screen, reached = opened(), []
    for _ in range(30):
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.append(QApplication.focusWidget())
    controls = [*screen.findChildren(QAbstractButton), *screen.findChildren(QComboBox)]
    grouped = [c for c in controls if isinstance(c, QAbstractButton) and c.group()]
    assert {c for c in controls if c.isVisible() and c not in grouped} <= set(reached)
    assert len({c.group() for c in grouped if c in reached}) == 4
    order = [screen.boards.tiles["pentomino"], screen.player.names, screen.rounds, screen.start]
    order = [screen.study, screen.replay, *order]
    assert sorted(order, key=reached.index) == order
    screen.boards.tiles["pentomino"].setFocus()
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Down)
    assert screen.setup.board == "tangram"


def test_the_microphone_is_open_only_while_its_meter_shows(qtbot, opened, desk):
    screen = opened(microphone="Webcam")
    qtbot.waitUntil(lambda: screen.voice.microphone.meter.lit == 10)
    assert desk.open == ["Webcam"]
    screen.input.buttons["typed"].click()
    qtbot.waitUntil(lambda: desk.open == [])
    screen.input.buttons["mic"].click()
    qtbot.waitUntil(lambda: desk.open == ["Webcam"])
    screen.window().close()
    assert desk.open == []


def test_it_says_why_voice_is_not_available_and_can_look_again(qtbot, opened, desk):
    desk.plugged = []
    voice = opened().voice
    qtbot.waitUntil(lambda: "No microphone" in voice.reasons.text() and voice.trouble.isVisible())
    desk.plugged = ["Headset"]
    voice.microphone.look_again.click()
    qtbot.waitUntil(lambda: "No microphone" not in voice.reasons.text())


def test_a_missing_model_is_downloaded_after_a_failed_try(qtbot, opened, site):
    voice = opened(language="de").voice
    qtbot.waitUntil(voice.download.isVisible)
    voice.download.button.click()
    qtbot.waitUntil(lambda: "404" in voice.download.status.text(), timeout=20_000)
    with zipfile.ZipFile(site / f"{DOWNLOADS['de']}.zip", "w") as archive:
        for name in MODEL_FILES:
            archive.writestr(f"{DOWNLOADS['de']}/{name}", "weights")
    voice.download.button.click()
    qtbot.waitUntil(lambda: DOWNLOADS["de"] in voice.recogniser.label.text())
    assert not voice.trouble.isVisible()


def test_a_folder_without_a_model_is_named(qtbot, opened, tmp_path):
    screen = opened()
    screen.voice.recogniser.use_folder(str(tmp_path))
    qtbot.waitUntil(lambda: "holds no Vosk model" in screen.voice.reasons.text())
    assert screen.setup.speech_model == tmp_path


def test_a_known_player_is_offered_and_can_be_forgotten(qtbot, opened):
    profiles.write_profile(profiles.profile_path("Anna", "en", "pentomino"), "Anna", [])
    player = opened().player
    qtbot.waitUntil(lambda: player.known == ["Anna"])
    assert player.name is None
    assert "Choose your name" in player.names.lineEdit().placeholderText()
    qtbot.keyClicks(player.names, "Ann")
    assert (player.name, player.forget.isVisible()) == ("Ann", False)
    qtbot.keyClicks(player.names, "a")
    player.forget.click()
    assert profiles.list_players() == ["Anna"]
    player.forget.click()
    qtbot.waitUntil(lambda: player.known == [])
    assert profiles.list_players() == []
