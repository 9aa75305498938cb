"""Decides which recogniser listens, without loading any."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BaseModel, StringConstraints

from pentogame.errors import InputError
from pentogame.locations import COMMAND, data_folder
from pentogame.speech import packages
from pentogame.speech.vosk_models import find_vosk_model, language_code, model_inside
from pentogame.storage import read_record, replace_file

if TYPE_CHECKING:
    from pentogame.speech.recogniser import Recogniser

FORMAT = 1

_EngineName = Literal["vosk", "moonshine"]


@dataclass(frozen=True, slots=True)
class EngineChoice:
    engine: str
    label: str
    """The engine, its version and its model, for the log and the window."""
    model_folder: Path | None = None

    def load(self) -> "Recogniser":
        """Load the recogniser, or raise InputError.

        This takes a second or more, so keep it off the window's thread.
        """
        return _ENGINES[self.engine].load(self)


def choose_engine(engine: str, language: str, model_folder: Path | None = None) -> EngineChoice:
    """Choose the engine of this name. Raises InputError if that engine cannot be used.

    For `auto`, it is the engine whose model the folder holds. With no folder, it is the one last
    chosen or installed, else Moonshine for English, else Vosk.
    """
    language = language_code(language)
    if engine in _ENGINES:
        return _ENGINES[engine].choose(language, model_folder)
    if engine != "auto":
        raise InputError(f"There is no engine {engine!r}. Choose from {', '.join(ENGINES)}.")
    return _engine_for_folder(language, model_folder) if model_folder else _usual_engine(language)


def _engine_for_folder(language: str, model_folder: Path) -> EngineChoice:
    refusals = []
    for engine in _ENGINES.values():
        try:
            return engine.choose(language, model_folder)
        except InputError as error:
            refusals.append(error)
    raise refusals[0]


def _usual_engine(language: str) -> EngineChoice:
    has_moonshine = language == "en" and _moonshine_version()
    if has_moonshine and _last_choices().engines.get(language) != "vosk":
        return _choose_moonshine(language, None)
    try:
        return _choose_vosk(language, None)
    except InputError as error:
        if has_moonshine:
            return _choose_moonshine(language, None)
        if language == "en" and has_vosk():
            raise InputError(f"{_why_no_moonshine()} {error}") from error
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


def has_vosk() -> bool:
    return packages.version("vosk") is not None


def require_vosk() -> None:
    """Raise InputError if Vosk is not installed, since no model would help then."""
    if has_vosk():
        return
    fix = "Install pentogame again."
    if sys.platform == "win32":
        fix = "On Windows on Arm, install pentogame with an x64 Python to get speech."
    if _moonshine_version():
        raise InputError(f"Vosk is not installed, so only English speech works. {fix}")
    raise InputError(f"No speech recogniser is installed, but you can type. {fix}")


def _choose_moonshine(language: str, model_folder: Path | None) -> EngineChoice:
    if model_folder:
        raise InputError(f"{model_folder}: only Vosk takes a model folder, Moonshine does not.")
    version = _moonshine_version()
    if language == "en" and version:
        return EngineChoice("moonshine", _label("Moonshine", version, "tiny-en"))
    require_vosk()
    cause = _why_no_moonshine() if language == "en" else "Moonshine understands only English."
    raise InputError(f"{cause} Use Vosk: run `{COMMAND} models install {language}`.")


def _moonshine_version() -> str | None:
    return packages.version("onnxruntime") and packages.version("moonshine-voice")


def _why_no_moonshine() -> str:
    if sys.version_info >= (3, 15):
        return "The built-in recogniser, Moonshine, needs Python 3.14 or earlier."
    return "The built-in recogniser, Moonshine, is not available on this kind of computer."


def _choose_vosk(language: str, model_folder: Path | None) -> EngineChoice:
    require_vosk()
    folder = model_inside(model_folder) if model_folder else find_vosk_model(language)
    label = _label("Vosk", packages.version("vosk"), folder.resolve().name)
    return EngineChoice("vosk", label, folder)


def _load_moonshine(choice: EngineChoice) -> "Recogniser":
    from pentogame.speech.moonshine.recogniser import Moonshine

    return Moonshine(label=choice.label)


def _load_vosk(choice: EngineChoice) -> "Recogniser":
    from pentogame.speech.vosk_recogniser import Vosk

    assert choice.model_folder
    return Vosk(choice.model_folder, choice.label)


@dataclass(frozen=True)
class _Engine:
    choose: Callable[[str, Path | None], EngineChoice]
    """Chooses a model for a language and an optional folder, or raises InputError."""
    load: Callable[[EngineChoice], "Recogniser"]


_ENGINES = {
    "vosk": _Engine(_choose_vosk, _load_vosk),
    "moonshine": _Engine(_choose_moonshine, _load_moonshine),
}
ENGINES = ("auto", *_ENGINES)


def _label(engine: str, version: str | None, model: str) -> str:
    """The engine's label. Pauses are data, so it says if the rougher detector finds them."""
    pauses = "" if packages.has_silero() else ", pauses by loudness"
    return f"{engine} {version} ({model}){pauses}"


class _Choices(BaseModel):
    format: int = FORMAT
    engines: dict[Annotated[str, StringConstraints(pattern="^[a-z]{2,3}$")], _EngineName]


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
