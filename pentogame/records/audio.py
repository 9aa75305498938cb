"""The length of a session's recordings, also of one that a crash left unfinished."""

import struct
from pathlib import Path

from pentogame.errors import InputError

_MAX_CHUNKS_BEFORE_SOUND = 100


def wav_seconds(path: Path) -> float:
    """Return the length of the file's sound.

    Audio libraries trust the header, which is out of date if the program was killed.
    """
    try:
        size = path.stat().st_size
        with path.open("rb") as file:
            riff, stated_size, wave = struct.unpack("<4sI4s", file.read(12))
            if (riff, wave) != (b"RIFF", b"WAVE"):
                raise InputError(f"{path}: not a WAV file")
            bytes_per_second = 0
            for _ in range(_MAX_CHUNKS_BEFORE_SOUND):
                name, length = struct.unpack("<4sI", file.read(8))
                start = file.tell()
                if name == b"fmt ":
                    (bytes_per_second,) = struct.unpack("<8xI", file.read(12))
                elif name == b"data" and bytes_per_second:
                    finished = stated_size + 8 == size and 0 < length <= size - start
                    return float((length if finished else size - start) / bytes_per_second)
                file.seek(start + length + length % 2)
    except struct.error:
        if size < 100:
            return 0.0  # cut off before its first sample
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    raise InputError(f"{path}: its WAV header is damaged")
