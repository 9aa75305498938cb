"""A model folder: `model.json`, and one file of arrays for each resolver."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from pentogame.errors import InputError
from pentogame.locations import ASSETS
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Model
from pentogame.resolve.registry import model_class
from pentogame.storage import read_record, replace_file
from pentogame.version import __version__

MODEL_FORMAT = 1
MANIFEST_NAME = "model.json"
SHIPPED = ASSETS / "models"
MAX_MODEL_BYTES = 2_000_000_000


class Manifest(BaseModel):
    format: int = MODEL_FORMAT
    program: str = __version__
    language: str
    families: list[str]
    """The families of pieces that it was trained on."""
    rounds: int
    speakers: list[str] = []
    """Whose rounds went in, so that a withdrawal can name the models to rebuild."""
    credits: list[str] = []

    @classmethod
    def describing(
        cls, examples: Sequence[Example], language: str, credits: Iterable[str]
    ) -> "Manifest":
        return cls(
            language=language,
            families=sorted({example.scene.family for example in examples}),
            rounds=len(examples),
            speakers=sorted({example.speaker for example in examples}),
            credits=list(credits),
        )


@dataclass(frozen=True)
class StoredModel:
    model: Model
    manifest: Manifest
    label: str
    """The folder's name and a digest of the arrays, for the log."""


def save_models(folder: Path, manifest: Manifest, models: Mapping[str, Model]) -> None:
    try:
        for resolver, model in models.items():
            buffer = io.BytesIO()
            np.savez_compressed(buffer, allow_pickle=False, **model.to_arrays())
            replace_file(folder / f"{resolver}.npz", buffer.getvalue())
        replace_file(folder / MANIFEST_NAME, manifest.model_dump_json(indent=1).encode() + b"\n")
    except OSError as error:
        raise InputError(f"{folder}: cannot write the model there: {error.strerror}") from error


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST_NAME).is_file():
        raise InputError(
            f"{folder}: not a model folder, as it has no {MANIFEST_NAME}. "
            "`pentogame train` makes one."
        )
    return read_record(folder / MANIFEST_NAME, Manifest, MODEL_FORMAT)


def model_folder(family: str, language: str | None, folder: Path | None) -> tuple[Path, Manifest]:
    """The given folder if it suits these pieces and this language, or else the shipped one."""
    if folder is None:
        name = f"{language or 'en'}-{family}"
        shipped = sorted(path.parent.name for path in SHIPPED.glob(f"*/{MANIFEST_NAME}"))
        if name not in shipped:
            raise InputError(
                f"no shipped model knows {family} pieces in the language {language or 'en'!r} "
                f"(there are {', '.join(shipped)}). Train one and name it with --model."
            )
        folder = SHIPPED / name
    manifest = read_manifest(folder)
    if language and manifest.language != language:
        raise InputError(
            f"{folder}: a model for the language {manifest.language!r}, not {language!r}"
        )
    if family not in manifest.families:
        raise InputError(
            f"{folder}: a model for {' and '.join(manifest.families)} pieces, "
            f"not for a {family} board"
        )
    return folder, manifest


def load_model(
    resolver: str, family: str, language: str | None = None, folder: Path | None = None
) -> StoredModel:
    kind = model_class(resolver)
    folder, manifest = model_folder(family, language, folder)
    path = folder / f"{resolver}.npz"
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_BYTES:
                raise InputError(f"{path}: unpacks to more than {MAX_MODEL_BYTES:,} bytes")
        content = path.read_bytes()
        model = kind.from_arrays(dict(np.load(io.BytesIO(content))), manifest.language)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: damaged model: {error}") from error
    digest = hashlib.sha256(content).hexdigest()[:12]
    return StoredModel(model, manifest, f"{folder.resolve().name} {digest}")
