import json
import shutil

import typer
from typer.testing import CliRunner

from pentogame.cli.check import check
from pentogame.errors import InputError
from tests.support.paths import SAMPLES
from tests.support.played import SAMPLE, session


def run(*arguments):
    app = typer.Typer()
    app.command()(check)
    return CliRunner().invoke(app, list(map(str, arguments)))


def test_json_says_what_a_session_holds():
    result = run(SAMPLE, "--json")
    assert result.exit_code == 0
    sample = json.loads((SAMPLES / "check-1.json").read_text())
    assert json.loads(result.stdout) == sample | {"session": str(SAMPLE)}


def test_a_crashed_session_is_readable_with_all_its_audio(tmp_path):
    folder = session(tmp_path / "game", ("the red", None), audio=["a.wav", "b.wav"])
    shutil.copy(SAMPLE / "audio.wav", folder / "a.wav")
    (folder / "b.wav").write_bytes((SAMPLE / "audio.wav").read_bytes() + bytes(32000))
    with (folder / "events.jsonl").open("a") as log:
        log.write('{"type":"add","t":')
    result = run(tmp_path, "--json")
    found = json.loads(result.stdout)
    assert result.exit_code == 0
    assert (found["readable"], found["cut_off"]) == (True, True)
    assert (found["rounds"], found["words"], found["audio_seconds"]) == (1, 2, 1.2)


def test_lost_audio_is_a_warning(tmp_path):
    result = run(session(tmp_path / "game", audio=["gone.wav", "../other.wav"]))
    assert result.exit_code == 0
    assert "whole, audio lost" in result.stdout
    assert "gone.wav" in result.stderr
    assert "'../other.wav' is not in the session's folder" in result.stderr


def test_a_damaged_session_is_listed_with_the_others_and_then_fails_the_command(tmp_path):
    log = session(tmp_path / "a", ("red", "found")) / "events.jsonl"
    log.write_text(log.read_text().replace('"add"', "add"))
    session(tmp_path / "b", ("red", "found"))
    result = run(tmp_path, "--json")
    damaged, whole = map(json.loads, result.stdout.splitlines())
    assert (damaged["readable"], whole["readable"]) == (False, True)
    assert damaged["cause"].startswith(f"{log}, line 3: damaged")
    assert isinstance(result.exception, InputError)
    assert damaged["cause"] in str(result.exception)


def test_the_table_shows_a_folders_name_as_it_is(tmp_path):
    folder = session(tmp_path / "[bold]game", ("the red cross", "found"), ("blue", None))
    _, row = run(tmp_path).stdout.splitlines()
    assert row.split() == [str(folder), "2", "4", "0.0", "cut", "off"]


def test_a_folder_without_sessions_is_bad_input(tmp_path):
    assert "no session here" in str(run(tmp_path).exception)
