"""Writing imported sessions: all of them or none, and never over or beside their twins."""

import shutil
from pathlib import Path

from pentogame.errors import InputError
from pentogame.records.folders import DRAFT_PREFIX, sessions_below
from pentogame.records.log import Log, write_log
from pentogame.storage import draft_folder


def save_logs(logs: list[Log], out: Path) -> None:
    """Give each log a folder of its name in `out`."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: it is a file, but sessions need a folder")
    present = {folder.name: folder for folder in sessions_below(out)}
    for log in logs:
        folder = present.get(log.folder.name, out / log.folder.name)
        if folder.exists():
            raise InputError(
                f"{folder}: it is there already, so nothing was imported. "
                "Choose another --out, or remove the earlier import."
            )
    placed: list[Path] = []
    try:
        out.mkdir(parents=True, exist_ok=True)
        with draft_folder(out, DRAFT_PREFIX) as drafts:
            for log in logs:
                Path(drafts, log.folder.name).mkdir()
                write_log(Path(drafts, log.folder.name), log.events)
            for log in logs:
                placed.append(Path(drafts, log.folder.name).rename(out / log.folder.name))
        placed.clear()
    except OSError as error:
        raise InputError(f"{out}: cannot write there: {error.strerror}") from error
    finally:
        for folder in placed:
            shutil.rmtree(folder, ignore_errors=True)
