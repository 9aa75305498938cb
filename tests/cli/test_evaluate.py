import base64
import csv
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from pentogame.evaluate.findings import Table
from tests.support.command import pentogame, refusal
from tests.support.paths import SAMPLES
from tests.support.scenes import SCENE
from tests.support.talk import corpus, logged, rounds_of

BAYES = ("--resolver", "bayes", "--jobs", 1)


@pytest.fixture(scope="module")
def sessions(tmp_path_factory):
    return corpus(tmp_path_factory.mktemp("sessions"))


def figures(*arguments):
    result = pentogame("evaluate", *arguments, "--jobs", 1, "--json")
    assert result.status == 0, result.err
    return json.loads(result.out, parse_constant=pytest.fail)


def tables(found):
    return {
        f["title"].split(":")[-1].strip(): Table(f["title"], f["columns"], f["rows"], f["note"])
        for f in found["findings"]
        if f["type"] == "table"
    }


@pytest.mark.parametrize("resolver", ["bayes", "wac", "default"])
def test_every_resolver_is_far_above_chance_on_plain_descriptions(sessions, resolver):
    found = figures(sessions, "--resolver", resolver, "--decider", "highlight")
    assert (found["rounds"], found["speakers"], found["folds"]) == (42, 3, 3)
    assert 0.4 < found["accuracy"] <= found["mrr"] <= 1 <= found["mean_rank"]
    assert found["first_mentions"]["rounds"] + found["later_mentions"]["rounds"] == 42


def test_the_table_the_json_and_the_csv_agree(sessions, tmp_path):
    found = figures(sessions, *BAYES)
    text = pentogame("evaluate", sessions, *BAYES, "--csv", tmp_path / "new" / "r.csv").out
    rows = list(csv.DictReader((tmp_path / "new" / "r.csv").read_text().splitlines()))
    assert re.search(rf"All +42 +{found['accuracy']:.3f} \[.*\] +{found['mrr']:.3f}", text)
    assert sum(float(row["reciprocal_rank"]) for row in rows) / 42 == pytest.approx(found["mrr"])
    assert list(rows[0]) == (SAMPLES / "evaluation-1.csv").read_text().splitlines()[0].split(",")
    assert found.keys() == json.loads((SAMPLES / "evaluation-1.json").read_text()).keys()


def test_a_test_set_is_not_trained_on_and_adaptation_learns_its_nicknames(sessions, tmp_path):
    nicknamed = [replace(e, tokens=(f"nick{SCENE.index(e.target)}",)) for e in rounds_of("di", 30)]
    test = ("--test", logged(tmp_path / "di", nicknamed))
    fixed, adapted = figures(sessions, *test, "--no-adapt"), figures(sessions, *test)
    assert (fixed["rounds"], fixed["folds"], fixed["intervals"]["mrr"]) == (30, 1, None)
    assert fixed["accuracy"] < 0.3 < 0.6 < adapted["later_mentions"]["accuracy"]


def test_interleaving_changes_the_order_and_nothing_else(sessions, tmp_path):
    def targets(*flags):
        figures(sessions, *BAYES, "--csv", tmp_path / "r.csv", *flags)
        return [
            row["target"] for row in csv.DictReader((tmp_path / "r.csv").read_text().splitlines())
        ]

    plain, shuffled = targets(), targets("--interleave", 0)
    assert plain != shuffled == targets("--interleave", 0)
    assert sorted(plain) == sorted(shuffled)


def test_the_prior_and_the_threshold_take_effect(sessions):
    plain = figures(sessions, *BAYES)
    assert figures(sessions, *BAYES, "--prior", "X = 0, T=0")["accuracy"] < plain["accuracy"] - 0.1
    everything = figures(sessions, *BAYES, "--decider", "N-Best", "--threshold", 0)
    assert everything["incremental"]["correctness"] == 1 > plain["incremental"]["correctness"]


def test_the_2009_paper_finds_the_shape_that_draws_silence(sessions):
    found = tables(figures(sessions, "--paper", 2009))
    one = found["deciders, with and without hesitations"]
    in_silence = dict(zip(one.columns, one.rows[-2], strict=True))
    assert len(one.columns) == 9
    assert "Shape only" in one.note
    assert in_silence["max w/ h"] > in_silence["max w/o h"]
    assert found["ANOVA"].rows[0][-1] < 0.001
    assert found["post-hoc t-tests"].rows[0][0] == "T"
    changes = {row[0]: row[2] for row in found["Change in belief over a silence"].rows}
    assert changes["T"] > 0 > changes["X"]


def test_without_word_times_the_2009_paper_says_what_needs_them(tmp_path):
    untimed = corpus(tmp_path, timed=False)
    text = pentogame("evaluate", untimed, "--paper", 2009, "--no-shape-only", "--jobs", 1).out
    assert "need word times" in " ".join(text.split())
    assert "Not shape only" in text


def test_the_2018_paper_prints_valid_json_for_wac(sessions):
    found = figures(sessions, "--paper", 2018)
    assert (found["settings"]["resolver"], found["rounds"]) == ("wac", 42)
    assert {finding["type"] for finding in found["findings"]} == {"table", "plot"}


def test_names_stay_text_and_the_report_needs_no_other_file(tmp_path):
    names = ("<script>x</script>", "=cmd()", "[bold]$\\no$\x1b[2J")
    page, rounds = tmp_path / "r.html", tmp_path / "r.csv"
    flags = ("--paper", 2009, "--report", page, "--csv", rounds, "--jobs", 1)
    text = pentogame("evaluate", corpus(tmp_path / "s", names), *flags).out
    html = page.read_text(encoding="utf-8")
    assert "[bold]$\\no$" in text
    assert "\x1b" not in text
    assert "'=cmd()" in rounds.read_text()
    assert "&lt;script&gt;" in html
    assert not re.search("<script|<link|href=|https?:", html)
    pictures = re.findall('src="data:image/svg[+]xml;base64,(.*?)"', html)
    assert len(pictures) == html.count("src=") == 5
    assert all(ElementTree.fromstring(base64.b64decode(p)).tag.endswith("svg") for p in pictures)


def test_a_narrow_terminal_continues_a_table_and_cuts_no_figure(sessions, monkeypatch):
    arguments = ("evaluate", sessions, "--paper", 2009, "--jobs", 1)
    wide = pentogame(*arguments).out
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setattr("pentogame.evaluate.output.console._in_terminal", lambda: True)
    narrow = pentogame(*arguments).out
    assert max(map(len, narrow.splitlines())) <= 60
    assert sorted(re.findall(r"\d\.\d{3}", narrow)) == sorted(re.findall(r"\d\.\d{3}", wide))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--resolver best", "choose from default, bayes, wac"),
        ("--decider best", "choose from max"),
        ("--paper 2010", "choose from 2009, 2018"),
        ("--threshold 10", "not a probability"),
        ("--prior X=2", "is for --resolver bayes"),
        ("--resolver wac --shape-only", "is for --resolver bayes"),
        ("--resolver bayes --prior X=0,5", "'5' is not a shape with a weight"),
        ("--resolver bayes --prior X=1,X=2", "twice"),
        ("--resolver bayes --prior Q=2", "no tested piece has the shape 'Q'"),
        ("--resolver bayes --prior " + ",".join(f"{s}=0" for s in "XTWFVZULPI"), "every piece"),
    ],
)
def test_bad_flags_are_refused(sessions, flags, cause):
    assert cause in refusal("evaluate", sessions, *flags.split())


@pytest.mark.parametrize("flag", ["--no-adapt", "--weight", "--threshold=0.2"])
def test_a_flag_that_changes_nothing_gets_a_warning(sessions, flag):
    result = pentogame("evaluate", sessions, *BAYES, flag)
    assert result.status == 0
    assert f"{flag.split('=')[0]} changes nothing" in result.err


def test_unsuitable_sessions_are_refused(sessions, tmp_path):
    german = logged(tmp_path / "de", rounds_of("di"), language="de")
    tangrams = logged(tmp_path / "t", rounds_of("di", scene=replace(SCENE, family="tangram")))
    mute = logged(tmp_path / "mute", [replace(rounds_of("di")[0], tokens=())])
    assert f"{german}: too few speakers" in refusal("evaluate", german)
    assert "in the language 'de'" in refusal("evaluate", sessions, "--test", german)
    assert "has tangram pieces" in refusal("evaluate", sessions, "--test", tangrams)
    assert "1 are empty" in refusal("evaluate", sessions, "--test", mute)


def test_a_speaker_on_both_sides_gets_a_warning(sessions):
    result = pentogame("evaluate", sessions, *BAYES, "--test", sessions / "session-0")
    assert (result.status, "share speakers ('ann')" in result.err) == (0, True)


def test_a_glob_after_test_is_not_quietly_trained_on(sessions):
    first, second, third = sorted(sessions.iterdir())
    assert f"whether {third} is for" in refusal("evaluate", first, "--test", second, third)
    assert figures(first, "--test", second, "--test", third, *BAYES)["rounds"] == 28
    assert figures("--test", second, first, third, *BAYES)["rounds"] == 14


def test_outputs_are_checked_before_any_session_is_read(sessions, tmp_path):
    missing, log = tmp_path / "missing", sessions / "session-0" / "events.jsonl"
    assert "is a folder" in refusal("evaluate", missing, "--report", tmp_path)
    assert "cannot write" in refusal("evaluate", missing, "--csv", log / "r.csv")
    assert "so it is kept" in refusal("evaluate", missing, "--csv", log)
    assert "both name" in refusal("evaluate", missing, "--csv", missing, "--report", missing)
