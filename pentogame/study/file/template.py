"""Writes what a new study starts from: the commented pilot, or a whole example."""

import json
import secrets
import shutil
import textwrap
import tomllib
from collections.abc import Mapping
from pathlib import Path
from string import Template

from pentogame.errors import InputError
from pentogame.locations import ASSETS
from pentogame.storage import file_name_part
from pentogame.study.texts import default_texts, interface_texts

STUDY_NAME = "study.toml"
EXAMPLES = ASSETS / "study" / "examples"


def examples() -> dict[str, str]:
    """Return each whole example study's name, with the first line of its file as a summary."""
    files = sorted(EXAMPLES.glob(f"*/{STUDY_NAME}"))
    return {
        file.parent.name: file.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
        for file in files
    }


def write_example(folder: Path, language: str) -> Path:
    """Write the commented pilot study and its sounds."""
    text = _example(file_name_part(folder.resolve().name) or "pilot", language)
    return _write_study(folder, text, {})


def copy_example(folder: Path, name: str) -> Path:
    """Copy one of the `examples`, with its trial list and pictures."""
    source = EXAMPLES / name
    files = {
        file.relative_to(source): file
        for file in source.rglob("*")
        if file.is_file() and file != source / STUDY_NAME
    }
    return _write_study(folder, (source / STUDY_NAME).read_text(encoding="utf-8"), files)


def _write_study(folder: Path, text: str, files: Mapping[Path, Path]) -> Path:
    """Nothing is overwritten. A prompt's sound that is there already takes the place of ours."""
    path = folder / STUDY_NAME
    prompts = tomllib.loads(text).get("prompts", ())
    sounds = {Path(each["sound"]): ASSETS / each["sound"] for each in prompts if "sound" in each}
    try:
        if folder.suffix.lower() == ".toml" or folder.is_file():
            raise InputError(f"{folder}: name a folder, and {STUDY_NAME} is written into it")
        if path.exists():
            raise InputError(f"{path}: there is a study here already. Name another folder.")
        for name in files:
            if (folder / name).exists():
                raise InputError(f"{folder / name}: it is there already. Name another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for name, source in {**sounds, **files}.items():
            if not (folder / name).exists():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, folder / name)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{error.filename or path}: {error.strerror}") from error
    return path


def _example(name: str, language: str) -> str:
    frame = (ASSETS / "study" / "example.toml").read_text(encoding="utf-8")
    localised = (ASSETS / "study" / f"example-{language}.toml").read_text(encoding="utf-8")
    return Template(frame).substitute(
        name=_quoted(name),
        language=language,
        seed=1000 + secrets.randbelow(9000),
        prompts_and_questions=localised,
        texts="\n\n".join(
            f"{key} = {_wrapped(text)}" for key, text in default_texts(language).items()
        ),
        labels="\n".join(
            f"# {key} = {_quoted(text)}" for key, text in interface_texts(language).items()
        ),
    )


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _wrapped(text: str) -> str:
    """Return the text as a TOML string of several lines, wrapped to fit an editor."""
    paragraphs = (
        " \\\n".join(textwrap.wrap(_quoted(line)[1:-1], 96, break_on_hyphens=False))
        for line in text.split("\n")
    )
    return '"""\n' + "\n".join(paragraphs) + '"""'
