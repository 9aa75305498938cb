"""Reads a study file."""

import hashlib
import tomllib
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from pentogame.errors import InputError
from pentogame.storage import first_complaint
from pentogame.study.design import Study
from pentogame.study.texts import default_texts


@dataclass(frozen=True)
class StudyFile:
    study: Study
    path: Path
    content: bytes
    sha256: str
    data: Path
    """The folder for its sessions."""


def read_study(path: Path) -> StudyFile:
    folder = path.absolute().parent
    try:
        content = path.read_bytes()
        raw = tomllib.loads(content.decode("utf-8-sig"))
        raw["texts"] = {**default_texts(raw.get("language", "en")), **raw.get("texts", {})}
        raw.setdefault("out", "sessions")
        for table in (raw, *raw.get("prompts", ())):
            for key in table.keys() & {"out", "figures", "model", "speech_model", "sound"}:
                table[key] = folder / table[key]
        study = Study.model_validate(raw)
    except ValidationError as error:
        raise InputError(f"{path}: {first_complaint(error)}") from error
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from error
    return StudyFile(
        study, path.absolute(), content, hashlib.sha256(content).hexdigest(), study.out
    )
