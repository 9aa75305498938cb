"""The `pentogame` command."""

import sys

import typer

from pentogame.errors import InputError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def main() -> None:
    try:
        app()
    except InputError as error:
        print(f"pentogame: {error}", file=sys.stderr)
        sys.exit(2)
