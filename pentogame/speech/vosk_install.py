"""Installs a Vosk model, whole or not at all, from its makers' site or from a user's own copy."""

import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pentogame.errors import InputError
from pentogame.locations import COMMAND
from pentogame.speech.engines import remember_engine, require_vosk
from pentogame.speech.vosk_models import (
    DOWNLOADS,
    language_code,
    language_named,
    model_inside,
    models_folder,
)
from pentogame.storage import draft_folder

SITE = "https://alphacephei.com/vosk/models/"
LARGEST_MODEL = 20 * 2**30  # bytes unpacked; the largest published ones take about a third
_PATIENCE_SECONDS = 30

Progress = Callable[[int, int], None]


def install_vosk_model(language: str, progress: Progress) -> Path:
    """Download the small model for `language` and make Vosk its engine.

    `progress` gets the bytes so far and their total, which is 0 if unknown. Raising there cancels.
    The site publishes no checksum that we could verify, so the zip file's own must do.
    """
    import pooch
    import requests

    require_vosk()
    language = language_code(language)
    if language not in DOWNLOADS:
        raise InputError(
            f"pentogame downloads models for {' and '.join(DOWNLOADS)} only. Get one for "
            f"{language} from {SITE} and run `{COMMAND} models install {language} --from FILE.zip`."
        )
    address = f"{SITE}{DOWNLOADS[language]}.zip"
    download = pooch.HTTPDownloader(
        progressbar=_ProgressBar(progress), chunk_size=2**16, timeout=_PATIENCE_SECONDS
    )
    with _workspace() as workspace:
        archive = workspace / f"{DOWNLOADS[language]}.zip"
        try:
            download(address, str(archive), None)
        except requests.RequestException as error:
            cause = "the connection failed or broke off"
            if error.response is not None:
                cause = f"the server answered {error.response.status_code}"
            raise InputError(
                f"{address}: {cause}. Try again, or download it in a browser and run "
                f"`{COMMAND} models install {language} --from {archive.name}`."
            ) from error
        return _put_in_place(_unzip(archive, workspace, address), language, workspace)


def install_own_model(language: str | None, source: Path) -> Path:
    """Copy a user's folder or zip file, once Vosk has shown that it can load it.

    With no `language`, the model's name must tell it.
    """
    from pentogame.speech.vosk_recogniser import Vosk

    require_vosk()
    language = language_code(language) if language else None
    with _workspace() as workspace:
        if source.is_file():
            model = _unzip(source, workspace, str(source))
        else:
            original = model_inside(source).resolve()
            model = shutil.copytree(original, workspace / "unpacked" / original.name)
        language = language or language_named(model.name)
        if not language:
            raise InputError(
                f"{source}: its name does not tell its language. Give that first, as in "
                f"`{COMMAND} models install en --from ...`."
            )
        with _errors_naming(source, model):
            Vosk(model)
        return _put_in_place(model, language, workspace)


class _ProgressBar:
    """The progress bar that pooch expects."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._done = 0
        self.total = 0

    def update(self, count: int) -> None:
        self._done += count
        self._progress(min(self._done, self.total or self._done), self.total)

    def reset(self) -> None:
        pass

    def close(self) -> None:
        pass


@contextmanager
def _workspace() -> Iterator[Path]:
    """A temporary folder beside the installed models, so that one rename installs the result."""
    try:
        models_folder().mkdir(parents=True, exist_ok=True)
        with draft_folder(models_folder(), ".") as folder:
            yield folder
    except OSError as error:
        raise InputError(
            f"{models_folder()}: cannot install the model there: {error.strerror or error}"
        ) from error


@contextmanager
def _errors_naming(source: object, copy: Path) -> Iterator[None]:
    """Make errors name the `source` that the user gave, and not our temporary `copy` of it."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error).replace(str(copy), str(source))) from error


def _unzip(archive: Path, workspace: Path, source: str) -> Path:
    folder = workspace / "unpacked" / (archive.stem.strip(".") or "model")
    try:
        with zipfile.ZipFile(archive) as zipped:
            size = sum(entry.file_size for entry in zipped.infolist())
            room = min(LARGEST_MODEL, shutil.disk_usage(workspace).free)
            if size > room:
                raise InputError(
                    f"{source}: it unpacks to {size >> 20} MB, with room for only {room >> 20} MB"
                )
            folder.mkdir(parents=True)
            zipped.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(
            f"{source}: cannot unzip it ({error}). It may be half downloaded: download it again."
        ) from error
    with _errors_naming(source, folder):
        return model_inside(folder)


def _put_in_place(model: Path, language: str, workspace: Path) -> Path:
    ready = workspace / "ready"
    home = models_folder() / language
    ready.mkdir()
    name = model.name.lstrip(".") or "model"  # hidden folders are not searched
    model.rename(ready / name)
    if home.exists():
        home.rename(workspace / "replaced")
    ready.rename(home)
    remember_engine(language, "vosk")
    return home / name
