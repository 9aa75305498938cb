"""A session's audio files as one sound on its clock, read piece by piece as it is needed."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from pentogame.errors import InputError
from pentogame.records.audio import wav_seconds
from pentogame.records.log import Log
from pentogame.speech.samples import RATE, Samples, from_pcm
from pentogame.words.tokens import Speaker

_HEADER_BYTES = 65_536
_MOST_SAMPLES_PER_COLUMN = 2000


@dataclass(frozen=True)
class _AudioFile:
    path: Path
    first: int
    """Its first sample, counted on the session's clock."""
    length: int
    offset: int
    """The byte at which its samples begin."""


class Soundtrack:
    """Reads samples directly, since libraries trust the too short length that a crash leaves."""

    def __init__(self, log: Log, by: Speaker | None = None) -> None:
        """With `by`, only that speaker's recordings."""
        self._files: list[_AudioFile] = []
        self.problems: list[str] = []
        for audio in log.state.audio:
            if by not in (None, audio.by):
                continue
            try:
                file = _open(log.folder / Path(audio.file).name, audio.start)
                if file:
                    self._files.append(file)
            except InputError as error:
                self.problems.append(str(error))

    def __bool__(self) -> bool:
        return bool(self._files)

    @property
    def end(self) -> float:
        return max((file.first + file.length for file in self._files), default=0) / RATE

    def covers(self, start: float, end: float) -> bool:
        """Whether any of that time was recorded."""
        return any(
            file.first < end * RATE and start * RATE < file.first + file.length
            for file in self._files
        )

    def read(self, first: int, length: int) -> Samples:
        """The samples from `first` on, silent where nothing was recorded or a file is gone.

        Two people's recordings are mixed.
        """
        samples = np.zeros(length, np.float32)
        for file in self._files:
            start = max(first, file.first)
            stop = min(first + length, file.first + file.length)
            if start >= stop:
                continue
            try:
                with file.path.open("rb", buffering=0) as sound:
                    sound.seek(file.offset + 2 * (start - file.first))
                    raw = sound.read(2 * (stop - start))
            except OSError:
                continue
            part = from_pcm(raw)
            samples[start - first : start - first + len(part)] += part
        return samples.clip(-1, 1)

    def peaks(self, start: float, end: float, columns: int) -> Samples:
        """The loudest sample in each column. Of a long column, only an excerpt is read."""
        edges = np.linspace(start * RATE, end * RATE, columns + 1).astype(np.int64)
        first = int(edges[0])
        length = int(edges[-1] - edges[0])
        if length <= columns * _MOST_SAMPLES_PER_COLUMN:
            return np.maximum.reduceat(np.abs(self.read(first, length + 1)), edges[:-1] - first)
        excerpts = (self.read(int(edge), _MOST_SAMPLES_PER_COLUMN) for edge in edges[:-1])
        return np.array([np.abs(excerpt).max() for excerpt in excerpts], np.float32)


def _open(path: Path, start: float) -> _AudioFile | None:
    length = int(wav_seconds(path) * RATE + 0.25)
    if not length:
        return None
    try:
        with path.open("rb") as file:
            offset = file.read(_HEADER_BYTES).find(b"data") + 8
            file.seek(0)
            info = soundfile.info(file)
    except (OSError, soundfile.LibsndfileError) as error:
        raise InputError(f"{path}: its WAV header is damaged") from error
    if (info.samplerate, info.channels, info.subtype) != (RATE, 1, "PCM_16"):
        raise InputError(f"{path}: it is no longer 16 kHz, 16-bit mono, as it was recorded")
    return _AudioFile(path, round(start * RATE), length, offset)
