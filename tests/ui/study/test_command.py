"""`pentogame wizard` refuses bad input before a window opens."""

from pentogame.study.file.reading import read_study
from tests.support.command import refusal
from tests.support.studies import write_study
from tests.support.taking_part import take_part


def test_a_faulty_study_file_is_named(tmp_path):
    message = refusal("wizard", write_study(tmp_path, trials={"main": 0}))
    assert "study.toml" in message and "trials.main" in message


def test_an_id_that_is_malformed_or_used_is_refused(tmp_path):
    path = write_study(tmp_path)
    take_part(read_study(path), "P001")
    assert "cannot be an ID" in refusal("wizard", path, "--participant", "../Ann Lee")
    assert "P001 has completed the study" in refusal("wizard", path, "--participant", "p001")
