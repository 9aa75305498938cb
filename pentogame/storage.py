"""What all stored formats share: a version check, readable complaints and safe writing."""

import os
from pathlib import Path
from typing import TypeVar

import regex
from pydantic import BaseModel, ValidationError

from pentogame.errors import InputError

Record = TypeVar("Record", bound=BaseModel)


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


def file_name_part(text: str) -> str:
    """A user's text, cut down to what is harmless in a file name on every system."""
    return str(regex.sub(r"[^\p{L}\p{N}_]+", "-", text)).strip("-")[:40]
