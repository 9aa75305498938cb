"""Writes the commented example that a new study starts from."""

import json
import secrets
import shutil
import textwrap
import tomllib
from pathlib import Path
from string import Template

from pentogame.errors import InputError
from pentogame.locations import ASSETS
from pentogame.storage import file_name_part
from pentogame.study.texts import default_texts, interface_texts

STUDY_NAME = "study.toml"


def write_example(folder: Path, language: str) -> Path:
    """Write the example study and its sounds. An existing sound file is never overwritten."""
    path = folder / STUDY_NAME
    text = _example(file_name_part(folder.resolve().name) or "pilot", language)
    try:
        if folder.suffix.lower() == ".toml" or folder.is_file():
            raise InputError(f"{folder}: name a folder, and {STUDY_NAME} is written into it")
        if path.exists():
            raise InputError(f"{path}: there is a study here already. Name another folder.")
        folder.mkdir(parents=True, exist_ok=True)
        for prompt in tomllib.loads(text)["prompts"]:
            if (sound := prompt.get("sound")) and not (folder / sound).exists():
                (folder / sound).parent.mkdir(exist_ok=True)
                shutil.copyfile(ASSETS / sound, folder / sound)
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
