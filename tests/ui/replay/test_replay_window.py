import shutil
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtWidgets import QApplication

from pentogame import locations
from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.records.corrections.layers import LAYERS_FOLDER, Layer, LayerToken, session_key
from pentogame.records.log import LOG_NAME, read_log, write_log
from pentogame.scene.figures import figures_in
from pentogame.scene.pieces import Piece, Scene
from pentogame.session.replay.tracks import Word
from pentogame.ui.replay.session_page import PARTS
from pentogame.ui.replay.window import ReplayWindow
from pentogame.words.tokens import Token
from tests.support.figures import write_figures
from tests.support.played import SAMPLE, session
from tests.support.replays import eventful_study
from tests.support.swapping import SWAPPED_SAMPLE

DEMO = locations.demo_session()


@pytest.fixture
def window_on(shown, qtbot):
    kept = []  # qtbot holds them only weakly

    def window_on(path):
        kept.append(window := shown(ReplayWindow(path), (1350, 700)))
        qtbot.waitUntil(lambda: window.page.isVisible() or bool(window.browser.table.shown))
        return window

    return window_on


@pytest.fixture
def press(qtbot):
    def press(*keys):
        for key in keys:
            combined = QKeySequence(key)[0]
            qtbot.keyClick(QApplication.focusWidget(), combined.key(), combined.keyboardModifiers())

    return press


def damaged(folder):
    shutil.copytree(SAMPLE, folder)
    lines = (folder / LOG_NAME).read_bytes().splitlines(keepends=True)
    (folder / LOG_NAME).write_bytes(b"".join([*lines[:6], b"{oops\n", *lines[6:]]))
    return folder


def test_the_headers_note_shows(window_on):
    note = window_on(DEMO).page.note
    assert note.isVisible() and note.text() == ev.DEMO_NOTE


def test_the_computers_round_shows_its_target_and_words_and_no_belief(window_on, press, qtbot):
    stage = window_on(SWAPPED_SAMPLE).page.stage
    press("Home", "Down", "Down", "Right", "Right")
    played = stage.playhead.state.round
    assert stage.heard.doing.text() == "The computer describes"
    assert [chip.text for chip in stage.heard.words.chips] == played.tokens != []
    assert (stage.board.picture.target, stage.board.picture.belief) == (played.target, None)
    press("E")
    qtbot.waitUntil(lambda: "The computer said" in stage.side.meaning.message.text())


def test_the_keys_move_the_board_and_the_words_together(window_on, press):
    window = window_on(DEMO)
    stage = window.page.stage
    press("Down", "Right", "Right")
    played = stage.playhead.state.round
    assert played.number == 2
    assert [chip.text for chip in stage.heard.words.chips] == played.tokens != []
    assert stage.board.picture.belief == played.belief
    assert stage.side.rounds.current == 1
    press("]", "]", "[")
    assert stage.transport.speed.currentText() == "1.5×"
    press("End")
    assert stage.playhead.state == read_log(DEMO).state
    press("Home")
    assert stage.board.picture is None
    assert window.minimumSizeHint().width() <= 1350
    assert window.minimumSizeHint().height() <= 700


def test_tab_reaches_every_control(window_on, press):
    window = window_on(DEMO)
    stage, browser, reached = window.page.stage, window.browser, set()
    for keys in ("Ctrl+1", "Ctrl+2", "Ctrl+3", "Esc"):
        stage.timeline.setFocus()
        press(keys)
        for _ in range(30):
            press("Tab")
            reached.add(QApplication.focusWidget())
    side = stage.side
    assert {stage.heard.words, stage.transport.speed, side.rounds, side.rounds.filter} <= reached
    assert {side.what_if.button, side.meaning.resolver, browser.table.filter} <= reached


def test_with_no_sound_device_it_plays_silently(window_on, press, qtbot, monkeypatch):
    def no_device(*arguments):
        raise InputError("there is no output")

    monkeypatch.setattr("pentogame.speech.loudspeaker.DeviceStream", no_device)
    stage = window_on(DEMO).page.stage
    press("Space")
    qtbot.waitUntil(lambda: bool(stage.playhead.state.round.steps))
    assert "silently" in stage.note.text()
    press("Space")
    assert stage.transport.play.text() == "Play"


def test_the_timeline_scrubs_zooms_and_explains_a_clicked_word(window_on, press, qtbot):
    stage = window_on(DEMO).page.stage
    timeline = stage.timeline
    qtbot.mouseClick(timeline, Qt.LeftButton, pos=QPoint(round(timeline.span.x(3)), 5))
    assert stage.playhead.moment.time == pytest.approx(3, abs=0.02)
    length = timeline.span.length
    press("+")
    assert timeline.span.length == length / 2
    timeline.repaint()
    box = next(
        box
        for box, word in timeline.lanes.hit_boxes
        if isinstance(word, Word) and word.token.text.isalpha() and box.left() > 100
    )
    qtbot.mouseClick(timeline, Qt.LeftButton, pos=box.center().toPoint())
    qtbot.waitUntil(lambda: stage.side.meaning.meaning is not None, timeout=20_000)
    assert stage.side.meaning.isVisible()
    assert stage.side.meaning.meaning.word == stage.playhead.state.round.tokens[-1]
    press("0")
    assert timeline.span.length >= stage.playhead.duration


def test_a_word_is_chosen_by_keyboard(window_on, press, qtbot):
    stage = window_on(DEMO).page.stage
    press("Right", "Right", "E")
    last = stage.heard.words.step
    stage.heard.words.setFocus()
    press("Left")
    assert stage.heard.words.step == last - 1
    word, panel = stage.playhead.state.round.tokens[last - 1], stage.side.meaning
    qtbot.waitUntil(lambda: bool(panel.meaning) and panel.meaning.word == word, timeout=20_000)


def test_rounds_are_filtered_sorted_and_chosen_by_keyboard(window_on, press, qtbot, tmp_path):
    stage = window_on(eventful_study(tmp_path)).page.stage
    table = stage.side.rounds
    table.setFocus()
    press("S", "Shift+S")
    assert [row.key for row in table.shown] == [4, 3, 2, 1, 0]
    press("Ctrl+F")
    qtbot.keyClicks(table.filter, "FLAG cough")
    press("Return", "Down", "Return")
    assert [row.key for row in table.shown] == [1]
    assert "Flagged: <b>coughed</b>" in stage.heard.remarks.text()
    marks = {mark.text for mark in stage.timeline.lanes.opened.marks}
    assert {"Wizard: select", "Wrong pick", "Prompt: Okay"} <= marks


@pytest.mark.parametrize("part", PARTS)
def test_a_view_is_saved_as_pixels_or_as_lines(window_on, press, tmp_path, part):
    page = window_on(DEMO).page
    press("Right", "Right")
    page.save(part, tmp_path / "view.PNG")
    page.save(part, tmp_path / "view.svg")
    assert QImage(str(tmp_path / "view.PNG")).width() > 900
    drawing = ElementTree.parse(tmp_path / "view.svg")
    texts = {text.text for text in drawing.findall(".//{*}text")}
    assert ("Belief" if part == "Timeline" else "Target") in texts
    assert not drawing.findall(".//{*}image")
    page.save(part, tmp_path / "view.pdf")
    assert "must end in .png or .svg" in page.banner.message.text()


def test_saving_works_by_keyboard_alone(window_on, press, qtbot, tmp_path):
    def choose_the_board():
        QTimer.singleShot(0, name_the_file)
        for key in (Qt.Key_Down, Qt.Key_Return):
            qtbot.keyClick(QApplication.activePopupWidget(), key)

    def name_the_file():
        field = QApplication.activeModalWidget().focusWidget()
        field.setText(str(tmp_path / "figure"))
        qtbot.keyClick(field, Qt.Key_Return)

    window_on(DEMO)
    QTimer.singleShot(0, choose_the_board)
    press("Ctrl+S")
    picture = QImage(str(tmp_path / "figure.png"))
    assert picture.width() == picture.height() > 0


def test_a_study_is_drawn_with_its_own_figures(window_on, qtbot, tmp_path):
    write_figures(tmp_path / "figures")
    scene = Scene(figures_in(tmp_path).family, (Piece("a", "ball", "#000000", 0.5, 0.5),))
    header = ev.SessionStarted(kind="study", language="en")
    write_log(tmp_path, [header, ev.RoundStarted(round=1, scene=scene, target="a")])
    board = window_on(tmp_path).page.stage.board

    def middle():
        image = board.grab().toImage()
        return image.pixelColor(image.rect().center()).name()

    qtbot.waitUntil(lambda: middle() == "#ff0000", timeout=20_000)


def test_corrected_words_replace_the_logged_ones(window_on, press, qtbot, tmp_path):
    folder = session(tmp_path / "game", ("the bread cross here", "found"))
    heard = [LayerToken(token=Token(word), t=0) for word in ("the", "red", "cross", "here")]
    layer = Layer(session=session_key(read_log(folder)), made="", sources=(), rounds={1: heard})
    (folder / LAYERS_FOLDER).mkdir()
    (folder / LAYERS_FOLDER / "corrected-1.json").write_text(layer.model_dump_json())
    page = window_on(folder).page
    assert page.errors.text() == "Word error rate 25.0%"
    page.layer.setFocus()
    for key, word in (("Down", "red"), ("Up", "bread")):
        press(key)
        qtbot.waitUntil(lambda word=word: word in page.stage.playhead.state.round.tokens)


def test_the_browser_opens_a_crashed_session_and_names_a_damaged_line(
    window_on, press, qtbot, tmp_path
):
    damaged(tmp_path / "a")
    session(tmp_path / "deep" / "b", ("the red", None))
    window = window_on(tmp_path)
    assert window.browser.table.shown[1].cells[-1] == "Cut off"
    press("Return")
    qtbot.waitUntil(lambda: "line 7: damaged" in window.browser.banner.message.text())
    press("Down", "Return")
    qtbot.waitUntil(window.page.isVisible)
    press("End")
    assert window.page.stage.playhead.state.round.tokens == ["the", "red"]
    press("Esc")
    assert window.browser.isVisible()


def test_a_fresh_install_lists_the_demo(window_on, tmp_path, monkeypatch):
    monkeypatch.setattr(locations, "recordings_folder", lambda: tmp_path / "none")
    table = window_on(None).browser.table
    assert [(row.key, row.cells[-1]) for row in table.shown] == [(DEMO, "Synthetic speech")]


def test_a_session_of_one_event_takes_every_key(window_on, press, tmp_path):
    write_log(tmp_path, [ev.SessionStarted(kind="study", language="en")])
    window = window_on(tmp_path)
    press("Right", "Left", "Up", "Down", "N", "E", "End", "0", "+", "Ctrl+2", "Space")
    assert not window.grab().isNull()
    assert window.page.stage.board.cover_text[0] == "No round was played"
