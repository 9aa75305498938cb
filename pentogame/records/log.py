"""Writing and reading a session's event log."""

import errno
import json
import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from io import FileIO
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from pentogame.errors import InputError
from pentogame.game.events import LOG_FORMAT, Event, PromptStarted, RoundStarted, SessionStarted
from pentogame.game.round import check_piece
from pentogame.game.state import GameState, advance
from pentogame.storage import check_format, first_complaint, replace_file

LOG_NAME = "events.jsonl"
TORN_NAME = "events.torn"
MAX_LINE_BYTES = 8_000_000

EVENT: TypeAdapter[Event] = TypeAdapter(Event)


def event_line(event: Event) -> bytes:
    return EVENT.dump_json(event, exclude_none=True) + b"\n"


class LogWriter:
    """Appends events, handing each to the operating system at once so that a kill loses none."""

    def __init__(self, folder: Path, *, resume: bool = False) -> None:
        self._path = folder / LOG_NAME
        self._file: FileIO | None = None
        if resume:
            _mend_last_line(folder)
            self._file = FileIO(self._path, "a")
        elif self._path.exists():
            raise FileExistsError(errno.EEXIST, "it holds a session already")

    def append(self, event: Event) -> None:
        if self._file is None:
            # The file appears with its header in it, so no kill or full disk leaves an empty log.
            replace_file(self._path, event_line(event))
            self._file = FileIO(self._path, "a")
            return
        rest = memoryview(event_line(event))
        while rest:  # a filling disk takes part of a line, and raises on the next try
            rest = rest[self._file.write(rest) :]

    def close(self) -> None:
        if self._file:
            self._file.close()


def _mend_last_line(folder: Path) -> None:
    """Prepare a crashed log for appending.

    A half-written last event would count as damage once others follow it, so it is moved to a file
    of its own.
    """
    with (folder / LOG_NAME).open("r+b") as file:
        content = file.read()
        tail = content[content.rfind(b"\n") + 1 :]
        if not tail:
            return
        try:
            EVENT.validate_json(tail)
            file.write(b"\n")
        except ValidationError:
            with (folder / TORN_NAME).open("ab") as torn:
                torn.write(tail + b"\n")
            file.truncate(len(content) - len(tail))


def write_log(folder: Path, events: Iterable[Event]) -> None:
    """Write a whole session at once, as an importer does."""
    with (folder / LOG_NAME).open("xb") as file:
        file.writelines(map(event_line, events))


@dataclass(frozen=True)
class Log:
    folder: Path
    header: SessionStarted
    events: list[Event]
    state: GameState
    """The state after the last event."""


def read_log(folder: Path) -> Log:
    """Read up to the last whole event. Damage before the last line is an error."""
    events = []
    last = GameState()
    for event, state in read_events(folder):
        events.append(event)
        last = state
    assert last.session
    return Log(folder, last.session, events, last)


def read_events(folder: Path) -> Iterator[tuple[Event, GameState]]:
    """Yield each whole event, with the state after it."""
    path = folder / LOG_NAME
    state = GameState()
    wore_headphones = cache(lambda: _wore_headphones(folder))
    try:
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), ""), 1):
                where = f"{path}, line {number}"
                if len(line) == MAX_LINE_BYTES:
                    raise InputError(f"{where}: longer than {MAX_LINE_BYTES:,} characters")
                if not line.strip():
                    continue
                if state.session is None:
                    _check_version(line, path)
                try:
                    event = EVENT.validate_json(line)
                    is_first = state.session is None
                    if isinstance(event, SessionStarted) != is_first:
                        raise ValueError("a log has one session event, on its first line")
                    lacks_headphones = isinstance(event, PromptStarted) and event.headphones is None
                    if lacks_headphones and wore_headphones():
                        event = event.model_copy(update={"headphones": True})
                    if isinstance(event, RoundStarted):
                        check_piece(event.scene, event.target)
                    state = advance(state, event)
                except ValidationError as error:
                    if not line.endswith("\n"):
                        break  # a crash cut the last event short
                    cause = re.sub(r"at line \d+ column", "at column", first_complaint(error))
                    raise InputError(f"{where}: damaged: {cause}") from error
                except ValueError as error:
                    raise InputError(f"{where}: damaged: {error}") from error
                yield event, state
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    if state.session is None:
        raise InputError(f"{path}: it holds no whole event")


def _check_version(line: str, path: Path) -> None:
    """Check the format before validation, since a newer format may have a different header."""
    try:
        header = json.loads(line)
    except (ValueError, RecursionError):
        return  # validation says what is wrong
    check_format(header.get("format") if isinstance(header, dict) else None, LOG_FORMAT, path)


def _wore_headphones(folder: Path) -> bool:
    """Read `headphones` from the session's study file, for a log whose prompts lack it."""
    try:
        study = tomllib.loads((folder / "study.toml").read_text(encoding="utf-8-sig"))
        return TypeAdapter(bool).validate_python(study.get("headphones", False))
    except (OSError, ValueError):
        return False
