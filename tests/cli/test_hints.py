"""A hint names the command as this user can type it."""

import shlex
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize(
    ("program", "in_checkout", "expected"),
    [
        ("__main__.py", True, "./run"),
        ("__main__.py", False, shlex.quote(str(CHECKOUT / "run"))),
        ("bin/pentogame", True, "pentogame"),
    ],
)
def test_a_new_study_says_how_to_run_it(tmp_path, program, in_checkout, expected):
    start = (
        f"import sys; sys.path.insert(0, {str(CHECKOUT)!r}); sys.argv[0] = {program!r};"
        "from pentogame.cli.main import main; main()"
    )
    command = [sys.executable, "-c", start, "study", "new", str(tmp_path / "pilot")]
    folder = CHECKOUT if in_checkout else tmp_path
    printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    assert f" {expected} wizard " in printed
