"""What a host remembers of its guests, so that they can come back after it was killed.

It holds secrets, so it lies in the user's own folder, and not among the study's sessions.
"""

import hashlib
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from pentogame.errors import InputError
from pentogame.locations import data_folder
from pentogame.session.rooms.messages import SeatName, Token
from pentogame.storage import Busy, file_lock, read_record, replace_file

SEATS_FORMAT = 1


class Ticket(BaseModel):
    name: Token
    secret: Token
    computer: str


class Take(BaseModel):
    """A guest's recording. Its places are numbers of samples on the session's clock."""

    name: Token
    file: str
    """From the study's folder of sessions."""
    first: int
    began: float
    """By `time.time`."""
    end: int | None = None
    private: list[tuple[int, int | None]] = []


class Seats(BaseModel):
    format: int = SEATS_FORMAT
    port: int | None = None
    tickets: dict[SeatName, Ticket] = {}
    takes: dict[SeatName, list[Take]] = {}


class SeatRegister:
    """One for each folder of sessions. Raises InputError if another program has it."""

    def __init__(self, sessions: Path) -> None:
        self.sessions = sessions
        name = hashlib.sha256(os.fsencode(sessions.resolve())).hexdigest()[:16]
        folder = data_folder() / "hosting"
        self._path = folder / f"{name}.json"
        self._changing = threading.Lock()
        self.seats = Seats()
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._held = file_lock(folder / f"{name}.lock", timeout=0.5)
        except Busy as error:
            raise InputError(f"another program is hosting this study.{error.advice}") from error
        except OSError as error:
            raise InputError(f"{folder}: cannot write there: {error.strerror}") from error
        try:
            if self._path.exists():
                self.seats = read_record(self._path, Seats, SEATS_FORMAT)
        except InputError as error:
            self.close()
            raise InputError(f"{error}. Without that file, guests must join anew.") from error

    @contextmanager
    def changing(self) -> Iterator[Seats]:
        """Saves the change. Raises InputError if it cannot."""
        with self._changing:
            yield self.seats
            try:
                replace_file(self._path, self.seats.model_dump_json(indent=1).encode() + b"\n")
            except OSError as error:
                raise InputError(f"{self._path}: cannot write it: {error.strerror}") from error

    def close(self) -> None:
        self._held.release()
