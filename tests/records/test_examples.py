import shutil

import pytest

from pentogame.errors import InputError
from pentogame.records.examples import examples_of, read_examples
from pentogame.records.log import read_log
from tests.support.played import SAMPLE, session


def test_an_example_holds_the_last_hypothesis():
    (example,) = examples_of(read_log(SAMPLE))
    assert example.tokens == ("ähm", "<sil>", "kreuz")
    assert (example.target, example.speaker) == ("p1", "Beispiel")


def test_only_finished_rounds_with_words_count(tmp_path):
    session(
        tmp_path / "game",
        ("<sil> red <sil> cross <sil>", "found"),
        ("blue", "missed"),
        ("<sil>", "found"),
        ("pass", "skipped"),
        ("slow", "timeout"),
        ("stop", "interrupted"),
        ("crash", None),
    )
    found = read_examples([tmp_path])
    kept = [" ".join(example.tokens) for example in found.examples]
    assert kept == ["red <sil> cross", "blue", "pass", "slow"]
    assert found.empty_rounds == 1


def test_speakers_of_different_corpora_and_unnamed_players_stay_apart(tmp_path):
    for corpus in ("take", "takecv"):
        header = {"kind": "corpus", "corpus": corpus, "credit": corpus.upper(), "language": "de"}
        session(tmp_path / corpus, ("rot", "found"), speaker="r1", **header)
    session(tmp_path / "monday", ("red", "found"))
    found = read_examples([tmp_path])
    assert [example.speaker for example in found.examples] == ["monday", "take:r1", "takecv:r1"]
    assert (found.languages, found.credits) == (("de", "en"), ("TAKE", "TAKECV"))


def test_a_speakers_sessions_come_in_the_order_in_which_they_were_played(tmp_path):
    session(tmp_path / "a", ("later", "found"), speaker="s", started="2026-01-05T09:30:00+00:00")
    session(tmp_path / "b", ("other", "found"), speaker="t", started="2026-01-05T09:15:00+00:00")
    session(tmp_path / "c", ("first", "found"), speaker="s", started="2026-01-05T10:00:00+01:00")
    assert [e.tokens[0] for e in read_examples([tmp_path]).examples] == ["first", "later", "other"]


def test_a_copied_session_is_not_counted_twice(tmp_path):
    shutil.copytree(SAMPLE, tmp_path / "backup")
    with pytest.raises(InputError, match="backup: a copy of"):
        read_examples([SAMPLE, tmp_path])
