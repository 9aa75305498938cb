"""Finding the files of a corpus or of a corrected transcript."""

from pathlib import Path

from pentogame.errors import InputError
from pentogame.records.folders import natural_order


def find_files(source: Path, *patterns: str) -> list[Path]:
    """Return the files at or below `source` whose names match a pattern, in any letter case."""
    if not source.exists():
        raise InputError(f"{source}: there is no such folder")
    found = [
        path
        for path in (source.rglob("*") if source.is_dir() else [source])
        # Archives made on macOS carry a hidden twin of each file.
        if not path.name.startswith(".")
        and any(Path(path.name.lower()).match(pattern.lower()) for pattern in patterns)
        and path.is_file()
    ]
    if not found:
        raise InputError(
            f"{source}: found no {' or '.join(patterns)} there. Is it this corpus's folder?"
        )
    return sorted(found, key=natural_order)
