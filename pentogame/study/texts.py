"""The texts that come with the program, read from `assets/study`."""

import tomllib
from collections.abc import Mapping
from functools import cache

from pentogame.locations import ASSETS
from pentogame.study.design import Study

TEXT_LANGUAGES = ("en", "de")


def default_texts(language: str, partners: bool = False) -> Mapping[str, str]:
    """Return the default consent, instructions and debrief."""
    return {**_table(language, "texts"), **(_table(language, "partners") if partners else {})}


def interface_texts(language: str) -> Mapping[str, str]:
    """Return the fixed labels of the participant's window."""
    return _table(language, "window")


def labels(study: Study) -> Mapping[str, str]:
    return {**interface_texts(study.language), **study.labels}


def instructions(study: Study, swaps_roles: bool) -> str:
    """Whoever only listens is spared the default instructions, which are about describing."""
    texts = study.texts
    is_default = texts.instructions == default_texts(study.language)["instructions"]
    parts = (
        texts.instructions if study.participant_speaks or not is_default else "",
        texts.swap_roles if swaps_roles else "",
        texts.listening if study.gives_descriptions else "",
    )
    return "\n\n".join(filter(None, parts))


@cache
def _table(language: str, name: str) -> Mapping[str, str]:
    path = ASSETS / "study" / f"texts-{language if language in TEXT_LANGUAGES else 'en'}.toml"
    table: dict[str, str] = tomllib.loads(path.read_text(encoding="utf-8"))[name]
    return table
