"""Measuring and copying a session's recordings, also one that a crash left unfinished."""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pentogame.errors import InputError

_MAX_CHUNKS_BEFORE_SOUND = 100
_MAX_FORMAT_BYTES = 40
_BLOCK_BYTES = 1 << 20


@dataclass(frozen=True)
class _Sound:
    """Where a WAV file's samples lie, in bytes."""

    format: bytes
    """The content of the chunk `fmt `."""
    offset: int
    length: int
    bytes_per_second: int
    frame_bytes: int


def wav_seconds(path: Path) -> float:
    sound = _sound_of(path)
    return sound.length / sound.bytes_per_second if sound else 0.0


def copy_silenced(source: Path, copy: Path, spans: Sequence[tuple[float, float]]) -> None:
    """Copy only a recording's samples, with zeros in these spans of seconds."""
    sound = _sound_of(source)
    assert sound
    frame = max(sound.frame_bytes, 1)
    length = sound.length - sound.length % frame
    rate = sound.bytes_per_second / frame
    frames = length // frame
    silent = [
        (math.floor(max(start * rate, 0)) * frame, math.ceil(min(end * rate, frames)) * frame)
        for start, end in spans
        if start < end and start * rate < frames and end > 0
    ]
    chunks = struct.pack("<4sI", b"fmt ", len(sound.format)) + sound.format
    chunks += struct.pack("<4sI", b"data", length)
    with source.open("rb") as reading, copy.open("xb") as writing:
        writing.write(struct.pack("<4sI4s", b"RIFF", 4 + len(chunks) + length, b"WAVE") + chunks)
        reading.seek(sound.offset)
        for position in range(0, length, _BLOCK_BYTES):
            block = bytearray(reading.read(min(_BLOCK_BYTES, length - position)))
            for start, end in silent:
                first = max(start - position, 0)
                stop = min(end - position, len(block))
                if first < stop:
                    block[first:stop] = bytes(stop - first)
            writing.write(block)


def _sound_of(path: Path) -> _Sound | None:
    """Find the file's sound, if it has any.

    Audio libraries trust the header, which is out of date if the program was killed.
    """
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            riff, stated_size, wave = struct.unpack("<4sI4s", file.read(12))
            if (riff, wave) != (b"RIFF", b"WAVE"):
                raise InputError(f"{path}: not a WAV file")
            form = b""
            bytes_per_second = frame_bytes = 0
            for _ in range(_MAX_CHUNKS_BEFORE_SOUND):
                name, length = struct.unpack("<4sI", file.read(8))
                start = file.tell()
                if name == b"fmt ":
                    form = file.read(min(length, _MAX_FORMAT_BYTES))
                    bytes_per_second, frame_bytes = struct.unpack_from("<8xIH", form)
                elif name == b"data" and bytes_per_second:
                    finished = stated_size + 8 == size and 0 < length <= size - start
                    length = length if finished else size - start
                    return _Sound(form, start, length, bytes_per_second, frame_bytes)
                file.seek(start + length + length % 2)
    except struct.error:
        if size < 100:
            return None  # cut off before its first sample
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    raise InputError(f"{path}: its WAV header is damaged")
