"""A model folder's `model.json`, and the choice of a folder for a board and a language."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import BaseModel

from pentogame.errors import InputError
from pentogame.locations import ASSETS, COMMAND
from pentogame.resolve.examples import Example
from pentogame.scene.figures import FAMILY_PREFIX
from pentogame.storage import read_record
from pentogame.version import __version__

MODEL_FORMAT = 2
MANIFEST_NAME = "model.json"
SHIPPED_MODELS = ASSETS / "models"


class KnownFigures(BaseModel):
    """Which of the figures in the model's folder to play with."""

    family: str
    names: list[str]
    count: int
    """The number of figures on a board."""


class Manifest(BaseModel):
    format: int = MODEL_FORMAT
    program: str = __version__
    language: str
    families: list[str]
    """The families of pieces that the model was trained on."""
    rounds: int
    speakers: list[str] = []
    """The speakers of the training rounds, so that a withdrawal can name the models to rebuild."""
    credits: list[str] = []
    figures: KnownFigures | None = None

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


def read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST_NAME).is_file():
        raise InputError(
            f"{folder}: not a model folder, as it has no {MANIFEST_NAME}. "
            f"`{COMMAND} train` makes one."
        )
    return read_record(folder / MANIFEST_NAME, Manifest, MODEL_FORMAT)


def needs_no_training(resolver: str, family: str, folder: Path | None) -> bool:
    """Whether the model is made on the spot, from a lab's pictures and their names."""
    return folder is None and resolver == "default" and family.startswith(FAMILY_PREFIX)


def model_folder(family: str, language: str | None, folder: Path | None) -> tuple[Path, Manifest]:
    """Check that `folder` suits the family and language. Without one, find the shipped model."""
    language = language and language.strip().lower()
    if folder is None:
        name = f"{language or 'en'}-{family}"
        shipped = sorted(path.parent.name for path in SHIPPED_MODELS.glob(f"*/{MANIFEST_NAME}"))
        if name not in shipped:
            raise InputError(
                f"no shipped model knows {family} pieces in the language {language or 'en'!r} "
                f"(there are {', '.join(shipped)}). Train one and name it with --model."
            )
        folder = SHIPPED_MODELS / name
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
