"""Reads a study file, and refuses one that could not be run."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pentogame.errors import InputError
from pentogame.scene.figures import FIGURES_BOARD
from pentogame.speech.vosk_models import language_code
from pentogame.storage import check_format
from pentogame.study.design import STUDY_FORMAT, Condition, Study
from pentogame.study.file.complaints import first_fault
from pentogame.study.file.rules import blaming, check_figures, check_study
from pentogame.study.file.source import Fault, read_source
from pentogame.study.texts import default_texts
from pentogame.study.trial_list.reading import read_trial_list


@dataclass(frozen=True)
class StudyFile:
    study: Study
    path: Path
    content: bytes
    sha256: str
    data: Path
    """The folder for the study's sessions."""

    @property
    def trials_sha256(self) -> str | None:
        return self.study.trial_list.sha256 if self.study.trial_list else None


def read_study(path: Path) -> StudyFile:
    source = read_source(path)
    absolute_path = path.absolute()
    # The format is checked first, as a newer one may have keys that this one does not know.
    stated = str(source.table.get("format"))
    if stated.isdecimal() and int(stated[:9]):
        check_format(int(stated[:9]), STUDY_FORMAT, path)
    try:
        study = Study.model_validate(
            _with_defaults(source.table), context={"folder": absolute_path.parent}
        )
        if study.trials.file:
            study = _with_trial_list(study, absolute_path.parent, "conditions" in source.table)
        check_study(study)
    except ValidationError as error:
        raise InputError(source.describe(first_fault(error))) from error
    except Fault as fault:
        raise InputError(source.describe(fault)) from fault
    digest = hashlib.sha256(source.content).hexdigest()
    return StudyFile(study, absolute_path, source.content, digest, study.out)


def _with_trial_list(study: Study, folder: Path, has_conditions: bool) -> Study:
    """With no conditions in the study file, those that the list names have the defaults."""
    check_figures(study)
    with blaming("trials", "file"):
        if study.trials.file and not study.trials.file.is_file():
            raise InputError(f"there is no file {study.trials.file}")
    declared = [condition.name for condition in study.conditions] if has_conditions else []
    listed = read_trial_list(study, folder, declared)
    if listed.conditions and not declared:
        conditions = tuple(Condition(name=name) for name in listed.conditions)
        study = study.model_copy(update={"conditions": conditions})
    return study.with_trial_list(listed)


def _with_defaults(table: dict[str, Any]) -> dict[str, Any]:
    """Fill in the defaults that depend on another key, or on where the file is."""
    language = "en"
    with suppress(InputError):
        language = language_code(str(table.get("language")))
    filled = {"out": "sessions", "texts": {}, **table}
    if isinstance(filled["texts"], dict):
        filled["texts"] = {**default_texts(language, _has_partners(table)), **filled["texts"]}
    if isinstance(table.get("trials"), dict) and "file" in table["trials"]:
        filled.setdefault("conditions", [{"name": "main"}])
    if "figures" in table:
        filled.setdefault("boards", [FIGURES_BOARD])
    if isinstance(filled.get("boards"), str):
        filled["boards"] = [filled["boards"]]
    return filled


def _has_partners(table: dict[str, Any]) -> bool:
    conditions = table.get("conditions")
    return isinstance(conditions, list) and any(
        isinstance(each, dict) and str(each.get("listener")).strip().casefold() == "partner"
        for each in conditions
    )
