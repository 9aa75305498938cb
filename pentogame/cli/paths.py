"""Expands `~` and wildcards in paths, which the shells of Windows leave to the program.

Typer can do that on Windows, but to every argument: a player called `*` would become a list of
files.
"""

import glob
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any, get_args, get_type_hints

import typer
from typer.models import ArgumentInfo

from pentogame.errors import InputError

_WORD_OR_PATH = "input"  # mic, typed or a sound file


def expand_paths_of(app: typer.Typer) -> None:
    """Make every command of the app expand its path parameters."""
    for command in app.registered_commands:
        if command.callback:
            command.callback = _expanding(command.callback)
    for group in app.registered_groups:
        if group.typer_instance:
            expand_paths_of(group.typer_instance)


def _expanding(command: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(command)
    def run(**given: Any) -> Any:
        hints = get_type_hints(command, include_extras=True)
        for name, value in given.items():
            if any(isinstance(note, ArgumentInfo) for note in get_args(hints[name])):
                given[name] = _expand_argument(value)
            elif isinstance(value, Path):  # many options name what to write, so no wildcards
                given[name] = _expand_home(value)
            elif name == _WORD_OR_PATH and value.startswith("~"):
                given[name] = str(_expand_home(Path(value)))
        return command(**given)

    return run


def _expand_argument(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(part, Path) for part in value):
        return [path for pattern in value for path in _matches(pattern)]
    if not isinstance(value, Path):
        return value
    matches = _matches(value)
    if len(matches) > 1:
        raise InputError(f"{value}: it matches {len(matches)} names, and one is needed")
    return matches[0]


def _expand_home(path: Path) -> Path:
    return path.expanduser() if path.parts[:1] == ("~",) and not os.path.lexists(path) else path


def _matches(pattern: Path) -> list[Path]:
    """The paths that match. A name that exists, or matches nothing, is returned as it is."""
    pattern = _expand_home(pattern)
    if os.path.lexists(pattern):
        return [pattern]
    plain_brackets = str(pattern).replace("[", "[[]")
    found = glob.glob(plain_brackets)  # noqa: PTH207 - it may be absolute
    return sorted(map(Path, found)) or [pattern]
