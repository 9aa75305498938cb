import io
import json
import shutil

import pytest
from filelock import FileLock

from pentogame.errors import InputError
from pentogame.records.examples import read_examples
from pentogame.records.ledger import note_product, products, withdrawn_speakers
from pentogame.resolve.manifest import read_manifest
from pentogame.study.file.reading import read_study
from pentogame.study.participants.enrolment import enrol, participants
from tests.support.command import pentogame, refusal
from tests.support.paths import SAMPLES
from tests.support.studies import write_study
from tests.support.taking_part import take_part


@pytest.fixture
def file(tmp_path):
    file = read_study(write_study(tmp_path / "lab", conditions=[{"name": "a"}, {"name": "[b]"}]))
    take_part(file, "P1", flag=2)
    take_part(file, "P2", "unfinished")
    take_part(file, "P3", "declined")
    return file


def progress(file, *flags):
    return json.loads(pentogame("study", "progress", file.path, "--json", *flags).out)


def test_progress_counts_by_condition_and_list(file):
    found = progress(file)
    sample = json.loads((SAMPLES / "progress-1.json").read_text())
    for key in ("conditions", "lists", "participants"):
        assert found[key][0].keys() >= sample[key][0].keys()
    assert (found.keys(), found["statuses"]) == (sample.keys(), sample["statuses"])
    assert sum(c["trials"] for c in found["conditions"]) == 5
    assert sum(c["usable"] for c in found["conditions"]) == len(read_examples([file.data]).examples)
    assert [row["to_replace"] for row in found["lists"]] == [["P3"], []]
    assert "[b]" in pentogame("study", "progress", file.path).out


def test_progress_follows_a_log_that_grows(file):
    assert progress(file)["participants"][0]["flagged"] == 1
    with (file.data / "P1" / "events.jsonl").open("a") as log:
        log.write('{"type":"flag","round":3,"reason":"door"}\n')
    assert progress(file)["participants"][0]["flagged"] == 2


def test_one_participants_quality(file):
    assert "[b]cough[/b]" in pentogame("study", "progress", file.path, "--participant", "p1").out
    assert progress(file, "--participant", "P2")["quality"]["interruptions"] == 1
    assert "no participant 'P7'" in refusal("study", "progress", file.path, "--participant", "P7")


def test_check_tells_a_session_that_can_be_resumed(file):
    states = [line.split()[-1] for line in pentogame("check", file.data).out.splitlines()[1:]]
    assert states == ["whole", "resumable", "whole"]


def test_training_says_what_it_left_out(file, tmp_path):
    log = take_part(file, "P4").folder / "events.jsonl"
    log.write_text(log.read_text().replace('"research":true', '"research":false'))
    result = pentogame("train", file.data, "--out", tmp_path / "model")
    assert "5 without research consent, 2 practice, 1 flagged, 1 interrupted" in result.err
    assert "from 4 rounds" in result.out


def test_a_study_without_a_speech_model_cannot_train_and_is_told_why(tmp_path):
    file = read_study(write_study(tmp_path))
    take_part(file, "P1", words="")
    assert "without a speech model" in refusal("train", file.data, "--out", tmp_path / "model")


def test_two_studies_of_one_name_keep_their_participants_apart(file, tmp_path):
    twin = read_study(write_study(tmp_path / "twin"))
    take_part(twin, "P1")
    assert len({e.speaker for e in read_examples([file.data, twin.data]).examples}) == 3
    pentogame("train", twin.data, "--out", tmp_path / "twins-model")
    assert "twins-model" not in pentogame("study", "withdraw", file.path, "P1", "--yes").out


def test_withdrawal_removes_the_data_and_names_what_was_made_of_it(file, tmp_path, monkeypatch):
    pentogame("train", file.data, "--out", tmp_path / "far")
    pentogame("train", file.data / "P2", "--out", tmp_path / "unaffected")
    pentogame(
        "evaluate", file.data, "--resolver", "bayes", "--jobs", 1, "--csv", tmp_path / "e.csv"
    )
    note_product("export", tmp_path / "corpus", products()[0].speakers)
    shutil.copytree(tmp_path / "far", file.path.parent / "copied")
    shutil.copytree(file.data / "P1", file.data / "backup" / "first")
    monkeypatch.setattr("sys.stdin", io.StringIO("p1\n"))
    result = pentogame("study", "withdraw", file.path, "P1")
    assert result.status == 0
    for named in ("far\n", "copied\n", "e.csv\n", "corpus  (moved or deleted"):
        assert named in result.out
    assert "unaffected" not in result.out
    assert {log.parent.name for log in file.data.rglob("*.jsonl")} == {"P2", "P3"}
    with pytest.raises(InputError, match="has withdrawn"):
        enrol(file, "p1")
    assert enrol(file, "P4").replaces == "P1"
    assert "copied" in pentogame("study", "withdraw", file.path, "P1").out


def test_data_that_comes_back_from_a_backup_is_noticed_and_can_be_removed(file, tmp_path):
    shutil.copytree(file.data / "P1", tmp_path / "backup")
    pentogame("study", "withdraw", file.path, "P1", "--yes")
    shutil.copytree(tmp_path / "backup", file.data / "P1")
    assert "P1 withdrew, but" in progress(file)["warnings"][0]
    pentogame("study", "withdraw", file.path, "P1", "--yes")
    assert not (file.data / "P1").exists()


def test_a_backup_of_one_who_withdrew_is_neither_trained_on_nor_exported(file, tmp_path):
    backup = shutil.copytree(file.data, tmp_path / "backup")
    pentogame("study", "withdraw", file.path, "P1", "--yes")
    trained = pentogame("train", backup, "--out", tmp_path / "model")
    assert f"{backup / 'P1'}, whose participant withdrew" in trained.err
    (speaker,) = read_manifest(tmp_path / "model").speakers
    assert ":P2:" in speaker
    exported = pentogame("export", backup, "--to", "textgrid", "--out", tmp_path / "out")
    assert "P1 is left out" in exported.err
    assert [path.stem for path in (tmp_path / "out").iterdir()] == ["P2"]


@pytest.mark.parametrize("typed", ["", "yes\n", "P2\n"])
def test_nothing_goes_unless_the_id_is_typed(file, monkeypatch, typed):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    assert pentogame("study", "withdraw", file.path, "P1").status == 2
    assert participants(file)[0].status == "completed"


def test_withdrawal_spares_a_running_session_and_other_peoples_data(file):
    with FileLock(file.data / "P2" / ".lock"):
        assert "is running" in refusal("study", "withdraw", file.path, "P2", "--yes")
    shutil.move(file.data / "P3", file.data / "P1")
    assert "more than P1's data" in refusal("study", "withdraw", file.path, "P1", "--yes")


def test_withdrawal_follows_a_session_that_is_linked_from_another_disk(file, tmp_path):
    shutil.move(file.data / "P1", tmp_path / "disk")
    (file.data / "P1").symlink_to(tmp_path / "disk")
    assert pentogame("study", "withdraw", file.path, "P1", "--yes").status == 0
    assert not (tmp_path / "disk").exists()
    assert not (file.data / "P1").is_symlink()


def test_a_damaged_ledger_stops_neither_training_nor_a_withdrawal(file, own_data_folder):
    (own_data_folder / "ledger.json").write_text("{")
    trained = pentogame("train", file.data, "--out", file.path.parent / "near")
    assert (trained.status, "not in the ledger" in trained.err) == (0, True)
    result = pentogame("study", "withdraw", file.path, "P1", "--yes")
    assert ("near" in result.out, "ledger.json: damaged" in result.err) == (True, True)


def test_the_first_ledger_format_reads_and_a_rebuilt_product_leaves_it(own_data_folder, tmp_path):
    shutil.copy(SAMPLES / "ledger-1.json", own_data_folder / "ledger.json")
    (old,) = products()
    note_product("export", tmp_path, old.speakers)
    assert len(products()) == 2
    note_product("export", tmp_path, ["take:r1"])
    assert products() == [old]
    assert withdrawn_speakers() == {"study:pilot:P002:9b04d7"}
