"""Finding and reading the files of a corpus or of a corrected transcript."""

from pathlib import Path

from pentogame.errors import InputError
from pentogame.records.folders import natural_order

MAX_FILE_BYTES = 200_000_000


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


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: larger than {MAX_FILE_BYTES // 1_000_000} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_text(path: Path, encoding: str = "utf-8-sig") -> str:
    try:
        text = read_bytes(path).decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from error
    if "\0" in text:
        raise InputError(f"{path}: it holds zero bytes, so it is damaged or not UTF-8 text")
    return text
