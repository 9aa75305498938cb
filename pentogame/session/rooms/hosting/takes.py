"""Writes a guest's sound to its recordings, however late it comes.

Each piece names its place on the session's clock, and a file's length says how much has come. So
nothing is written twice, and a recording can be finished after its session has closed or crashed.
"""

import os
import secrets
import struct
import threading
import time
import wave
from collections.abc import Mapping
from pathlib import Path

from pentogame.errors import InputError
from pentogame.link.channel import LinkError
from pentogame.session.rooms.hosting.register import SeatRegister, Take
from pentogame.session.rooms.messages import MOST_TAKES, SeatName, digest
from pentogame.speech.samples import RATE

_HEADER_BYTES = 44
_LONGEST = 36 * 3600 * RATE  # a WAV header counts up to 4 GB
_AHEAD_SECONDS = 60
_NOT_WANTED = 2**40 - 1


class Takes:
    """One seat's recordings. Those that change the register raise InputError if they cannot."""

    def __init__(self, seat: SeatName, register: SeatRegister) -> None:
        self.current: Take | None = None
        self._register = register
        self._takes = register.seats.takes.setdefault(seat, [])
        self._received: dict[str, int] = {}
        self._writing = threading.Lock()

    def begin(self, path: Path, first: int) -> None:
        try:
            with path.open("xb") as file, wave.open(file, "wb") as empty:
                empty.setparams((1, 2, RATE, 0, "NONE", ""))
        except OSError as error:
            raise InputError(f"{path}: cannot record there: {error.strerror}") from error
        file_name = os.path.relpath(path, self._register.sessions)
        take = Take(name=secrets.token_hex(16), file=file_name, first=first, began=time.time())
        with self._register.changing():
            for earlier in self._takes:
                if earlier.file == file_name:  # its session was deleted, and the ID used again
                    earlier.end = earlier.first
            self._takes[:] = [*self._takes[1 - MOST_TAKES :], take]
        self.current = take

    def finish(self, end: int) -> None:
        if take := self.current:
            self.current = None
            with self._register.changing():
                take.end = end

    def set_private(self, private: bool, position: int) -> None:
        take = self.current
        if take is None or private == bool(take.private and take.private[-1][1] is None):
            return
        with self._register.changing():
            if private:
                take.private.append((position, None))
            else:
                take.private[-1] = (take.private[-1][0], position)

    def close_earlier(self, folder: Path, spooled: Mapping[str, int]) -> int:
        """End the takes in this folder that a crash left open, after what the guest still holds.

        Returns the place at which the folder's last take ends.
        """
        last = 0
        with self._register.changing():
            for take in self._takes:
                written = self._written(take)
                is_void = written is None or take.end == take.first
                if not is_void and self._path(take).parent.resolve() == folder.resolve():
                    if take.end is None:
                        held = min(spooled.get(digest(take.name), 0), _furthest(take))
                        take.end = max(held, written or 0)
                    last = max(last, take.end)
        return last

    def stored(self, spooled: Mapping[str, int]) -> dict[str, int]:
        """For each take of which the guest holds sound, up to where it may delete that."""
        held = [take for take in list(self._takes) if digest(take.name) in spooled]
        return {take.name: self._received.get(take.name, 0) for take in held}

    def is_whole(self, take: Take) -> bool:
        return self._received.get(take.name) == _NOT_WANTED

    def store(self, name: str, first: int, pcm: bytes) -> None:
        """Raises LinkError for sound that no guest could have, and OSError for a full disk."""
        take = next((take for take in list(self._takes) if take.name == name), None)
        end = first + len(pcm) // 2
        if take is None or len(pcm) % 2 or end > _furthest(take):
            raise LinkError("It sent sound that belongs to no recording.")
        with self._writing:
            written = self._written(take)
            last = min(end, take.end if take.end is not None else end, take.first + _LONGEST)
            if written is not None and written < last:
                self._append(take, written, first, pcm[: 2 * max(last - first, 0)], last)
            # A recording that is gone was withdrawn, and must not come back.
            is_over = written is None or (take.end is not None and end >= take.end)
            self._received[name] = _NOT_WANTED if is_over else end

    def _append(self, take: Take, written: int, first: int, pcm: bytes, last: int) -> None:
        samples = bytearray(pcm)
        for start, stop in list(take.private):
            span = slice(2 * max(start - first, 0), 2 * max((stop or last) - first, 0))
            samples[span] = bytes(len(samples[span]))
        size = 2 * (last - take.first)
        new = samples[2 * max(written - first, 0) :]
        with self._path(take).open("r+b") as file:
            file.seek(_HEADER_BYTES + size - len(new))  # a gap before it reads as zeros
            file.write(new)
            file.truncate()
            for place, length in ((4, size + _HEADER_BYTES - 8), (_HEADER_BYTES - 4, size)):
                file.seek(place)
                file.write(struct.pack("<I", length))

    def _written(self, take: Take) -> int | None:
        try:
            return take.first + (self._path(take).stat().st_size - _HEADER_BYTES) // 2
        except FileNotFoundError:
            return None

    def _path(self, take: Take) -> Path:
        return self._register.sessions / take.file


def _furthest(take: Take) -> int:
    """A guest must not be able to fill the disk by naming a far place."""
    return take.first + round((max(time.time() - take.began, 0) + _AHEAD_SECONDS) * RATE)
