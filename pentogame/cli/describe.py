"""`pentogame describe`: the computer's turn, for rounds from a file."""

import json
from pathlib import Path
from typing import Annotated

import typer

from pentogame.cli import options


def describe(
    rounds: Annotated[
        Path,
        typer.Argument(
            metavar="ROUNDS.jsonl", help="One round per line, as JSON, with its target."
        ),
    ],
    model: options.ModelFolder = None,
    language: options.Language = None,
) -> None:
    """Describe the target of each round of a file, as the computer does in its turn."""
    from pentogame.records.round_file import read_round_file
    from pentogame.session.describe_file import describe_rounds

    for answer in describe_rounds(read_round_file(rounds, options.warn), model, language):
        print(json.dumps(answer), flush=True)
