"""The demo session that the checkout and the wheel carry."""

import shutil

from pentogame.locations import demo_session
from pentogame.records.examples import read_examples
from pentogame.records.log import read_log
from tests.support.command import pentogame
from tests.support.played import SAMPLE


def test_it_is_small_marked_and_has_something_of_everything():
    log = read_log(demo_session())
    assert "synthetic" in log.header.note and "synthetic" in log.folder.name
    assert {"revoke", "ask", "paused"} <= {event.type for event in log.events}
    assert log.state.end.completed and "<sil>" in log.state.rounds[0].tokens[:-1]
    assert sum(path.stat().st_size for path in log.folder.iterdir()) < 1_500_000


def test_training_leaves_it_out_and_says_so(tmp_path):
    shutil.copytree(demo_session(), tmp_path / "sessions" / "renamed")
    trained = pentogame("train", tmp_path / "sessions", "--out", tmp_path / "model")
    assert "5 from the demo, which is synthetic speech" in trained.err
    assert not (tmp_path / "model").exists()
    assert read_examples([demo_session(), SAMPLE]).examples == read_examples([SAMPLE]).examples
