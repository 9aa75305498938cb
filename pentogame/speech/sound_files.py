"""Reads sound files of any common rate, channels and format."""

import hashlib
from collections.abc import Generator
from pathlib import Path

import numpy as np
import soundfile

from pentogame.errors import InputError
from pentogame.speech.samples import RATE, Converter, Samples

_RATES = range(4_000, 768_001)
MAX_STIMULUS_SECONDS = 120


def check_sound_file(path: Path) -> None:
    """Raise InputError now for a file that could not be heard later."""
    next(read_blocks(path, seconds=0.1))


def check_stimulus(path: Path) -> str:
    """Read a listening trial's sound to its end, and give its SHA-256. Raises InputError."""
    samples = 0
    audible = False
    for block in read_blocks(path, seconds=1.0):
        samples += len(block)
        audible = audible or bool(block.any())
        if samples > MAX_STIMULUS_SECONDS * RATE:
            raise InputError(f"{path}: a description can last {MAX_STIMULUS_SECONDS} s at most")
    if not audible:
        raise InputError(f"{path}: the sound file holds only silence")
    return sound_sha256(path)


def sound_seconds(path: Path) -> float:
    """The length of a file that `check_sound_file` has passed."""
    with path.open("rb") as file:
        return float(soundfile.info(file).duration)


def sound_sha256(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: cannot read the sound file: {error.strerror}") from error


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
