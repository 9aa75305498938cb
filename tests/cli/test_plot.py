"""`pentogame plot`, and the means and intervals that it draws."""

import pytest
from PIL import Image

from pentogame.evaluate.repetition import Observation, changes_of, curves_of
from pentogame.records.ledger import products
from pentogame.session import commands
from tests.support.command import pentogame, refusal
from tests.support.lab import Lab
from tests.support.paths import SAMPLES
from tests.support.recorded import recorded, table
from tests.support.studies import write_study


def words_curve(*rounds):
    observations = [Observation(unit, "a", times, {"words": n}) for unit, times, n in rounds]
    return curves_of(observations, ["a"])


def test_more_rounds_of_the_same_speakers_neither_narrow_the_interval_nor_weigh_more():
    once = [(f"u{number}", 1, float(number)) for number in range(12)]
    (point,) = words_curve(*once)["words"]["a"].values()
    (again,) = words_curve(*once * 20, *[once[0]] * 500)["words"]["a"].values()
    assert point.estimate == again.estimate
    # The normal interval of 0 to 11 is 5.5 ± 1.95.
    assert point.estimate.interval == pytest.approx((3.55, 7.45), abs=0.2)


def test_the_change_is_within_units_that_have_both_ends():
    rounds = [("u1", 1, 10), ("u1", 3, 8), ("u2", 1, 30), ("u2", 3, 28), ("left", 1, 99)]
    (row,) = changes_of(words_curve(*rounds)).rows
    assert row == ["words", "a", "1 to 3", 2, 20, 18, -2, -2, -2]


def test_a_study_is_drawn_by_condition_without_practice_flags_or_those_who_declined(tmp_path):
    conditions = [{"name": "_plain"}, {"name": "$x^$ & =y"}]
    trials = {"practice": 1, "main": 8, "repeats": 2}
    study = write_study(tmp_path, conditions=conditions, trials=trials)
    for name in ("P01", "P02"):
        lab = Lab(study, tmp_path / "s" / name, name).begin()
        lab.play_trials()
    lab.send(commands.Flag(round=9, reason="noise"))
    recorded(tmp_path / "s" / "P03", research=False)
    out = tmp_path / "out"
    result = pentogame("plot", tmp_path / "s", "--out", out)
    assert "15 rounds, 2 units" in result.out and "no consent to research: 1 session" in result.out
    means = table(out, "means")
    assert list(means.columns) == list(table(SAMPLES, "means-1").columns)
    assert set(means.measure) == {"words", "time", "accuracy", "first_words", "speech_onset"}
    assert set(means.query("measure == 'accuracy'")["mean"]) == {1}
    picture = (out / "words.svg").read_text("utf-8")
    assert ">_plain<" in picture and ">$x^$ &amp; =y<" in picture
    assert Image.open(out / "time.png").width > 1000
    assert (out / "plots.html").read_text("utf-8").count("<img") == 5
    assert len(products()[0].speakers) == 2
    assert "already holds files" in refusal("plot", tmp_path / "s", "--out", out)


def test_with_nothing_to_draw_it_says_so(tmp_path):
    folder = recorded(tmp_path / "P01", research=False)
    assert "nothing to plot" in refusal("plot", folder, "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_descriptions_shorten_in_hawkins(corpora, tmp_path):
    pentogame("import", "hawkins", corpora / "hawkins", "--out", tmp_path / "s")
    pentogame("plot", tmp_path / "s", "--out", tmp_path / "out")
    words = table(tmp_path / "out", "means").query("measure == 'words'")
    assert list(words["mean"]) == pytest.approx([16.1, 9.9, 6.5, 4.6, 4.0, 3.5], abs=0.05)
    assert list(words.units) == [62, 62, 62, 61, 61, 61]
