import pytest

from pentogame.ui.study.window import StudyWindow
from tests.support.experimenter import Experimenter
from tests.support.studies import write_study
from tests.support.virtual_microphone import microphone  # noqa: F401


@pytest.fixture
def lab(qapp, microphone, tmp_path, monkeypatch):  # noqa: F811
    """Opens the set-up page. No German recogniser is shipped, so sessions open quickly."""
    monkeypatch.setattr("pentogame.session.rounds.base.RESULT_SECONDS", 0.4)
    windows = []

    def open_window(participant=None, **study):
        study = {"language": "de", "trials": {"practice": 0, "main": 2}} | study
        windows.append(StudyWindow(write_study(tmp_path, **study), participant))
        return Experimenter(windows[-1])

    yield open_window
    for window in windows:
        window.close()
        window.deleteLater()
