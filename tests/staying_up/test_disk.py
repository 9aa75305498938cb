"""A disk that fills and a folder that is read-only. The system refuses, in a child process."""

import os
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor

import pytest
import soundfile

from benchmarks.kills import victims
from pentogame.records.folders import sessions_below
from pentogame.records.log import LOG_NAME, read_log
from pentogame.session import commands
from pentogame.session.play.profiles import profile_path, read_profile
from pentogame.session.play.setup import GameSetup
from tests.support.command import pentogame
from tests.support.connected import Connected
from tests.support.scenes import plain_description
from tests.support.studies import write_study
from tests.support.virtual_microphone import wait_for_sound, wait_until
from tests.support.voices import require

WHY_NOTHING_OPENS = """
import sys
from pathlib import Path
from pentogame.session.play.setup import GameSetup
from pentogame.session.study.setup import StudySetup
from tests.support.connected import Connected

folder = Path(sys.argv[1])
game = Connected(GameSetup(out=folder))
study = Connected(StudySetup(folder / "study.toml", "P01"), "wizard")
for session in (game, study):
    session.start()
    session.close()
print(game.failure, study.failure, sep="\\n")
"""


def test_a_read_only_folder_is_named_by_a_game_and_by_a_study(tmp_path):
    command = [sys.executable, "-c", WHY_NOTHING_OPENS, write_study(tmp_path).parent]
    if os.geteuid() == 0:  # root writes anywhere until it gives up that right
        require(shutil.which("setpriv"), "setpriv")
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", *command]
    tmp_path.chmod(0o555)
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    tmp_path.chmod(0o755)
    failures = done.stdout.splitlines()
    assert len(failures) == 2 and "Traceback" not in done.stderr, done.stderr
    assert all(str(tmp_path) in line and "Permission denied" in line for line in failures)
    assert os.listdir(tmp_path) == ["study.toml"]  # noqa: PTH208


def fill_disk_at(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def in_a_child(function, *arguments):
    with ProcessPoolExecutor(1, victims) as pool:
        return pool.submit(function, dict(os.environ), *arguments).result(120)


def find_target(game):
    played = game.state.round
    text = plain_description(played.scene.piece(played.target))
    game.send(commands.Type(round=played.number, text=text, final=True))
    wait_until(lambda: game.state.rounds[played.number - 1].outcome == "found", "the pick")


def play_while_the_disk_fills(environment, out):
    os.environ.update(environment)
    game = Connected(GameSetup(seed=4, player="Ann", out=out))
    game.start()
    wait_until(lambda: game.state.round, "the first round", 60)
    wait_for_sound(game.folder)
    find_target(game)
    wait_until(profile_path("Ann", "en", "pentomino").exists, "the profile")
    fill_disk_at(10)
    wait_until(lambda: len(game.state.rounds) > 1, "the second round", 60)
    find_target(game)
    wait_until(lambda: not game.recording, "the recording to fail")
    game.close()
    return game.failure, game.state.notice.message, game.recording


def test_the_game_goes_on_when_the_disk_fills_and_what_was_saved_opens(microphone, tmp_path):
    failure, told, recording = in_a_child(play_while_the_disk_fills, tmp_path)
    assert not failure and not recording
    assert "File too large" in told and "not saved" in told
    (folder,) = sessions_below(tmp_path)
    assert read_log(folder).state.rounds[0].outcome
    assert soundfile.info(folder / "audio.wav").duration > 0.1
    assert len(read_profile(profile_path("Ann", "en", "pentomino")).rounds) == 1
    assert pentogame("check", tmp_path).status == 0


def play_on_a_full_disk(environment, out, size):
    os.environ.update(environment)
    fill_disk_at(size)
    game = Connected(GameSetup(input="typed", out=out))
    game.start()
    game.close()
    return game.state.notice.message


@pytest.mark.parametrize("size", [0, 50])
def test_a_disk_that_is_full_from_the_start_leaves_no_broken_session(tmp_path, size):
    assert "not saved" in in_a_child(play_on_a_full_disk, tmp_path, size)
    assert not list(tmp_path.rglob(LOG_NAME))
