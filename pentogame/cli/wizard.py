"""`pentogame wizard`: run a study's sessions."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pentogame.errors import InputError

if TYPE_CHECKING:
    from pentogame.study.file import StudyFile


def wizard(
    study: Annotated[Path, typer.Argument(metavar="STUDY.toml", help="The study file.")],
    participant: Annotated[
        str | None,
        typer.Option(metavar="ID", help="A new ID, or an unfinished one to resume."),
    ] = None,
) -> None:
    """Run a Wizard-of-Oz study, with a window for the participant and a console for you."""
    from pentogame.study.file import read_study
    from pentogame.ui.display import display_problem

    file = read_study(study)
    if participant is not None:
        _check_participant(file, participant.strip())
    if problem := display_problem():
        raise InputError(problem)

    from pentogame.ui.study.app import run_study

    raise typer.Exit(run_study(study, participant))


def _check_participant(file: "StudyFile", id: str) -> None:
    from pentogame.study.participants import participants
    from pentogame.study.roster import ID_PATTERN

    if not re.fullmatch(ID_PATTERN, id):
        raise InputError(f"--participant: {id[:60]!r} cannot be an ID; use a code such as P001")
    for person in participants(file):
        if person.id.casefold() == id.casefold() and person.status not in ("new", "unfinished"):
            raise InputError(f"--participant: {person.id} is taken ({person.status})")
