"""The two panels that go over a session again."""

import pytest
from PySide6.QtCore import QObject

from pentogame.locations import demo_session
from pentogame.records.log import read_log
from pentogame.resolve.manifest import SHIPPED_MODELS
from pentogame.ui.replay.what_if import WhatIfPanel
from pentogame.ui.replay.word_meaning import WordMeaningPanel
from pentogame.ui.worker import Worker
from tests.support.histories import played_game

DEMO = read_log(demo_session())


@pytest.fixture
def panel(shown):
    owner = QObject()
    worker = Worker(owner)

    def make(kind, log=DEMO):
        made = shown(kind(worker), (450, 600))
        made.open_session(log)
        assert made.width() == 450
        return made

    yield make
    worker.finish()


def choose(field, key):
    field.setCurrentIndex(field.findData(key))
    field.activated.emit(field.currentIndex())


def run(qtbot, what_if):
    what_if.button.click()
    qtbot.waitUntil(lambda: what_if.button.text() == "Run", timeout=30_000)


def test_another_resolver_shows_beside_the_original_and_changes_no_file(qtbot, panel):
    files = {path: path.read_bytes() for path in DEMO.folder.iterdir()}
    what_if = panel(WhatIfPanel)
    what_if.show_moment(DEMO.state)
    choose(what_if.fields.resolver, "bayes")
    run(qtbot, what_if)
    assert what_if.board.picture.scene == DEMO.state.round.scene
    assert what_if.board.picture.belief != DEMO.state.round.belief
    assert "dragon" in what_if.words.accessibleDescription()
    assert what_if.cells["accuracy"][0].text() == "100%"
    assert all(cell.text() != "–" for cells in what_if.cells.values() for cell in cells)
    assert files == {path: path.read_bytes() for path in DEMO.folder.iterdir()}


def test_a_cancelled_run_leaves_nothing_and_the_next_one_works(qtbot, panel):
    what_if = panel(WhatIfPanel)
    choose(what_if.fields.words, "moonshine")
    what_if.button.click()
    assert what_if.progress.isVisible()
    what_if.button.click()
    assert what_if.result is None and what_if.message.text() == "Cancelled."
    choose(what_if.fields.words, "")
    run(qtbot, what_if)
    assert what_if.result.choices.engine is None


def test_what_does_not_suit_is_said(qtbot, panel, tmp_path):
    what_if = panel(WhatIfPanel, played_game(tmp_path, ["describe", "wait"]))
    assert what_if.fields.words.currentText() == "No audio"
    what_if.fields.model.choose(SHIPPED_MODELS / "en-tangram")
    run(qtbot, what_if)
    assert "not for a pentomino board" in what_if.message.text() and what_if.result is None


def test_the_last_word_that_was_clicked_is_explained(qtbot, panel):
    meaning = panel(WordMeaningPanel)
    meaning.explain(DEMO.state, 0)
    meaning.explain(DEMO.state, 1)
    qtbot.waitUntil(lambda: meaning.meaning is not None, timeout=30_000)
    assert meaning.title.text() == "“dragon” in round 5"
    assert "after adapting to 4 rounds" in meaning.ability.text()
    choose(meaning.resolver, "bayes")
    qtbot.waitUntil(lambda: "does not adapt" in meaning.ability.text(), timeout=30_000)
    meaning.model.choose(SHIPPED_MODELS / "de-pentomino")
    qtbot.waitUntil(lambda: "language 'de'" in meaning.message.text(), timeout=30_000)
