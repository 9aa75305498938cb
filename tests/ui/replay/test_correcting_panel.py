import pytest
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from pentogame.speech.second_pass import extra
from pentogame.ui.replay.window import ReplayWindow
from pentogame.words.tokens import Token
from tests.support.played import session
from tests.support.recorded import add_layer, recorded
from tests.support.spoken_sessions import (  # noqa: F401
    DESCRIPTIONS,
    best_texts,
    spoken_session,
    whisper,
)

SAID = [said for said, _ in DESCRIPTIONS]
PATIENCE_MS = 120_000


class Person:
    def __init__(self, window, qtbot):
        self.window = window
        self.stage = window.page.stage
        self.panel = self.stage.side.correcting
        self._qtbot = qtbot
        self.sees(window.page.isVisible)
        self.press("C")

    def press(self, *keys):
        for key in keys:
            combined = QKeySequence(key)[0]
            focused = QApplication.focusWidget()
            self._qtbot.keyClick(focused, combined.key(), combined.keyboardModifiers())

    def type(self, text):
        self._qtbot.keyClicks(QApplication.focusWidget(), text)

    def sees(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def reads(self, text):
        self.sees(lambda: self.panel.field.hasFocus() and self.panel.field.text() == text)


@pytest.fixture
def person_at(shown, qtbot):
    kept = []  # qtbot holds windows only weakly

    def person_at(folder):
        kept.append(Person(shown(ReplayWindow(folder), (1350, 700)), qtbot))
        return kept[-1]

    return person_at


def test_correcting_by_keyboard_alone(person_at, tmp_path):
    folder = spoken_session(tmp_path / "s")
    person = person_at(folder)
    person.reads(SAID[0])
    playhead = person.stage.playhead
    person.press("Return")
    assert playhead.playing and playhead.moment.time == pytest.approx(5.7, abs=0.5)
    person.press("Ctrl+A")
    person.type(SAID[1])
    person.press("Up", "Down")
    person.reads(SAID[1])
    person.press("Return", "Ctrl+P", "Return")
    person.sees(lambda: "[private]" in person.panel.field.text())
    assert best_texts(folder) == [*SAID[:2], "the small house near the [private]"]
    assert person.panel.status.text() == "All 3 checked"
    person.sees(lambda: "piece" in playhead.seekable_log.rounds[1].tokens)
    person.press("Ctrl+Z")
    person.reads(SAID[2])
    assert (best_texts(folder), person.panel.status.text()) == (SAID, "2 of 3 checked")
    person.sees(lambda: not playhead.playing)
    assert playhead.moment.time == pytest.approx(person.panel.stretches[2].span.end + 0.3)


def test_a_line_that_is_refused_comes_back_as_it_was_typed(person_at, tmp_path):
    person = person_at(spoken_session(tmp_path / "s"))
    person.reads(SAID[0])
    person.type(" [anna")
    person.press("Return")
    person.reads(f"{SAID[0]} [anna")
    assert "Not saved" in person.panel.message.text()
    assert person.panel.status.text() == "0 of 3 checked"


def test_the_button_transcribes_and_disagreements_come_first(
    person_at,
    whisper,  # noqa: F811
    tmp_path,
    monkeypatch,
):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    person = person_at(spoken_session(tmp_path / "s"))
    person.reads(SAID[0])
    person.panel.model.offer({}, str(whisper))
    person.press("Ctrl+T")
    assert person.panel.progress.isVisible()
    person.reads(SAID[1])
    assert person.panel.live.text() == f"Live: {DESCRIPTIONS[1][1]}"
    assert person.panel.status.text() == "0 of 3 checked · 1 disputed"
    person.sees(lambda: person.window.page.layer.key == "transcribed-1")


def test_the_button_names_the_extra_that_is_missing(person_at, tmp_path, monkeypatch):
    monkeypatch.setattr(extra, "is_installed", lambda needed: False)
    person = person_at(spoken_session(tmp_path / "s"))
    person.reads(SAID[0])
    person.press("Ctrl+T")
    person.sees(lambda: "pentogame[transcribe]" in person.panel.message.text())
    person.reads(SAID[0])


def test_a_session_with_no_sound_says_so(person_at, tmp_path):
    person = person_at(session(tmp_path / "s", ("the red", "found")))
    person.sees(lambda: person.panel.status.text() == "No description was recorded")
    assert not person.panel.transcribe.isEnabled()


def test_a_corrected_word_gets_no_made_up_belief(shown, qtbot, tmp_path):
    folder = recorded(tmp_path / "P01")
    add_layer(folder, {1: [Token("the", 11.5, 11.7), Token("red", 11.7, 12.0)]})
    person = Person(shown(ReplayWindow(folder), (1350, 700)), qtbot)
    person.sees(lambda: "red" in person.stage.playhead.seekable_log.rounds[0].tokens)
    person.stage.pause()
    person.stage.seek(11.8)
    assert person.stage.heard.plot.lines
    person.stage.seek(12.1)
    assert not person.stage.heard.plot.lines
