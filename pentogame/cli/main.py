"""The `pentogame` command."""

import io
import sys
from typing import Annotated

import typer

from pentogame.cli import models
from pentogame.cli.check import check
from pentogame.cli.correct.command import correct
from pentogame.cli.describe import describe
from pentogame.cli.doctor import doctor
from pentogame.cli.evaluate.command import evaluate
from pentogame.cli.export import export
from pentogame.cli.importing import import_corpus
from pentogame.cli.join import join
from pentogame.cli.paths import expand_paths_of
from pentogame.cli.play import play
from pentogame.cli.plot import plot
from pentogame.cli.replay import replay
from pentogame.cli.resolve import resolve
from pentogame.cli.study import command as study
from pentogame.cli.train import rebuild, train
from pentogame.cli.transcribe.command import transcribe
from pentogame.cli.wizard import wizard
from pentogame.errors import InputError
from pentogame.locations import COMMAND
from pentogame.version import __version__

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(play)
app.command()(resolve)
app.command()(describe)
app.command("import")(import_corpus)
app.command()(train)
app.command()(evaluate)
app.command()(check)
app.command()(replay)
app.command()(export)
app.command()(plot)
app.command()(transcribe)
app.command()(correct)
app.command()(wizard)
app.command()(join)
app.command()(doctor)
models.app.command()(rebuild)
app.add_typer(study.app, name="study")
app.add_typer(models.app, name="models")
expand_paths_of(app)

_OWN_FLAGS = ("-h", "--help", "--version")


@app.callback(invoke_without_command=True)
def _top(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Describe a piece aloud, and watch the computer find it. With no command, it plays."""
    if version:
        print(f"pentogame {__version__}")
        raise typer.Exit


def main() -> None:
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in _OWN_FLAGS):
        arguments.insert(0, "play")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name=COMMAND)
    except InputError as error:
        print(f"pentogame: {error}", file=sys.stderr)
        sys.exit(2)
