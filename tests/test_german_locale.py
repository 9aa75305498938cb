"""A game, a study and their tables on a German computer, where 1.5 is written 1,5.

The Korean model stands in for a German one: Vosk writes its numbers alike with any model.
"""

import csv
import locale
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QLocale, Qt

from pentogame.game import events as ev
from pentogame.records.log import read_log
from pentogame.session.play.setup import GameSetup
from pentogame.ui.play.window import GameWindow
from pentogame.ui.study.window import StudyWindow
from tests.support.command import pentogame
from tests.support.connected import committed, game_in
from tests.support.experimenter import Experimenter, click, until
from tests.support.studies import write_study
from tests.support.virtual_microphone import microphone, wait_for_sound  # noqa: F401
from tests.support.voices import korean_model, require, save, say_korean  # noqa: F401

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the locale is made as on Linux")

GERMAN = "de_DE.UTF-8"


@pytest.fixture(scope="module")
def locales(tmp_path_factory):
    require(shutil.which("localedef") and Path("/usr/share/i18n/locales").is_dir(), "locales")
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / GERMAN], check=True)
    return folder


@pytest.fixture(autouse=True)
def german(locales, qapp, monkeypatch):
    """What Qt does as it starts with this locale in the environment."""
    # The model is too large to keep up on a busy computer.
    monkeypatch.setattr("pentogame.speech.recognition.HOPELESS_LAG_SECONDS", 600)
    earlier = locale.setlocale(locale.LC_ALL)
    earlier_in_qt = QLocale()
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("LOCPATH", str(locales))
        environment.setenv("LC_ALL", GERMAN)
        locale.setlocale(locale.LC_ALL, "")
        QLocale.setDefault(QLocale(GERMAN))
        assert locale.str(1.5) == QLocale().toString(1.5) == "1,5"
        yield
    locale.setlocale(locale.LC_ALL, earlier)
    QLocale.setDefault(earlier_in_qt)


def assert_words_have_measured_times(folder):
    log = read_log(folder)
    words = [s.token for s in log.state.rounds[0].steps if s.token.text != "<sil>"]
    assert any(not word.estimated and 0.05 < word.end - word.start < 2 for word in words)
    assert not [e for e in log.events if isinstance(e, ev.Notice) and "fail" in e.message]
    assert log.state.end.completed


def exported(folder, out):
    files = {}
    for kind in ("csv", "textgrid", "eaf"):
        result = pentogame("export", folder, "--to", kind, "--out", out / kind)
        assert not result.status, result
        for path in (out / kind).rglob("*.*"):
            files[path.relative_to(out)] = re.sub(rb'DATE="[^"]*"', b"", path.read_bytes())
    return files


def assert_exports_are_as_anywhere_else(folder, scratch):
    here = exported(folder, scratch / "out")
    with (scratch / "out/csv/rounds.csv").open(encoding="utf-8-sig", newline="") as table:
        assert len(list(csv.DictReader(table))) == 2
    shutil.rmtree(scratch / "out")
    locale.setlocale(locale.LC_ALL, "C")
    assert exported(folder, scratch / "out") == here


def test_a_whole_game_with_vosk(qtbot, korean_model, tmp_path):  # noqa: F811
    sound = save(tmp_path / "grün.wav", say_korean("안녕하세요"))
    setup = GameSetup(
        language="de", rounds=2, seed=3, input=sound, speech_model=korean_model, out=tmp_path / "g"
    )
    window = GameWindow(setup, start=True)
    qtbot.addWidget(window)
    window.show()
    until(lambda: window.play_screen.board.picture is not None)
    game = game_in(window)
    until(lambda: committed(game.state.round))
    for number in (1, 2):
        until(lambda n=number: window.play_screen.header.round.text().startswith(f"Round {n} "))
        qtbot.keyClick(window.play_screen, Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    until(window.end_screen.isVisible)
    window.close()
    assert_words_have_measured_times(game.folder)
    assert_exports_are_as_anywhere_else(game.folder, tmp_path)


def test_a_whole_study_with_vosk(qtbot, microphone, korean_model, tmp_path):  # noqa: F811
    study = write_study(
        tmp_path / "Größe",
        language="de",
        speech_model=str(korean_model),
        trials={"practice": 0, "main": 2, "time_limit": 600.5},
        conditions=[{"name": "verzögert", "delay": 0.25}],
    )
    window = StudyWindow(study, "P001")
    qtbot.addWidget(window)
    e = Experimenter(window)
    e.begin_trials()
    wait_for_sound(study.parent)
    microphone.play(say_korean("안녕하세요"), wait=False)
    e.sees(lambda: committed(e.round) and e.console.heard.text())
    e.pick_target()
    e.trial(2)
    e.pick_target()
    e.reaches("before-questionnaire")
    e.hand_over("questionnaire")
    form = e.participant.questionnaire
    click(form.pages[0].choices["Yes"])
    for _ in form.pages:
        click(form.go_on)
    e.reaches("debrief", handed_over=True)
    e.take_back("summary")
    window.close()
    (log,) = study.parent.rglob("events.jsonl")
    assert_words_have_measured_times(log.parent)
    assert_exports_are_as_anywhere_else(log.parent, tmp_path)
