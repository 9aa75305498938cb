"""Decides which recogniser listens, without loading any."""

import os
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, StringConstraints

from pentogame.errors import InputError
from pentogame.locations import data_folder
from pentogame.speech.vosk_models import find_vosk_model, language_code, model_inside
from pentogame.storage import read_record, replace_file

if TYPE_CHECKING:
    from pentogame.speech.recogniser import Recogniser

ENGINES = ("auto", "vosk", "moonshine")
FORMAT = 1

_Engine = Literal["vosk", "moonshine"]


@dataclass(frozen=True, slots=True)
class EngineChoice:
    engine: str
    label: str
    """Engine, version and model, for the log and the window."""
    model_folder: Path | None = None

    def load(self) -> "Recogniser":
        """Takes a second or more, so not for the window's thread. Raises InputError."""
        if self.model_folder:
            from pentogame.speech.vosk_recogniser import Vosk

            return Vosk(self.model_folder)
        from pentogame.speech.moonshine.recogniser import Moonshine

        return Moonshine()


def choose_engine(engine: str, language: str, model_folder: Path | None = None) -> EngineChoice:
    """`auto` takes the engine last chosen or installed, else Moonshine for English, else Vosk."""
    language = language_code(language)
    if engine not in ENGINES:
        raise InputError(f"There is no engine {engine!r}. Choose from {', '.join(ENGINES)}.")
    if engine == "moonshine":
        if model_folder:
            raise InputError(f"{model_folder}: only Vosk takes a model folder, Moonshine does not.")
        return _moonshine(language)
    if engine == "vosk" or model_folder:
        return _vosk(language, model_folder)
    has_moonshine = language == "en" and _version("moonshine-voice")
    if has_moonshine and _last_choices().engines.get(language) != "vosk":
        return _moonshine(language)
    try:
        return _vosk(language, None)
    except InputError:
        if has_moonshine:
            return _moonshine(language)
        raise


def remember_engine(language: str, engine: str) -> None:
    """Keep the user's choice for `auto`. Choosing `auto` itself changes nothing."""
    if engine == "auto":
        return
    engines = _last_choices().engines | {language_code(language): engine}
    choices = _Choices.model_validate({"engines": engines})
    try:
        replace_file(_choices_file(), choices.model_dump_json(indent=2).encode() + b"\n")
    except OSError as error:
        raise InputError(f"{_choices_file()}: cannot write it: {error.strerror}") from error


def _moonshine(language: str) -> EngineChoice:
    instead = f"Use Vosk: run `pentogame models install {language}`."
    if language != "en":
        raise InputError(f"Moonshine understands only English. {instead}")
    if not (version := _version("moonshine-voice")):
        raise InputError(f"Moonshine is not available on this kind of computer. {instead}")
    return EngineChoice("moonshine", f"Moonshine {version} (tiny-en)")


def _vosk(language: str, model_folder: Path | None) -> EngineChoice:
    if not (version := _version("vosk")):
        raise InputError("The vosk package is missing. Install pentogame again.")
    folder = model_inside(model_folder) if model_folder else find_vosk_model(language)
    return EngineChoice("vosk", f"Vosk {version} ({folder.resolve().name})", folder)


def _version(package: str) -> str | None:
    try:
        return metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


class _Choices(BaseModel):
    format: int = FORMAT
    engines: dict[Annotated[str, StringConstraints(pattern="^[a-z]{2,3}$")], _Engine]


def _choices_file() -> Path:
    return data_folder() / "engines.json"


def _last_choices() -> _Choices:
    path = _choices_file()
    if not os.path.exists(path):  # noqa: PTH110 - Path.exists raises in an unreadable folder
        return _Choices(engines={})
    try:
        return read_record(path, _Choices, FORMAT)
    except InputError as error:
        raise InputError(
            f"{str(error).rstrip('.')}. You can delete it: it holds only your choice of recogniser."
        ) from error
