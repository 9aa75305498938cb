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
    host: Annotated[
        bool, typer.Option("--host", help="Let other computers take seats, with `pentogame join`.")
    ] = False,
    listen: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS[:PORT]", help="With --host, listen only at this address."),
    ] = None,
) -> None:
    """Run a study, with a window for each participant and a console for you."""
    from pentogame.link.addresses import read_address, spaced
    from pentogame.study.file.reading import read_study
    from pentogame.study.file.synced_folders import sync_caution
    from pentogame.study.participants.enrolment import check_id
    from pentogame.ui.display import display_problem

    if listen is not None and not host:
        raise InputError("--listen: it needs --host")
    address = None if listen is None else read_address(listen)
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

    lobby = None
    if host:
        from pentogame.session.rooms.hosting.lobby import Lobby

        lobby = Lobby(file, address)
        print(f"Address: {' or '.join(map(str, lobby.addresses))}")
        print(f"Code: {spaced(lobby.door.guard.code)}", flush=True)
    raise typer.Exit(run_study(study, participant, lobby))
