"""`pentogame resolve`: answer rounds from a file, with no window."""

import json
from pathlib import Path
from typing import Annotated

import typer

from pentogame.cli import options
from pentogame.resolve.registry import RESOLVER_NAMES


def resolve(
    rounds: Annotated[
        Path, typer.Argument(metavar="ROUNDS.jsonl", help="One round per line, as JSON.")
    ],
    resolver: options.ResolverName = "default",
    model: options.ModelFolder = None,
    language: options.Language = None,
    engine: options.Engine = "auto",
    adapt: options.Adapt = True,
) -> None:
    """Find the described piece in each round of a file, from text or audio."""
    from pentogame.records.round_file import read_round_file
    from pentogame.session.resolve_file import resolve_rounds
    from pentogame.speech.engines import ENGINES

    resolver = options.one_of("--resolver", resolver, RESOLVER_NAMES)
    engine = options.one_of("--engine", engine, ENGINES)
    given = read_round_file(rounds, options.warn)
    for answer in resolve_rounds(
        given, resolver=resolver, model=model, language=language, engine=engine, adapt=adapt
    ):
        print(json.dumps(answer), flush=True)
