"""`pentogame models`: list and install speech models."""

from pathlib import Path
from typing import Annotated

import typer

from pentogame.errors import InputError
from pentogame.locations import COMMAND

app = typer.Typer(
    help="List and install speech models.", no_args_is_help=True, rich_markup_mode=None
)


@app.command("list")
def list_models() -> None:
    """Show the speech models on this computer and the resolver models that come with the game."""
    from pentogame.resolve.manifest import SHIPPED_MODELS

    print("Speech models")
    _list_speech_models()
    print("Resolver models")
    shipped = sorted(folder for folder in SHIPPED_MODELS.glob("*") if folder.is_dir())
    for folder in shipped:
        size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
        print(f"  {folder.name}, {size / 1e6:.1f} MB")
    if not shipped:
        print(f"  none in {SHIPPED_MODELS}")


def _list_speech_models() -> None:
    from pentogame.speech.engines import require_vosk
    from pentogame.speech.vosk_models import DOWNLOADS, installed_models

    try:
        print(f"  en  {_label('moonshine', 'en')}, built in{_in_use_mark('en', None)}")
    except InputError as error:
        print(f"  en  {error}")
    try:
        require_vosk()
    except InputError as error:
        print(f"  de  {error}")
        return
    models = installed_models()
    for model in models:
        about = model.problem or f"Vosk, {model.folder}{_in_use_mark(model.language, model.folder)}"
        print(f"  {model.language}  {about}")
    for language, name in DOWNLOADS.items():
        if not any(model.language == language and not model.problem for model in models):
            print(f"  {language}  Vosk, {name}, not installed: {COMMAND} models install {language}")


@app.command()
def install(
    language: Annotated[
        str | None,
        typer.Argument(
            metavar="LANGUAGE",
            help="en (the default) or de. With --from: any, by default the one in its name.",
        ),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="FOLDER_OR_ZIP", help="Copy your own Vosk model instead."),
    ] = None,
) -> None:
    """Download a Vosk speech model. From then on, Vosk listens in that language."""
    from pentogame.speech.vosk_install import install_own_model

    folder = install_own_model(language, source) if source else _download(language or "en")
    print(f"Installed {folder}")


def _download(language: str) -> Path:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

    from pentogame.speech.vosk_install import install_vosk_model

    columns = ("Downloading", BarColumn(), DownloadColumn(), TimeRemainingColumn())
    with Progress(*columns, console=Console(stderr=True)) as bar:
        task = bar.add_task("", total=None, visible=False)
        return install_vosk_model(
            language,
            lambda done, total: bar.update(task, completed=done, total=total or None, visible=True),
        )


def _label(engine: str, language: str) -> str:
    from pentogame.speech.engines import choose_engine

    return choose_engine(engine, language).label


def _in_use_mark(language: str, folder: Path | None) -> str:
    from pentogame.speech.engines import choose_engine

    try:
        return " (in use)" if choose_engine("auto", language).model_folder == folder else ""
    except InputError:
        return ""
