"""Making a new session's folder, and finding existing ones."""

import re
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from pentogame.errors import InputError
from pentogame.records.log import LOG_NAME

# An import writes into such a folder first. What a killed one leaves there is no session.
DRAFT_PREFIX = ".importing-"


def new_session_folder(parent: Path, name: str) -> Path:
    """Make a folder that did not exist before, so that no recording is ever overwritten."""
    try:
        parent.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            folder = parent / (name if number == 1 else f"{name}-{number}")
            try:
                folder.mkdir()
            except FileExistsError:
                continue
            break
    except OSError as error:
        raise InputError(f"{parent}: cannot record there: {error.strerror}") from error
    return folder


def find_sessions(paths: Iterable[Path]) -> list[Path]:
    """Return the session folders at or below each path, each once, in order of their names."""
    found: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such folder")
        folders = [path.parent] if path.name == LOG_NAME else sessions_below(path)
        if not folders:
            raise InputError(f"{path}: no session here (a session is a folder with {LOG_NAME})")
        for folder in folders:
            found.setdefault(folder.resolve(), folder)
    return list(found.values())


def sessions_below(path: Path) -> list[Path]:
    folders = (log.parent for log in path.rglob(LOG_NAME))
    not_drafts = (folder for folder in folders if not folder.parent.name.startswith(DRAFT_PREFIX))
    return sorted(not_drafts, key=natural_order)


def natural_order(name: Path | str) -> list[str]:
    """A sort key that puts r2 before r10."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", str(name))]
