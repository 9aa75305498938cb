"""`pentogame join`: take a seat in a study that another computer hosts."""

from enum import StrEnum
from typing import Annotated

import typer

from pentogame.errors import InputError


class SeatChoice(StrEnum):
    participant = "participant"
    partner = "partner"
    wizard = "wizard"


def join(
    address: Annotated[str | None, typer.Argument(help="As the host shows it.")] = None,
    code: Annotated[
        str | None,
        typer.Option(metavar="DIGITS", help="The host's code. It is asked for if not given."),
    ] = None,
    seat: Annotated[
        SeatChoice | None, typer.Option(case_sensitive=False, help="[default: participant]")
    ] = None,
) -> None:
    """Take a seat in a study that another computer hosts, or go back to the one you had."""
    from pentogame.link.addresses import read_address, read_code
    from pentogame.ui.display import display_problem

    if address is not None:
        read_address(address)
    if code is not None:
        read_code(code)
    if problem := display_problem():
        raise InputError(problem)

    from pentogame.ui.rooms.join_window import run_join

    raise typer.Exit(run_join(address or "", code or "", seat.value if seat else None))
