"""A model folder: `model.json`, and one file of arrays for each resolver."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from pentogame.errors import InputError
from pentogame.resolve.manifest import (
    MANIFEST_NAME,
    SHIPPED_MODELS,
    Manifest,
    model_folder,
    needs_no_training,
)
from pentogame.resolve.model import Model
from pentogame.resolve.registry import model_class
from pentogame.scene.figures import Figures
from pentogame.storage import replace_file

MAX_MODEL_BYTES = 2_000_000_000

# A model never changes, so everything that has loaded the same file shares one copy.
_in_use: WeakValueDictionary[tuple[str, str, str], Model] = WeakValueDictionary()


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


def load_model(
    resolver: str,
    family: str,
    language: str | None = None,
    folder: Path | None = None,
    figures: Figures | None = None,
) -> StoredModel:
    """With no `folder`, a shipped model, or for the family of `figures` one of their names."""
    if figures and figures.family == family and needs_no_training(resolver, family, folder):
        return _model_of_names(figures, language or "en")
    model_type = model_class(resolver)
    folder, manifest = model_folder(family, language, folder)
    path = folder / f"{resolver}.npz"
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_BYTES:
                raise InputError(f"{path}: unpacks to more than {MAX_MODEL_BYTES:,} bytes")
        content = path.read_bytes()
        digest = hashlib.sha256(content).hexdigest()
        key = (resolver, manifest.language, digest)
        model = _in_use.get(key)
        if model is None:
            model = model_type.from_arrays(dict(np.load(io.BytesIO(content))), manifest.language)
            _in_use[key] = model
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{path}: damaged model: {error}") from error
    return StoredModel(model, manifest, f"{folder.resolve().name} {digest[:12]}")


def _model_of_names(figures: Figures, language: str) -> StoredModel:
    from pentogame.resolve.default.model import DefaultModel
    from pentogame.resolve.default.pictures import picture_model

    shipped = None
    digest = hashlib.sha256(json.dumps(dict(figures.aliases)).encode())
    if (SHIPPED_MODELS / f"{language}-tangram").is_dir():
        stored = load_model("default", "tangram", language)
        assert isinstance(stored.model, DefaultModel)
        shipped = stored.model
        digest.update(stored.label.encode())
    model = picture_model(figures.family, figures.aliases, language, shipped)
    manifest = Manifest(language=language, families=[figures.family], rounds=0)
    return StoredModel(model, manifest, f"{language}-names {digest.hexdigest()[:12]}")
