import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pentogame.errors import InputError
from pentogame.session.study.opening import lock_session
from pentogame.storage import Busy, file_lock, lock_marker
from pentogame.study.file.reading import read_study
from pentogame.study.participants.enrolment import enrol, participants
from pentogame.study.participants.withdrawal import withdraw
from tests.support.studies import write_study
from tests.support.taking_part import take_part

fcntl = pytest.importorskip("fcntl")

CONSOLE = """
import fcntl, sys
from pathlib import Path
from pentogame.storage import file_lock

def refuse(*_):
    raise OSError(int(sys.argv[2]), "no locks")

if int(sys.argv[2]):
    fcntl.flock = refuse
with file_lock(Path(sys.argv[1]) / ".lock", 0):
    print("held", flush=True)
    sys.stdin.read()
"""


@pytest.fixture(params=[0, errno.EOPNOTSUPP, errno.ENOLCK, errno.ENOSYS])
def refusal(request, monkeypatch):
    """How the file system refuses locks; 0 if it has them."""

    def refuse(*_):
        raise OSError(request.param, os.strerror(request.param))

    if request.param:
        monkeypatch.setattr(fcntl, "flock", refuse)
    return request.param


def test_one_console_runs_a_session_and_its_crash_blocks_nothing(tmp_path, refusal):
    file = read_study(write_study(tmp_path))
    folder = take_part(file, "P1", "unfinished").folder
    command = [sys.executable, "-c", CONSOLE, str(folder), str(refusal)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as console:
        assert console.stdout.readline() == b"held\n"
        with pytest.raises(InputError, match="another program is running this session"):
            lock_session(folder)
        with pytest.raises(InputError, match="is running"):
            withdraw(file, "P1")
        console.kill()
    lock_session(enrol(file, "P1").folder).release()
    withdraw(file, "P1")
    assert not folder.exists()
    assert [person.status for person in participants(file)] == ["withdrawn"]


def test_no_update_is_lost_under_the_lock(tmp_path, refusal):
    count = tmp_path / "count"
    count.write_text("0")

    def add_one(_):
        with file_lock(tmp_path / "new" / ".lock", 30):
            count.write_text(str(int(count.read_text()) + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add_one, range(40)))
    assert count.read_text() == "40"


@pytest.mark.parametrize("refusal", [errno.EOPNOTSUPP], indirect=True)
def test_another_computers_marker_is_respected_and_named(tmp_path, refusal):
    marker = lock_marker(tmp_path / ".lock")
    marker.write_text("999999\nanother-computer\n")
    with pytest.raises(Busy, match=r"delete the hidden file .*\.lock\.held"):
        file_lock(tmp_path / ".lock", 0)
    marker.unlink()
    with file_lock(tmp_path / ".lock", 0):
        assert marker.exists()
    assert not marker.exists()
