"""`pentogame replay`: watch a recorded session again."""

from pathlib import Path
from typing import Annotated

import typer

from pentogame.errors import InputError


def replay(
    session: Annotated[
        Path | None,
        typer.Argument(
            metavar="SESSION",
            help="A session's folder, or a folder above sessions. By default, your recordings.",
        ),
    ] = None,
) -> None:
    """Replay a game, a study's session or an imported corpus, word by word."""
    from pentogame.records.folders import find_sessions
    from pentogame.records.log import LOG_NAME, read_log
    from pentogame.ui.display import display_problem

    found = find_sessions([session]) if session else []
    if session and session.name == LOG_NAME:
        session = session.parent
    if problem := display_problem():
        if found == [session]:
            read_log(found[0])  # a fault in the log is reported before the display's
        raise InputError(problem)

    from pentogame.ui.replay.window import run_replay

    raise typer.Exit(run_replay(session))
