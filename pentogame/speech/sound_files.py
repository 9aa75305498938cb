"""Reads sound files of any common rate, channels and format."""

from collections.abc import Generator
from pathlib import Path

import numpy as np
import soundfile

from pentogame.errors import InputError
from pentogame.speech.samples import RATE, Converter, Samples

_RATES = range(4_000, 768_001)


def check_sound_file(path: Path) -> None:
    """Raise InputError now for a file that could not be heard later."""
    next(read_blocks(path, seconds=0.1))


def read_blocks(
    path: Path, seconds: float, rate: float = RATE, start: float = 0.0
) -> Generator[Samples, None, None]:
    """Read the file from `start` seconds on, as mono at `rate`, in blocks of about `seconds`."""
    try:
        with Path(path).open("rb") as file, soundfile.SoundFile(file) as sound:
            if sound.samplerate not in _RATES:
                raise InputError(
                    f"{path}: its rate is {sound.samplerate} Hz, and speech can be heard at "
                    f"{_RATES[0]} to {_RATES[-1]} Hz"
                )
            size = round(sound.samplerate * seconds)
            converter = Converter(sound.samplerate, rate)
            if start > 0:
                sound.seek(min(round(start * sound.samplerate), sound.frames))
            frames = sound.read(size, dtype="float32", always_2d=True)
            if not len(frames) and start <= 0:
                raise InputError(f"{path}: the sound file holds no samples")
            while len(frames):
                yield converter.convert(frames)
                frames = sound.read(size, dtype="float32", always_2d=True)
            yield converter.convert(np.zeros((0, 1), np.float32), last=True)
    except OSError as error:
        raise InputError(f"{path}: cannot read the sound file: {error.strerror}") from error
    except soundfile.LibsndfileError as error:
        raise InputError(
            f"{path}: cannot read it as sound ({error.error_string.rstrip('.')}). "
            "WAV, FLAC, Ogg, MP3 and AIFF files work; convert others, such as M4A, to WAV."
        ) from error
