"""Who has the keyboard, from the set-up to the summary, around a real session."""

import errno

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from pentogame.records.log import LogWriter, read_log
from pentogame.ui.replay.browser import _row
from pentogame.ui.study.participant.window import CHORD
from tests.support.experimenter import click, press, type_text, until
from tests.support.figures import SHAPES, write_figures


def texts(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def half_an_answer(lab):
    e = lab(trials={"practice": 0, "main": 1}, questionnaire=[{"id": "why", "text": "Why?"}])
    e.begin_trials()
    press("S")
    e.reaches("before-questionnaire")
    e.hand_over("questionnaire")
    type_text("becau")
    return e


def test_a_whole_session_by_keyboard(lab, tmp_path):
    e = lab(trials={"practice": 0, "main": 1})
    setup = e.window.setup_page
    assert setup.id.text() == "P001" and "only one display" in texts(setup)
    e.start()
    assert CHORD in texts(e.console) and e.participant.currentWidget() is e.participant.passage

    e.hand_over("consent")
    form = e.participant.consent
    assert e.window.isHidden() and not form.research.isChecked() and not form.audio.isChecked()
    assert CHORD not in texts(e.participant)
    press("Tab", "Space", "Tab", "Tab", "Return")
    e.reaches("after-consent", handed_over=True)
    assert e.window.isHidden()
    e.take_back("sound-check")
    assert e.participant.windowHandle().flags() & Qt.WindowType.WindowDoesNotAcceptFocus
    assert e.participant.cursor().shape() == Qt.CursorShape.BlankCursor
    press("F1")
    e.sees(lambda: "Which one?" in e.participant.passage.text)
    for stage in ("instructions", "trials"):
        press("Return")
        e.reaches(stage)
    e.trial(1)
    assert e.participant.trial.board.picture.target_label == "Ziel"
    assert e.participant.trial.count.text() == "Runde 1 von 1"
    e.pick_target()

    e.reaches("before-questionnaire")
    e.hand_over("questionnaire")
    press("Tab", "Space")
    e.sees(lambda: e.state.study.answers == {"understood": "Yes"})
    click(e.participant.questionnaire.go_on)
    type_text("<b>fine")
    press("Tab", "Tab", "Return")
    e.reaches("debrief", handed_over=True)
    assert e.window.isHidden()
    e.take_back("summary")
    until(lambda: "1 completed" in texts(e.window.summary_page.progress))
    assert "P001 completed" in texts(e.window) and "1 found" in texts(e.window)
    state = read_log(tmp_path / "sessions" / "P001").state
    assert state.end.completed and state.study.answers["remarks"] == "<b>fine"
    assert state.study.consent.research and not state.study.consent.share_audio

    press("Return")
    until(lambda: setup.isVisible() and setup.id.text() == "P002")
    setup.id.setText("p001")
    assert not setup.start.isEnabled() and "taken" in setup.about_id.text()


def test_a_stuck_consent_then_a_refusal_and_a_replacement(lab, tmp_path):
    e = lab()
    e.start()
    e.hand_over("consent")
    e.take_back("consent")
    assert e.state.study.consent is None and not e.participant.consent.isVisible()
    e.consent()
    e.take_back("summary")
    assert "declined" in e.window.summary_page.title.text()
    assert not list(tmp_path.rglob("*.wav"))
    assert _row(tmp_path / "sessions" / "P001", "P001").cells[-1] == "Declined"
    press("Return")
    until(lambda: e.window.setup_page.id.text() == "P002")
    assert "list of P001" in e.window.setup_page.about_id.text()
    e.start()
    assert e.logged.session.study.replaces == "P001"


def test_the_chord_leaves_a_stuck_questionnaire_and_keeps_what_was_typed(lab):
    e = half_an_answer(lab)
    e.take_back("questionnaire")
    click(e.console.stage.skip)
    e.reaches("debrief", handed_over=True)
    assert e.state.study.answers == {"why": "becau"} and e.window.isHidden()
    closed = []
    e.window.closed.connect(lambda: closed.append(True))
    e.window.close()
    assert closed and not any(window.isVisible() for window in QApplication.topLevelWidgets())


def test_a_logout_gets_past_the_participants_window_and_keeps_what_was_typed(lab, tmp_path):
    half_an_answer(lab)
    QApplication.closeAllWindows()  # as Qt does when it is told to quit
    assert not any(window.isVisible() for window in QApplication.topLevelWidgets())
    assert read_log(tmp_path / "sessions" / "P001").state.study.answers == {"why": "becau"}


def test_the_set_up_names_a_figure_that_draws_nothing(lab, tmp_path):
    write_figures(tmp_path / "own", SHAPES | {"ghost": '<circle r="30" fill="none"/>'})
    banner = lab(figures="own").window.setup_page.banner
    until(banner.isVisible)
    assert "from ghost.svg, so" in banner.message.text()


def test_a_failure_brings_the_hidden_console_back_and_tells_only_it(lab, monkeypatch):
    def full_disk(writer, event):
        raise OSError(errno.ENOSPC, "No space left on device")

    e = lab()
    e.start()
    e.hand_over("consent")
    setup = e.window.setup_page
    with monkeypatch.context() as patch:
        patch.setattr(LogWriter, "append", full_disk)
        click(e.participant.consent.research)
        click(e.participant.consent.go_on)
        until(lambda: e.window.isActiveWindow() and setup.start.text() == "Resume")
    assert "No space left" in texts(setup)
    assert e.participant.passage.isVisible()
    assert e.participant.passage.text == "Einen Moment, bitte."
    e.start()
    assert e.state.study.stage == "before-consent" and e.state.study.restarts == 1
