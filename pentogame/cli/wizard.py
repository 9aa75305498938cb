"""`pentogame wizard`: run a study's sessions."""

from typing import Annotated

import typer

from pentogame.cli.options import StudyPath, warn
from pentogame.errors import InputError


def wizard(
    study: StudyPath,
    participant: Annotated[
        str | None,
        typer.Option(metavar="ID", help="A new ID, or an unfinished one to resume."),
    ] = None,
) -> None:
    """Run a Wizard-of-Oz study, with a window for the participant and a console for you."""
    from pentogame.study.file.reading import read_study
    from pentogame.study.file.synced_folders import sync_caution
    from pentogame.study.participants.enrolment import check_id
    from pentogame.ui.display import display_problem

    file = read_study(study)
    if participant is not None:
        try:
            check_id(file, participant)
        except InputError as error:
            raise InputError(f"--participant: {error}") from error
    if synced := sync_caution(file.path, file.data):
        warn(synced)
    if problem := display_problem():
        raise InputError(problem)

    from pentogame.ui.study.window import run_study

    raise typer.Exit(run_study(study, participant))
