"""`pentogame export`: sessions as tables, TextGrids or ELAN files."""

from pathlib import Path
from typing import Annotated

import typer

from pentogame.cli import options
from pentogame.cli.terminal import counted, progress


def export(
    sessions: options.Sessions,
    to: Annotated[
        str, typer.Option(metavar="csv|textgrid|eaf", help="Tables, or tiers for Praat or ELAN.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    all_audio: Annotated[
        bool,
        typer.Option(
            "--all-audio", help="For the lab's own use: include audio that may not be shared."
        ),
    ] = False,
    words: options.Words = "raw",
) -> None:
    """Write sessions as tables, or as tiers for Praat or ELAN."""
    from pentogame.records.export.folder import PRIVATE_NOTE, export_sessions
    from pentogame.records.folders import find_sessions
    from pentogame.records.log import read_log

    form = options.one_of("--to", to, ("csv", "textgrid", "eaf"))
    corrected = options.wants_corrected(words)
    logs = map(read_log, progress(find_sessions(sessions), "Exporting"))
    done = export_sessions(logs, form, out, all_audio=all_audio, corrected=corrected)
    for warning in done.warnings:
        options.warn(warning)
    print(f"{out}: {counted(len(done.names), 'session')} as {form}, {done.with_audio:,} with audio")
    if done.without_consent:
        print(f"Left out, with no consent to research: {counted(done.without_consent, 'session')}")
    if done.audio_left_out:
        print(
            f"The audio of {counted(done.audio_left_out, 'session')} is left out, with no consent "
            "to share it. For the lab's own use, add --all-audio."
        )
    if corrected:
        print(f"Words: corrected in {counted(done.with_layers, 'session')}, raw in any other")
    elif done.with_layers:
        print("Words: raw. For the corrections that there are, add --words corrected.")
    if done.private:
        options.warn(
            f"this export is not for sharing: it holds the audio of "
            f"{counted(len(done.private), 'session')} with no consent to that ({PRIVATE_NOTE})"
        )
