"""`pentogame check`: say what each session holds, and whether it can be read."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from pentogame.cli.options import Sessions, warn
from pentogame.cli.terminal import print_table, progress
from pentogame.errors import InputError

if TYPE_CHECKING:
    from pentogame.records.health import Health


def check(
    sessions: Sessions,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one object per session and line.")
    ] = False,
) -> None:
    """Say what each session holds, and whether it can be read."""
    from pentogame.records.folders import find_sessions
    from pentogame.records.health import check_session

    found = [check_session(folder) for folder in progress(find_sessions(sessions), "Checking")]
    if as_json:
        for health in found:
            print(json.dumps(asdict(health)))
    else:
        _print_table(found)
    for health in found:
        for warning in health.warnings:
            warn(warning)
    causes = [health.cause for health in found if health.cause]
    if causes:
        raise InputError(
            "\n".join([f"{len(causes)} of {len(found)} sessions cannot be read:", *causes])
        )


def _print_table(found: "list[Health]") -> None:
    from rich.table import Column, Table

    figures = (Column(title, justify="right") for title in ("Rounds", "Words", "Audio (s)"))
    table = Table(Column("Session", overflow="fold"), *figures, "State", box=None, pad_edge=False)
    for health in found:
        if health.readable:
            state = _state(health)
            table.add_row(
                health.session,
                f"{health.rounds:,}",
                f"{health.words:,}",
                f"{health.audio_seconds:.1f}",
                f"{state}, audio lost" if health.warnings else state,
            )
        else:
            table.add_row(health.session, "", "", "", "unreadable")
    print_table(table)


def _state(health: "Health") -> str:
    if health.resumable:
        return "resumable"
    if health.cut_off:
        return "cut off"
    return "whole"
