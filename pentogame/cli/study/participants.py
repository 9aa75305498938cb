"""`pentogame study progress` and `pentogame study withdraw`."""

import json
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from pentogame.cli import terminal
from pentogame.cli.options import AsJson, StudyPath, warn
from pentogame.errors import InputError

if TYPE_CHECKING:
    from pentogame.study.file.reading import StudyFile
    from pentogame.study.participants.withdrawal import Withdrawal
    from pentogame.study.participants.wording import Rows


def progress(
    study: StudyPath,
    participant: Annotated[
        str | None, typer.Option(metavar="ID", help="Show the quality of this one's session.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a study's progress by condition, list and participant."""
    from pentogame.study.file.reading import read_study
    from pentogame.study.participants import wording
    from pentogame.study.participants.progress import progress_of

    file = read_study(study)
    if participant is not None:
        _show_quality(file, participant, as_json)
        return
    found = progress_of(file, lambda people: terminal.progress(people, "Reading sessions"))
    if as_json:
        print(json.dumps(found.model_dump()))
    else:
        print(f"{found.study}: {wording.progress_line(found)}")
        _print_table(wording.condition_rows(found))
        _print_table(wording.list_rows(found))
        if found.participants:
            _print_table(wording.participant_rows(found))
    for warning in found.warnings:
        warn(warning)


def withdraw(
    study: StudyPath,
    id: Annotated[str, typer.Argument(metavar="ID", help="The participant who withdraws.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask for a confirmation.")] = False,
) -> None:
    """Remove a participant's data, and name what must be rebuilt."""
    from rich.filesize import decimal

    from pentogame.study.file.reading import read_study
    from pentogame.study.participants import withdrawal

    file = read_study(study)
    plan = withdrawal.plan_withdrawal(file, id)
    person = plan.participant
    id = plan.id
    if person.status == "withdrawn" and person.remaining != id and not plan.folders:
        print(f"{id} has already withdrawn.")
        _report_stale_products(plan)
        return
    words = "their words and answers from the log, and " if plan.remaining else ""
    print(
        f"Withdrawing {id} ({person.status}, list {person.list or '?'}) removes {words}"
        f"{terminal.counted(plan.files, 'file')}, {decimal(plan.size)}, for good:"
    )
    for folder in plan.folders:
        print(f"  {folder}")
    if plan.remaining:
        print(f"{plan.remaining}'s data stays, as do the boards, the picks and your notes.")
    if not yes:
        print(f"Type {id} to go on: ", end="", flush=True)
        if sys.stdin.readline().strip().casefold() != id.casefold():
            raise InputError(f"That was not {id}, so nothing was removed.")
    plan = withdrawal.withdraw(file, id)
    if plan.remaining:
        print(f"{id}'s part is removed. The pair's list is free for a replacement.")
    else:
        print(f"{id}'s data is removed. Only the ID and its list are kept, for a replacement.")
    _report_stale_products(plan)


def _report_stale_products(plan: "Withdrawal") -> None:
    """List the models, exports and evaluations that were made with the participant's data."""
    id = plan.id
    if plan.stale:
        print(f"\nThese were made with {id}'s data. Rebuild or delete them:")
    else:
        print(f"No model, export or evaluation is known to hold {id}'s data.")
    for kind, path in plan.stale:
        print(f"  {kind:<10}  {path}{'' if path.exists() else '  (moved or deleted since)'}")
    print("\nBackups and copies elsewhere are yours to remove.")
    for warning in plan.warnings:
        warn(warning)


def _show_quality(file: "StudyFile", id: str, as_json: bool) -> None:
    from pentogame.records.log import read_log
    from pentogame.study.participants.enrolment import participant_named, participants
    from pentogame.study.participants.progress import PROGRESS_FORMAT
    from pentogame.study.participants.quality import quality_of
    from pentogame.study.participants.wording import quality_lines

    person = participant_named(participants(file), id)
    has_log = person.status != "withdrawn" and person.began
    quality = quality_of(read_log(person.folder).events) if has_log else None
    if as_json:
        facts = {key: getattr(person, key) for key in ("id", "list", "replaces", "status")}
        figures = quality.model_dump() if quality else None
        print(json.dumps({"format": PROGRESS_FORMAT, **facts, "quality": figures}))
        return
    replacing = f", replacing {person.replaces}" if person.replaces else ""
    print(f"{' and '.join(person.ids)}: {person.status}, list {person.list or '?'}{replacing}")
    if quality:
        _print_table(list(quality_lines(quality)), headed=False)


def _print_table(rows: "Rows", headed: bool = True) -> None:
    from rich.table import Table

    table = Table(box=None, pad_edge=False, show_header=headed)
    body = rows[1:] if headed else rows
    for heading, cells in zip(rows[0], zip(*body, strict=True), strict=True):
        numbers = all(cell.isdecimal() for cell in cells)
        table.add_column(heading, justify="right" if numbers else "left", overflow="fold")
    for row in body:
        table.add_row(*row)
    print()
    terminal.print_table(table)
