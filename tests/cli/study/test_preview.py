import json
import re

import pytest

from pentogame.study.file.reading import read_study
from pentogame.study.schedule import schedule
from pentogame.study.texts import default_texts, interface_texts
from tests.support.command import pentogame, refusal
from tests.support.studies import write_study


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_new_study_is_valid_as_it_is(tmp_path, language):
    assert pentogame("study", "new", tmp_path / "my pilot", "--language", language).status == 0
    path = tmp_path / "my pilot" / "study.toml"
    study = read_study(path).study
    assert (study.name, study.language) == ("my-pilot", language)
    assert study.texts.model_dump() == default_texts(language)
    assert [bool(prompt.sound) for prompt in study.prompts] == [language == "en"] * 4
    result = pentogame("study", "preview", path)
    assert result.status == 0 and "2 practice and 12 main trials" in result.out
    assert "still the draft" in result.err


def test_the_examples_optional_condition_and_labels_work_once_uncommented(tmp_path):
    pentogame("study", "new", tmp_path)
    path = tmp_path / "study.toml"
    top, rest = path.read_text(encoding="utf-8").split("[trials]\n")
    rest = re.sub(r"(?m)^# (\[\[conditions|[\w-]+ = )", r"\1", rest)
    path.write_text(f"{top}[trials]\n{rest}", encoding="utf-8")
    study = read_study(path).study
    assert study.conditions[2].highlight and study.labels.keys() == interface_texts("en").keys()


def test_new_overwrites_nothing(tmp_path):
    own = tmp_path / "prompts" / "okay.wav"
    own.parent.mkdir()
    own.write_bytes(b"ours")
    pentogame("study", "new", tmp_path)
    first = (tmp_path / "study.toml").read_bytes()
    assert "a study here already" in refusal("study", "new", tmp_path)
    assert "name a folder" in refusal("study", "new", own)
    assert (own.read_bytes(), (tmp_path / "study.toml").read_bytes()) == (b"ours", first)


def test_preview_prints_the_schedule_that_a_session_follows(tmp_path):
    path = write_study(tmp_path, conditions=[{"name": "[red]a"}, {"name": "b", "wrong_picks": 1}])
    shown = json.loads(pentogame("study", "preview", path, "--list", 2, "--json").out)
    plan = schedule(read_study(path).study, 2)
    assert [(t["condition"], t["target"], t["decoy"]) for t in shown["trials"]] == [
        (p.trial.condition, p.target, p.trial.decoy) for p in plan
    ]
    assert {order[0]["condition"] for order in shown["lists"]} == {"[red]a", "b"}
    assert "[red]a, b" in pentogame("study", "preview", path).out
    assert "has the lists 1 to 2" in refusal("study", "preview", path, "--list", 3)


def test_preview_says_what_a_third_language_lacks(tmp_path):
    path = write_study(tmp_path, language="sv", texts={"debrief": "Tack!"})
    warnings = pentogame("study", "preview", path).err
    assert "texts.instructions" in warnings and "texts.debrief" not in warnings
    assert "no words recognised" in warnings


def test_preview_refuses_what_is_no_study_file(tmp_path):
    assert "No such file" in refusal("study", "preview", tmp_path / "study.toml")
    assert "it is a folder" in refusal("study", "preview", tmp_path)
