"""Two people at one computer, through the real windows."""

import csv

import pytest

from pentogame.records.examples import read_examples
from pentogame.records.log import read_log
from pentogame.ui.study.participant.window import CHORD
from pentogame.ui.study.window import StudyWindow
from tests.support.command import pentogame
from tests.support.experimenter import click, press, type_text, until
from tests.support.pairs import PairExperimenter, write_pair_study
from tests.support.virtual_microphone import microphone  # noqa: F401
from tests.support.voices import LJSPEECH, say

QUESTION = [{"id": "easy", "text": "Was it easy?", "choices": ["Yes", "No"]}]


@pytest.fixture
def pair_lab(qapp, microphone, tmp_path, monkeypatch):  # noqa: F811
    monkeypatch.setattr("pentogame.session.rounds.base.RESULT_SECONDS", 0.4)
    windows = []

    def open_window(participant=None, **condition):
        trials = {"practice": 0, "main": 2}
        study = write_pair_study(tmp_path, condition, trials=trials, questionnaire=QUESTION)
        windows.append(StudyWindow(study, participant))
        return PairExperimenter(windows[-1])

    yield open_window
    for window in windows:
        window.close()
        window.deleteLater()


def write(e, person, text):
    """The keyboard comes to the describer by itself. The matcher takes it, as a click would."""
    if person == e.watched.round.seats.picking:
        e.seat(person).activateWindow()
    until(e.seat(person).pair.chat.entry.hasFocus)
    count = len(e.watched.round.messages)
    type_text(text)
    press("Return")
    e.sees(lambda: len(e.watched.round.messages) > count)


def table(folder, name):
    with (folder / f"{name}.csv").open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_a_typed_session_from_consent_to_tables(pair_lab, tmp_path):
    e = pair_lab(chat=True, roles="by-trial", layouts="own", tentative_picks="shown")
    e.begin_trials()
    folder = e.window.host.folder
    first, second = e.seat("speaker").pair, e.seat("listener").pair
    target = first.board.picture.target
    assert target and not second.board.picture.target
    assert first.board.picture.scene != second.board.picture.scene
    write(e, "speaker", "The <b>red</b> one")
    assert second.chat.lines.toPlainText() == "Partner: The <b>red</b> one"
    write(e, "listener", "this?")
    assert e.console.heard.text() == "P002: this?\nP001: The <b>red</b> one"
    assert e.console.board.picture.belief and not e.console.board.picture.target
    until(first.chat.entry.hasFocus)
    e.choose("listener", target)
    e.sees(lambda: first.board.picture.question == target)
    click(second.confirm)
    e.trial(2)

    write(e, "listener", "blue")
    target = second.board.picture.target
    wrong = next(piece for piece in e.round.scene.ids if piece != target)
    e.choose("speaker", wrong)
    e.choose("speaker", wrong)
    e.reaches("before-questionnaire")
    assert first.board.picture.target == target and second.board.picture.ruled_out == (wrong,)

    press("Return")
    for person, answer in (("speaker", "Yes"), ("listener", "No")):
        seat = e.seat(person)
        until(lambda seat=seat: seat.isActiveWindow() and seat.questionnaire)
        click(seat.questionnaire.pages[0].choices[answer])
        click(seat.questionnaire.go_on)
    e.reaches("debrief", handed_over=True)
    press(CHORD)
    until(lambda: e.window.summary_page.title.text() == "P001 and P002 completed the study")
    until(lambda: read_log(folder).state.end)

    out = tmp_path / "tables"
    assert pentogame("export", folder, "--to", "csv", "--out", out).status == 0
    columns = ("speaker", "matcher", "text", "matcher_text", "outcome")
    assert [tuple(row[name] for name in columns) for row in table(out, "rounds")] == [
        ("P001", "P002", "the b red b one", "this", "found"),
        ("P002", "P001", "blue", "", "missed"),
    ]
    answers = [(row["person"], row["answer"]) for row in table(out, "questionnaire")]
    assert answers == [("P001", "Yes"), ("P002", "No")]
    assert len(read_examples([folder]).examples) == 2


def test_a_closed_session_is_resumed_by_the_same_two(pair_lab):
    e = pair_lab(chat=True)
    e.begin_trials()
    write(e, "speaker", "the red one")
    e.window.close()
    e = pair_lab("P001", chat=True)
    page = e.window.setup_page
    until(lambda: page.start.text() == "Resume")
    assert page.partner_id.text() == "P002" and not page.partner_id.isEnabled()
    e.start()
    press("Space")
    e.trial(2)
    assert e.watched.round.trial.resumed and not e.seat("listener").pair.chat.lines.toPlainText()
    write(e, "speaker", "again")


def test_each_has_their_own_microphone_recording_and_words(pair_lab, microphone, monkeypatch):  # noqa: F811
    for name, value in microphone.add_headsets("left", "right").items():
        monkeypatch.setenv(name, value)
    clips = {"left": say("the red cross"), "right": say("the blue one", voice=LJSPEECH)}
    e = pair_lab()
    page = e.window.setup_page
    for field, name in ((page.microphone, "left"), (page.partner_microphone, "right")):
        until(lambda names=field.names, name=name: names.findData(name) >= 0)
        field.names.setCurrentIndex(field.names.findData(name))
    e.begin_trials()
    folder = e.window.host.folder
    until(lambda: min(path.stat().st_size for path in folder.glob("*.wav")) > 1000)
    for name, clip in clips.items():
        microphone.play(clip, wait=False, room=name)
    until(lambda: {"red", "blue"} <= set(e.watched.round.tokens))
    assert "red" in e.watched.round.tokens_of("speaker")
    assert "blue" in e.watched.round.tokens_of("listener")
    assert e.seat("listener").has_input and not e.seat("speaker").has_input
    kinds = [(event.type, getattr(event, "by", None)) for event in read_log(folder).events]
    assert kinds.index(("consent", "listener")) < kinds.index(("audio", "speaker"))
    assert ("audio", "listener") in kinds


def test_one_microphone_for_both_is_refused_before_anyone_is_enrolled(pair_lab, tmp_path):
    e = pair_lab()
    press("Return")
    until(lambda: "a microphone of their own" in e.window.setup_page.banner.message.text())
    assert not list(tmp_path.glob("sessions/P*"))
