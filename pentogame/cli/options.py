"""Arguments and flags that several commands share, with their checks and warnings."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pentogame.errors import InputError

Sessions = Annotated[
    list[Path],
    typer.Argument(metavar="SESSIONS", help="Sessions' folders, or any folders above sessions."),
]
StudyPath = Annotated[Path, typer.Argument(metavar="STUDY.toml", help="The study file.")]
ResolverName = Annotated[
    str, typer.Option("--resolver", metavar="R", help="default, bayes (2009) or wac (2018).")
]
ModelFolder = Annotated[
    Path | None,
    typer.Option("--model", metavar="DIR", help="A trained model, in place of the shipped one."),
]
Language = Annotated[
    str | None,
    typer.Option("--language", metavar="L", help="en (the default) or de; with --model, its own."),
]
Engine = Annotated[
    str, typer.Option("--engine", metavar="E", help="The recogniser: auto, vosk or moonshine.")
]
Adapt = Annotated[
    bool, typer.Option("--adapt/--no-adapt", help="Learn each speaker's words, round by round.")
]
Words = Annotated[
    str, typer.Option("--words", metavar="W", help="raw, or corrected where there are corrections.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def one_of(flag: str, given: str, choices: tuple[str, ...]) -> str:
    """The flag's value in lower case. Raises InputError if it is not among the choices."""
    if given.strip().lower() not in choices:
        raise InputError(f"{flag}: there is no {given!r}; choose from {', '.join(choices)}")
    return given.strip().lower()


def wants_corrected(words: str) -> bool:
    return one_of("--words", words, ("raw", "corrected")) == "corrected"


def warn(message: str) -> None:
    print(f"pentogame: warning: {message}", file=sys.stderr)
