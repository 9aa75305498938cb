"""Finds Vosk models on this computer, and says what is wrong with a folder that is not one."""

import os
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pentogame.errors import InputError
from pentogame.locations import COMMAND, data_folder

DOWNLOADS = {"en": "vosk-model-small-en-us-0.15", "de": "vosk-model-small-de-0.15"}

_DEEPEST = 3
_USUAL_NAME = re.compile(r"vosk-model-(?:small-)?([a-z]{2,3})(?:-|$)", re.IGNORECASE)
# A row for each part that Vosk needs, with the places where its two layouts keep that part.
_PARTS = (
    ("am/final.mdl", "final.mdl"),
    ("conf/mfcc.conf", "conf/fbank.conf", "mfcc.conf"),
    ("graph/HCLr.fst", "graph/HCLG.fst", "HCLr.fst", "HCLG.fst"),
    ("graph/Gr.fst", "graph/HCLG.fst", "Gr.fst", "HCLG.fst"),
    ("conf/model.conf", "mfcc.conf"),
)


@dataclass(frozen=True, slots=True)
class FoundModel:
    language: str
    folder: Path
    problem: str | None = None


def models_folder() -> Path:
    """The folder of installed models. It has a subfolder for each language."""
    return data_folder() / "speech-models"


def language_code(text: str) -> str:
    """The bare language code: `en` for `en`, `EN` and `en-US`."""
    match = re.fullmatch(r"([a-z]{2,3})(?:[-_][a-z0-9]{2,8})?", text.strip().lower())
    if not match:
        raise InputError(f"{text!r} is not a language code such as en or de")
    return match[1]


def language_named(name: str) -> str | None:
    """The language in a model's name, such as `de` in `vosk-model-small-de-0.15`, or None."""
    match = _USUAL_NAME.match(name)
    return match[1].lower() if match else None


def installed_models() -> list[FoundModel]:
    """The models that pentogame installed, then those in the places where Vosk itself looks."""
    found = {}
    for language, folder in _candidates():
        try:
            model = FoundModel(language, model_inside(folder))
        except InputError as error:
            model = FoundModel(language, folder, str(error))
        found[model.folder] = model
    return list(found.values())


def find_vosk_model(language: str) -> Path:
    models = [model for model in installed_models() if model.language == language]
    for model in models:
        if not model.problem:
            return model.folder
    own = "" if language in DOWNLOADS else " --from FOLDER_OR_ZIP"
    cause = models[0].problem if models else f"No Vosk speech model is installed for {language}."
    raise InputError(f"{cause} Run `{COMMAND} models install {language}{own}`.")


def model_inside(folder: Path) -> Path:
    """The model in or below `folder`: unzipping often adds a level or two."""
    try:
        return _model_inside(folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot read it: {error.strerror}.") from error


def _model_inside(folder: Path) -> Path:
    if not folder.exists():
        raise InputError(f"{folder}: there is no such folder or file.")
    if not folder.is_dir():
        if zipfile.is_zipfile(folder):
            raise InputError(
                f"{folder}: the model is still zipped. Unzip it, or give it to "
                f"`{COMMAND} models install --from`."
            )
        raise InputError(
            f"{folder}: it is neither a folder nor a whole zip file. Was the download cut short?"
        )
    level = [folder]
    for _ in range(_DEEPEST + 1):
        models = [place for place in level if len(_missing(place)) < len(_PARTS)]
        whole = [place for place in models if not _missing(place)]
        if len(whole) == 1:
            return whole[0]
        if whole:
            names = ", ".join(place.name for place in whole)
            raise InputError(f"{folder}: it holds several models ({names}). Name one of them.")
        if models:
            raise InputError(
                f"{models[0]}: the model is incomplete, as {_missing(models[0])[0]} is missing "
                "or empty. Was the download cut short?"
            )
        level = [child for place in level for child in _subfolders(place)]
    zipped = next(folder.glob("*.zip"), None)
    hint = f" If it is {zipped.name}, unzip that or name it instead." if zipped else ""
    raise InputError(f"{folder}: it holds no Vosk model, which has a file am/final.mdl.{hint}")


def _missing(folder: Path) -> list[str]:
    def filled(file: Path) -> bool:
        return file.is_file() and file.stat().st_size > 0

    return [places[0] for places in _PARTS if not any(filled(folder / place) for place in places)]


def _subfolders(folder: Path) -> list[Path]:
    try:
        children = sorted(folder.iterdir())
        visible = [child for child in children if not child.name.startswith((".", "__MACOSX"))]
        return [child for child in visible if child.is_dir()]
    except OSError:
        return []


def _candidates() -> Iterator[tuple[str, Path]]:
    for folder in _subfolders(models_folder()):
        yield folder.name, folder
    places = [Path.home() / ".cache/vosk", Path.home() / "AppData/Local/vosk"]
    if chosen := os.environ.get("VOSK_MODEL_PATH"):
        places.insert(0, Path(chosen).expanduser())
    for place in [*places, Path("/usr/share/vosk")]:
        for folder in [place, *_subfolders(place)]:
            if language := language_named(folder.name):
                yield language, folder
