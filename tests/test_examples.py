"""The example studies run as they are. The speech is synthetic."""

import csv
import json
import signal
from collections import Counter

import pytest

from pentogame.study.file.reading import read_study
from pentogame.study.file.template import examples
from pentogame.study.schedule import schedule
from tests.support.command import pentogame
from tests.support.pilot import run_wizard
from tests.support.virtual_microphone import microphone  # noqa: F401

PILOT = "tests.support.switching_pilot"


def example(name, folder):
    assert pentogame("study", "new", folder, "--example", name).status == 0
    return folder / "study.toml"


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", examples())
def test_an_example_lacks_only_an_approved_consent(name, tmp_path):
    result = pentogame("study", "preview", example(name, tmp_path), "--json")
    assert json.loads(result.out)["trials"]
    assert ["still the draft" in line for line in result.err.splitlines()] == [True]


def test_each_picture_meets_each_partner_with_a_kept_and_a_broken_precedent(tmp_path):
    study = read_study(example("partner-switch", tmp_path)).study
    cells = Counter()
    for number in range(1, 5):
        last_names = {}
        for planned in schedule(study, number):
            trial = planned.trial
            if precedent := trial.item["precedent"]:
                assert (last_names[planned.target] == trial.stimulus.text) == (precedent == "kept")
                cells[planned.target, trial.stimulus.text, trial.partner, precedent] += 1
            last_names[planned.target] = trial.stimulus and trial.stimulus.text
    assert list(cells.values()) == [1] * 8 * 2 * 2


def test_partner_switch_survives_a_kill_and_its_tables_line_up(microphone, tmp_path):  # noqa: F811
    study = example("partner-switch", tmp_path)
    text = study.read_text(encoding="utf-8")
    hurried = text.replace("fixation = 0.5", "fixation = 0.05").replace("preview = 1.0", "")
    study.write_text(hurried, encoding="utf-8")

    assert run_wizard(study, microphone, "shown 24", signal.SIGKILL, PILOT) == -signal.SIGKILL
    assert run_wizard(study, microphone, "debrief", signal.SIGTERM, PILOT) == 0
    out = tmp_path / "tables"
    assert pentogame("export", tmp_path / "sessions", "--to", "csv", "--out", out).status == 0

    listed = dict(enumerate(rows(tmp_path / "trials.csv"), 2))
    rounds = rows(out / "rounds.csv")
    assert Counter(row["outcome"] for row in rounds) == {"found": 30, "interrupted": 1}
    assert {int(row["list_row"]) for row in rounds} == {
        number for number, row in listed.items() if not row["list"] or "1" in row["list"]
    }
    listening = {row["round"]: row for row in rows(out / "listening.csv")}
    for row in rounds:
        source = listed[int(row["list_row"])]
        for column in ("target", "set", "precedent"):
            assert row[column] == source[column]
        partners = {"practice": "", "test 2": "Partner B", "describing": "Partner B"}
        assert row["partner"] == partners.get(source["block"], "Partner A")
        heard = listening.get(row["round"])
        assert (heard["description"] if heard else "") == source["description"]
        if heard and row["outcome"] == "found":
            assert heard["response"] == source["target"] and float(heard["rt_description"]) > 0
    assert {row["round"] for row in rows(out / "pointer.csv")} >= {"1", "25"}
    assert rounds[-1]["round"] in {row["round"] for row in rows(out / "words.csv")}
    assert [row["answer"] for row in rows(out / "questionnaire.csv")][:1] == ["Yes"]
