"""Holds a guest's sound on its own disk, from when it is spoken until the host has it."""

import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pentogame.session.rooms.messages import MOST_TAKES, Sound, digest
from pentogame.speech.samples import RATE

_FILE_NAME = re.compile(r"([0-9a-f]{32})-([0-9]{1,12})\.pcm")
_FILE_SAMPLES = RATE
_MOST_UNCONFIRMED = 5 * RATE


@dataclass
class _Piece:
    """A file of bare 16-bit samples, which a kill can at worst cut short."""

    path: Path
    take: str
    first: int
    end: int
    sent: int = 0
    """How many of its samples have gone out on this connection."""


class Spool:
    """Any thread may use it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._pieces: list[_Piece] = []
        self._open: _Piece | None = None
        self._stored: dict[str, int] = {}
        for path in folder.glob("*.pcm"):
            if match := _FILE_NAME.fullmatch(path.name):
                first = int(match[2])
                if count := path.stat().st_size // 2:
                    self._pieces.append(_Piece(path, match[1], first, first + count))
                else:
                    path.unlink()
        self._pieces.sort(key=lambda piece: piece.first)

    @property
    def seconds(self) -> float:
        with self._lock:
            return sum(piece.end - piece.first for piece in self._pieces) / RATE

    @property
    def unsent_seconds(self) -> float:
        """Of the takes that this host has named as its own."""
        with self._lock:
            own = [piece for piece in self._pieces if piece.take in self._stored]
            return sum(piece.end - piece.first - piece.sent for piece in own) / RATE

    def ends(self) -> dict[str, int]:
        """By each take's digest."""
        with self._lock:
            ends = {piece.take: piece.end for piece in self._pieces}
        return {digest(take): end for take, end in list(ends.items())[-MOST_TAKES:]}

    def add(self, take: str, first: int, pcm: bytes) -> None:
        """Raises OSError."""
        with self._lock:
            piece = self._open
            if not piece or (piece.take, piece.end) != (take, first) or _is_full(piece):
                piece = _Piece(self._folder / f"{take}-{first}.pcm", take, first, first)
                self._pieces.append(piece)
            self._open = None  # if writing fails, the file's end is in doubt
            with piece.path.open("ab") as file:
                file.write(pcm)
            piece.end += len(pcm) // 2
            self._open = piece

    def confirm(self, stored: dict[str, int], current: str | None) -> None:
        """Delete what the host has. Only the takes named here are sent."""
        with self._lock:
            self._stored = ({current: 0} if current else {}) | stored
            for piece in list(self._pieces):
                growing = piece is self._open and piece.take == current
                if piece.end <= stored.get(piece.take, -1) and not growing:
                    with suppress(OSError):  # on Windows a virus scanner may hold it for now
                        piece.path.unlink(missing_ok=True)
                        self._pieces.remove(piece)
                        self._open = None if piece is self._open else self._open

    def rewind(self) -> None:
        """The connection is over, and what was on its way may be lost."""
        with self._lock:
            self._stored = {}
            for piece in self._pieces:
                piece.sent = 0

    def next_to_send(self) -> tuple[Sound, bytes] | None:
        """The oldest sound that has not gone out, unless much is still unconfirmed."""
        with self._lock:
            unconfirmed = 0
            for piece in self._pieces:
                if piece.take not in self._stored:
                    continue
                unconfirmed += piece.sent
                if unconfirmed > _MOST_UNCONFIRMED:
                    return None
                if piece.first + piece.sent < piece.end:
                    return _rest_of(piece)
        return None

    def discard(self) -> None:
        with self._lock:
            self._open = None
            while self._pieces:
                self._pieces.pop().path.unlink(missing_ok=True)


def _is_full(piece: _Piece) -> bool:
    return piece.end - piece.first >= _FILE_SAMPLES


def _rest_of(piece: _Piece) -> tuple[Sound, bytes]:
    sound = Sound(take=piece.take, first=piece.first + piece.sent)
    size = 2 * (piece.end - sound.first)
    pcm = b""
    with suppress(OSError), piece.path.open("rb") as file:  # someone may have deleted it
        file.seek(2 * piece.sent)
        pcm = file.read(size)
    piece.sent = piece.end - piece.first
    return sound, pcm.ljust(size, b"\0")
