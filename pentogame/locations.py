"""Where the program's own files and the user's files are."""

import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the assets inside the package; a checkout keeps them beside it.
IN_CHECKOUT = not (_PACKAGE / "assets").is_dir()
ASSETS = (_PACKAGE.parent if IN_CHECKOUT else _PACKAGE) / "assets"


def _command() -> str:
    started_as_installed = Path(sys.argv[0]).stem == "pentogame"
    if started_as_installed or not IN_CHECKOUT or sys.platform == "win32":
        return "pentogame"
    script = _PACKAGE.parent / "run"
    with suppress(OSError):
        if script.samefile("run"):
            return "./run"
    return shlex.quote(str(script))


COMMAND = _command()
"""What this user types to start the program, for hints."""


def recordings_folder() -> Path:
    if IN_CHECKOUT:
        return _PACKAGE.parent / "recordings"
    return platformdirs.user_documents_path() / "pentogame"


def demo_session() -> Path:
    """A short game in synthetic speech, so that there is always something to replay."""
    return (_PACKAGE.parent if IN_CHECKOUT else _PACKAGE) / "recordings" / "demo-synthetic-speech"


def data_folder() -> Path:
    """Holds player profiles, settings and speech models."""
    return Path(os.environ.get("PENTOGAME_HOME") or platformdirs.user_data_path("pentogame", False))
