"""`pentogame export`: sessions as tables, Refbank's tables, TextGrids or ELAN files."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pentogame.cli import options
from pentogame.cli.terminal import counted, progress
from pentogame.errors import InputError

if TYPE_CHECKING:
    from pentogame.records.export.selection import Selection


def export(
    sessions: options.Sessions,
    to: Annotated[
        str,
        typer.Option(
            metavar="csv|refbank|textgrid|eaf",
            help="Our tables, Refbank's, or tiers for Praat or ELAN.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    all_audio: Annotated[
        bool,
        typer.Option(
            "--all-audio", help="For the lab's own use: include audio that may not be shared."
        ),
    ] = False,
    words: options.Words = "raw",
    deposit: Annotated[
        bool,
        typer.Option(
            "--deposit",
            help="For publishing: new IDs, no dates, notes or free answers, only the trials' "
            "sound, and a data sheet.",
        ),
    ] = False,
) -> None:
    """Write sessions as tables, or as tiers for Praat or ELAN."""
    from pentogame.records.export.datasheet import DATA_SHEET
    from pentogame.records.export.folder import PRIVATE_NOTE, export_sessions
    from pentogame.records.folders import find_sessions

    form = options.one_of("--to", to, ("csv", "refbank", "textgrid", "eaf"))
    if all_audio and deposit:
        raise InputError("--all-audio: a deposit holds only sound that may be shared")
    if all_audio and form == "refbank":
        raise InputError("--all-audio: Refbank's tables have no sound")
    done = export_sessions(
        find_sessions(sessions),
        form,
        out,
        all_audio=all_audio,
        corrected=options.wants_corrected(words),
        for_deposit=deposit,
        progress=partial(progress, activity="Exporting"),
    )
    print(f"{out}: {counted(len(done.names), 'session')} as {form}, {done.with_audio:,} with audio")
    report_selection(done.selection)
    if done.audio_left_out:
        hint = "" if deposit else " For the lab's own use, add --all-audio."
        print(
            f"The audio of {counted(done.audio_left_out, 'session')} is left out, with no consent "
            f"to share it.{hint}"
        )
    if done.selection.with_marks:
        print(f"Private words are removed from {counted(done.selection.with_marks, 'session')}")
    if deposit:
        print(f"Before you publish, read {DATA_SHEET} and the words. Only marked ones are removed.")
    if deposit and done.unasked:
        options.warn(f"no consent is on record for {counted(done.unasked, 'played game')}")
    if done.private:
        options.warn(
            f"this export is not for sharing: it holds the audio of "
            f"{counted(len(done.private), 'session')} with no consent to that ({PRIVATE_NOTE})"
        )


def report_selection(selection: "Selection") -> None:
    """Say which sessions were left out, and whose words were used."""
    for warning in selection.warnings:
        options.warn(warning)
    if selection.without_consent:
        declined = counted(selection.without_consent, "session")
        print(f"Left out, with no consent to research: {declined}")
    if selection.corrected:
        better = counted(selection.with_layers, "session")
        print(f"Words: corrected in {better}, by a person or by transcribe; raw in any other")
    elif selection.with_layers:
        print("Words: raw. For the corrections that there are, add --words corrected.")
