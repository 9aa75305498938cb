"""`pentogame study`: write a study file, and see what it will do."""

import json
import shlex
from pathlib import Path
from typing import Annotated

import typer

from pentogame.cli.options import AsJson, StudyPath, one_of, warn
from pentogame.cli.study.participants import progress, withdraw
from pentogame.errors import InputError
from pentogame.locations import COMMAND

app = typer.Typer(
    help="Prepare a study and follow its progress.",
    no_args_is_help=True,
    rich_markup_mode=None,
)


@app.command()
def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The study's own folder.")],
    language: Annotated[
        str, typer.Option("--language", metavar="L", help="Of the participant's texts: en or de.")
    ] = "en",
    example: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A whole study to copy: schlangen-2009, partner-switch, "
            "shore-skantze-2018 or hawkins-2020.",
        ),
    ] = None,
) -> None:
    """Write a commented study file that runs as it is."""
    from pentogame.study.file.synced_folders import sync_caution
    from pentogame.study.file.template import copy_example, examples, write_example
    from pentogame.study.texts import TEXT_LANGUAGES

    language = one_of("--language", language, TEXT_LANGUAGES)
    if example is None:
        path = write_example(folder, language)
    else:
        path = copy_example(folder, one_of("--example", example, tuple(examples())))
        if language != "en":
            warn("--language does not apply to an example, which sets its own")
    typed = shlex.quote(path.as_posix())
    print(f"Wrote {path}")
    print(f"See its trials:  {COMMAND} study preview {typed}")
    print(f"Run a pilot:     {COMMAND} wizard {typed}")
    if synced := sync_caution(path, path.parent.absolute()):
        warn(synced)


@app.command()
def preview(
    path: StudyPath,
    list_number: Annotated[
        int, typer.Option("--list", metavar="N", help="The list whose trials are shown.")
    ] = 1,
    participant: Annotated[
        str, typer.Option(metavar="ID", help="Whose order is shown, if it is shuffled.")
    ] = "P001",
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Draw all the stimuli on one sheet.")
    ] = None,
    trial: Annotated[int | None, typer.Option(metavar="N", help="The trial for --picture.")] = None,
    picture: Annotated[
        Path | None,
        typer.Option(metavar="FILE.png", help="Draw a trial as the participant will see it."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check a study file, and show its lists and one list's trials."""
    from pentogame.cli.study.preview import preview_record, print_preview
    from pentogame.study.file.cautions import cautions
    from pentogame.study.file.reading import read_study
    from pentogame.study.file.synced_folders import sync_caution
    from pentogame.study.lists import list_count
    from pentogame.study.schedule import schedule

    file = read_study(path)
    count = list_count(file.study)
    if not 1 <= list_number <= count:
        lists = f"the lists 1 to {count}" if count > 1 else "only list 1"
        raise InputError(f"--list: there is no list {list_number}; {path} has {lists}")
    if trial is not None and picture is None:
        raise InputError("--trial: name the file to draw it in, with --picture FILE.png")
    participant = participant.strip()
    if sheet or picture:
        from pentogame.ui.study.stimuli import save_sheet, save_trial

        plan = schedule(file.study, list_number, participant)
        if picture:
            save_trial(file.study, plan, 1 if trial is None else trial, picture)
        if sheet:
            save_sheet(file.study, plan, sheet)
    if as_json:
        print(json.dumps(preview_record(file, list_number, participant)))
    else:
        print_preview(file, list_number, participant)
    for caution in cautions(file.study):
        warn(caution)
    if synced := sync_caution(file.path, file.data):
        warn(synced)


app.command()(progress)
app.command()(withdraw)
