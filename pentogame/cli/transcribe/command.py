"""`pentogame transcribe`: hear recordings again, and time their words."""

from pathlib import Path
from typing import Annotated

import typer

from pentogame.errors import InputError


def transcribe(
    paths: Annotated[
        list[Path],
        typer.Argument(
            metavar="SESSIONS|SOUND_FILE",
            help="Sessions' folders or any folders above them, or else sound files.",
        ),
    ],
    model: Annotated[
        str,
        typer.Option(
            metavar="NAME|DIR",
            help="Whisper's size (tiny, base, small, medium, large-v3-turbo), a name on "
            "huggingface.co, or a folder.",
        ),
    ] = "small",
    language: Annotated[
        str | None,
        typer.Option(
            metavar="L", help="Such as en, de or fr. By default the session's, or a file's by ear."
        ),
    ] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Also hear the rounds that this model has done.")
    ] = False,
) -> None:
    """Hear recordings again with Whisper, and measure the time of each word.

    Each session gets a machine-made layer, in which a person's corrections stay. Each sound file
    gets a line of JSON. If a .txt file of the same name lies beside it, those words are aligned and
    nothing is recognised.
    """
    from pentogame.records.log import LOG_NAME

    for path in paths:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder")
    files = [path for path in paths if not path.is_dir() and path.name != LOG_NAME]
    if files and len(files) < len(paths):
        raise InputError(f"{files[0]}: give either sessions or sound files, not both")
    language = language.strip().lower() if language else None
    if files:
        from pentogame.cli.transcribe.files import transcribe_files

        transcribe_files(files, model, language)
    else:
        from pentogame.cli.transcribe.sessions import transcribe_sessions

        transcribe_sessions(paths, model, language, again=again)
