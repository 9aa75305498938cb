"""A model folder's `phrasing.json`, and the describer that speaks with it."""

from pathlib import Path

from pentogame.describe.describer import Describer
from pentogame.describe.phrasing import PHRASING_FORMAT, Phrasing
from pentogame.describe.vocabulary import Vocabulary
from pentogame.errors import InputError
from pentogame.resolve.default.model import DefaultModel
from pentogame.resolve.manifest import model_folder
from pentogame.resolve.stored import load_model
from pentogame.storage import read_record, replace_file

PHRASING_NAME = "phrasing.json"


def save_phrasing(folder: Path, phrasing: Phrasing) -> None:
    try:
        replace_file(folder / PHRASING_NAME, phrasing.model_dump_json().encode() + b"\n")
    except OSError as error:
        raise InputError(f"{folder}: cannot write the model there: {error.strerror}") from error


def load_vocabulary(
    family: str, language: str | None = None, folder: Path | None = None
) -> Vocabulary:
    folder, manifest = model_folder(family, language, folder)
    phrasing = read_record(folder / PHRASING_NAME, Phrasing, PHRASING_FORMAT)
    if not phrasing.chunks:
        raise InputError(
            f"{folder}: its rounds held no phrase that the computer could say. "
            "Train it on more sessions."
        )
    model = load_model("default", family, language, folder).model
    assert isinstance(model, DefaultModel)
    return Vocabulary(model, phrasing, manifest.language)


def load_describer(
    family: str, language: str | None = None, folder: Path | None = None
) -> Describer:
    return Describer(load_vocabulary(family, language, folder))
