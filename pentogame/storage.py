"""What all stored formats share: a version check, complaints, reading, writing and locks."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import regex
from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout
from pydantic import BaseModel, ValidationError

from pentogame.errors import InputError

Record = TypeVar("Record", bound=BaseModel)

MAX_FILE_BYTES = 200_000_000

_NO_LOCKS = {errno.EOPNOTSUPP, errno.ENOTSUP, errno.ENOSYS, errno.ENOLCK, errno.EINVAL}
"""How file systems say that they have no locks."""


class Busy(InputError):
    """Another program holds a lock. A message of one's own should end with `advice`."""

    def __init__(self, folder: Path, advice: str = "") -> None:
        super().__init__(f"{folder}: another program is busy with it. Try again.{advice}")
        self.advice = advice


class _Versioned(BaseModel):
    format: int | None = None


def check_format(found: object, supported: int, where: object) -> None:
    if not isinstance(found, int) or found < 1:
        raise InputError(f"{where}: it states no format version, so pentogame did not write it")
    if found > supported:
        raise InputError(
            f"{where}: it has format version {found}, and this pentogame reads up to "
            f"{supported}. Update pentogame to open it."
        )


def first_complaint(error: ValidationError) -> str:
    """The first thing wrong with a record, as `pieces[2].x: cause`."""
    problem = error.errors(include_url=False)[0]
    place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in problem["loc"])
    cause = problem["msg"].removeprefix("Value error, ")
    return f"{place.lstrip('.')}: {cause}" if place else cause


def read_bytes(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    try:
        if path.stat().st_size > most:
            raise InputError(f"{path}: larger than {most // 1_000_000} MB")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def read_text(path: Path, encoding: str = "utf-8-sig") -> str:
    return decoded(read_bytes(path), path, encoding)


def decoded(content: bytes, path: Path, encoding: str = "utf-8-sig") -> str:
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from error
    if "\0" in text:
        raise InputError(f"{path}: it holds zero bytes, so it is damaged or not UTF-8 text")
    return text


def read_record(path: Path, kind: type[Record], supported: int) -> Record:
    """Read a JSON file that states its format version."""
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        check_format(_Versioned.model_validate_json(text).format, supported, path)
        return kind.model_validate_json(text)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except ValidationError as error:
        raise InputError(f"{path}: damaged: {first_complaint(error)}") from error


def replace_file(path: Path, content: bytes) -> None:
    """Write so that a crash leaves either the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def draft_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """A passing folder for files that are then moved into `parent`.

    Python's temporary folders admit only their owner, and on Windows a file keeps those
    permissions when it is moved out. This one inherits its parent's.
    """
    folder = parent / f"{prefix}{secrets.token_hex(4)}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


class HeldLock:
    """Let go by `release`, or at the end of a `with` block."""

    def __init__(self, lock: BaseFileLock) -> None:
        self._lock = lock

    def release(self) -> None:
        self._lock.release()

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        self.release()


def file_lock(path: Path, timeout: float) -> HeldLock:
    """Keep out every other program and thread that asks for this path, which is the lock's own.

    Raises Busy after `timeout` seconds, and OSError where the lock cannot be written.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    return HeldLock(_acquired(path, timeout))


def lock_marker(path: Path) -> Path:
    """The file that stands in for the lock on a file system without locks, while it is held."""
    return path.with_name(f"{path.name}.held")


def _acquired(path: Path, timeout: float) -> BaseFileLock:
    """The system drops its own lock when the holder dies.

    A marker names its holder's computer and process, so that computer takes it over after a crash.
    It never expires, since a holder on another computer may only be asleep.
    """
    lock: BaseFileLock = FileLock(path, thread_local=False, fallback_to_soft=False)
    try:
        lock.acquire(timeout)
        return lock
    except Timeout as error:
        raise Busy(path.parent) from error
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
    marker = lock_marker(path)
    lock = SoftFileLock(marker, thread_local=False)
    try:
        lock.acquire(timeout)
    except Timeout as error:
        advice = f" If it ran on another computer and crashed, delete the hidden file {marker}."
        raise Busy(path.parent, advice) from error
    return lock


def file_name_part(text: str) -> str:
    """A user's text, cut down to what is harmless in a file name on every system."""
    return str(regex.sub(r"[^\p{L}\p{N}_]+", "-", text)).strip("-")[:40]
