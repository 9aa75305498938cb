"""All that a guest has on its disk: the ticket to its seat, and what is yet to reach the host."""

from contextlib import suppress

from pydantic import BaseModel

from pentogame.errors import InputError
from pentogame.locations import data_folder
from pentogame.session.commands import Command
from pentogame.session.rooms.joining.spool import Spool
from pentogame.session.rooms.messages import SEAT_NAMES, SeatName, Token
from pentogame.storage import Busy, file_lock, read_record, replace_file

KEPT_SEAT_FORMAT = 1
UNSENT_FORMAT = 1
_KEPT_SEAT_NAME = "seat.json"
_UNSENT_NAME = "unsent.json"


class KeptSeat(BaseModel):
    format: int = KEPT_SEAT_FORMAT
    address: str
    ticket: Token
    secret: Token
    microphone: str | None = None
    output: str | None = None


class Unsent(BaseModel):
    """Commands that the host has yet to acknowledge, with the numbers by which it knows them."""

    format: int = UNSENT_FORMAT
    run: Token
    window: Token
    acknowledged: int = 0
    commands: tuple[Command, ...] = ()


class Locker:
    """One for each seat. Raises InputError if another program on this computer has it."""

    def __init__(self, seat: SeatName) -> None:
        self.seat = seat
        self.kept: KeptSeat | None = None
        self.folder = data_folder() / "guest" / seat
        self._path = self.folder / _KEPT_SEAT_NAME
        self._unsent_path = self.folder / _UNSENT_NAME
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            self._held = file_lock(self.folder.with_suffix(".lock"), timeout=0)
        except Busy as error:
            raise InputError(
                f"Another pentogame on this computer is the {seat} already.{error.advice}"
            ) from error
        except OSError as error:
            raise InputError(f"{self.folder}: cannot write there: {error.strerror}") from error
        self.spool = Spool(self.folder)
        with suppress(InputError):  # with no ticket that can be read, the code is asked for
            self.kept = read_record(self._path, KeptSeat, KEPT_SEAT_FORMAT)

    def keep(self, kept: KeptSeat) -> None:
        self.kept = kept
        with suppress(OSError):  # it then serves until the program ends
            replace_file(self._path, kept.model_dump_json(indent=1).encode() + b"\n")

    def unsent_in(self, run: str) -> Unsent | None:
        """What a killed program left of this run. What it left of another is deleted."""
        with suppress(InputError):
            unsent = read_record(self._unsent_path, Unsent, UNSENT_FORMAT)
            if unsent.run == run:
                return unsent
        self.keep_unsent(None)
        return None

    def keep_unsent(self, unsent: Unsent | None) -> None:
        """A click must not wait for the disk, so this outlasts a kill but not a power cut."""
        with suppress(OSError):  # they are still sent from memory
            if unsent and unsent.commands:
                self._unsent_path.write_text(unsent.model_dump_json(), encoding="utf-8")
            else:
                self._unsent_path.unlink()

    def forget(self) -> None:
        self.kept = None
        self.keep_unsent(None)
        with suppress(OSError):
            self._path.unlink()

    def close(self) -> None:
        self._held.release()


def unattended_locker(only: SeatName | None = None) -> Locker | None:
    """One that holds a ticket or sound, and that no running program has."""
    for seat in (only,) if only else SEAT_NAMES:
        if (data_folder() / "guest" / seat).is_dir():
            with suppress(InputError):
                locker = Locker(seat)
                if locker.kept or locker.spool.seconds:
                    return locker
                locker.close()
    return None
