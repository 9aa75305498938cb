"""`pentogame correct`: take corrected transcripts in."""

from pathlib import Path
from typing import Annotated

import typer


def correct(
    sessions: Annotated[
        Path, typer.Argument(metavar="SESSIONS", help="A session's folder, or any folder above it.")
    ],
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE", help="Corrected TextGrid or EAF files, or folders of them."),
    ],
    tier: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The words' tier, also in a file that was no export."),
    ] = None,
) -> None:
    """Take in words that were corrected in Praat or ELAN, as a layer beside the raw log."""
    from pentogame.cli.correct.running import import_corrections

    import_corrections(sessions, files, tier)
