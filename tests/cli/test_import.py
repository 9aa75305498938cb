from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from pentogame.cli.importing import import_corpus
from pentogame.errors import InputError
from pentogame.records.folders import find_sessions
from tests.support import native


def run(corpus, source, out):
    app = typer.Typer()
    app.command()(import_corpus)
    return CliRunner().invoke(app, [corpus, str(source), "--out", str(out)], catch_exceptions=False)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def source(tmp_path):
    return native.hawkins(tmp_path / "source")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def test_the_summary_is_the_result_and_each_skipped_round_a_warning(source, out):
    result = run("hawkins", source, out)
    assert sorted(path.name for path in out.iterdir()) == ["hawkins-g1", "hawkins-g2"]
    assert "Speakers: 2\nRounds: 4\nWords: 12\nSkipped rounds: 2\n" in result.stdout
    assert "Skipped hawkins-g1, round 3: the director's text has no letters" in result.stderr
    assert "100%" in result.stderr
    assert "100%" not in result.stdout


@pytest.mark.parametrize("first_place", [".", "earlier"])
def test_a_second_import_changes_nothing(source, out, first_place):
    run("hawkins", source, out / first_place)
    before = contents(out)
    with pytest.raises(InputError, match="hawkins-g1: it is there already"):
        run("hawkins", source, out)
    assert contents(out) == before


def test_corpora_can_share_a_folder(source, out, tmp_path):
    run("hawkins", source, out)
    run("TAKE-CV", native.takecv(tmp_path / "camera"), out)
    assert len(find_sessions([out])) == 4


def test_damage_in_the_last_session_leaves_nothing(source, out):
    native.put(source / "tangramsSequential.csv", native.HAWKINS.replace(",L,L,", ",L,?,"))
    with pytest.raises(InputError, match="line 8: clickedObj"):
        run("hawkins", source, out)
    assert not out.exists()


def test_a_disk_that_fills_up_leaves_nothing(source, out, monkeypatch):
    rename = Path.rename

    def fail_on_the_second(path, target):
        if path.name == "hawkins-g2":
            raise OSError(28, "No space left on device")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", fail_on_the_second)
    with pytest.raises(InputError, match="cannot write there: No space left"):
        run("hawkins", source, out)
    assert not contents(out)


def test_a_name_in_the_corpus_cannot_lead_out_of_the_folder(source, out):
    native.put(source / "tangramsSequential.csv", native.HAWKINS.replace("g2,", "../../x,"))
    run("hawkins", source, out)
    assert [folder.name for folder in find_sessions([out])] == ["hawkins-g1", "hawkins-x"]


def test_wrong_arguments_are_named(source, out):
    with pytest.raises(InputError, match="no corpus 'tak'; choose from take, takecv"):
        run("tak", source, out)
    with pytest.raises(InputError, match="nowhere: there is no such folder"):
        run("take", source / "nowhere", out)
    with pytest.raises(InputError, match="it is a file, but sessions need a folder"):
        run("hawkins", source, source / "tangramsSequential.csv")
