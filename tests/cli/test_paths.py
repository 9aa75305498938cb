"""Arguments arrive unexpanded here, as they do from the shells of Windows."""

import shutil
from pathlib import Path

import pytest
import typer

from pentogame.cli.options import Sessions
from pentogame.cli.paths import expand_paths_of
from tests.support.command import pentogame, refusal


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    for name in ("P001", "P002", "P[1]"):
        (tmp_path / name).mkdir()
    return tmp_path


def parsed(*arguments):
    app = typer.Typer()
    given = {}

    @app.command()
    def command(
        sessions: Sessions, out: Path | None = None, player: str = "", input: str = "mic"
    ) -> None:
        given.update(sessions=sessions, out=out, player=player, input=input)

    expand_paths_of(app)
    app(list(arguments), standalone_mode=False)
    return given


def test_sessions_may_be_patterns_below_the_home_folder(home):
    given = parsed("~/P00?", "P[1]*", "none*", "--out", "~/P*", "--input", "~/a.wav")
    assert given["sessions"] == [home / "P001", home / "P002", Path("P[1]"), Path("none*")]
    assert (given["out"], given["input"]) == (home / "P*", str(home / "a.wav"))


@pytest.mark.parametrize("name", ["*", "~", "P00?", "%HOME%", "$HOME"])
def test_a_players_name_stays_text(name):
    assert parsed("P001", "--player", name)["player"] == name


def test_a_pattern_for_one_path_must_match_one():
    assert "P0*: it matches 2 names" in refusal("resolve", "P0*")


def test_the_command_itself_expands_them(home):
    shutil.copytree(Path(__file__).parents[1] / "samples" / "log-1", home / "P001" / "log")
    assert pentogame("check", "~/P001/l*").status == 0
    assert pentogame("study", "new", "~/pilot").status == 0
    assert (home / "pilot").is_dir() and not (home / "~").exists()
