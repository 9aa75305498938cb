"""What the game says in a conversation, read from `assets/dialogue`."""

import tomllib
from collections.abc import Sequence
from functools import cache

from pydantic import BaseModel

from pentogame.locations import ASSETS


class Wording(BaseModel):
    """The ways to ask about one topic."""

    open: str = ""
    """A question that offers no options."""
    options: dict[str, str] = {}
    polar: dict[str, str] = {}
    """For some options, a question that is answered by yes or no."""


class Texts(BaseModel):
    this_one: str
    either: str
    unknown_word: str
    yes_or_no: str
    yes_or_place: str
    restarted: str
    help: str
    wordings: dict[str, Wording]

    def choice(self, options: Sequence[str]) -> str:
        text = self.either.format(first=", ".join(options[:-1]), last=options[-1])
        return text[0].upper() + text[1:]


@cache
def texts_in(language: str) -> Texts:
    """The English ones, for a language that has none."""
    known = {path.stem: path for path in (ASSETS / "dialogue").glob("*.toml")}
    path = known.get(language, known["en"])
    return Texts.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))
