"""The flag `--words`, and how commands speak of raw and corrected words."""

from typing import Annotated

import typer

from pentogame.cli.options import one_of

Words = Annotated[
    str,
    typer.Option("--words", metavar="W", help="raw (the default), or corrected where they are."),
]


def wants_corrected(words: str) -> bool:
    return one_of("--words", words, ("raw", "corrected")) == "corrected"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
