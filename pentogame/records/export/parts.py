"""A session's clock, divided among its recordings. Times here are whole milliseconds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pentogame.records.audio import wav_seconds
from pentogame.records.log import Log


def ms(seconds: float) -> int:
    return round(seconds * 1000)


@dataclass(frozen=True)
class AudioPart:
    path: Path
    number: int
    """The recording's place among the session's audio files, from 1."""
    start: float
    seconds: float

    @property
    def start_ms(self) -> int:
        return ms(self.start)

    @property
    def length_ms(self) -> int:
        return int(self.seconds * 1000)

    @property
    def suffix(self) -> str:
        return f".{self.number}" if self.number > 1 else ""

    def overlaps(self, start: float, end: float) -> bool:
        return start < self.start_ms + self.length_ms and end > self.start_ms


def recordings_of(log: Log) -> list[AudioPart]:
    """Return the recordings that are still in the session's folder and hold sound."""
    paths = ((log.folder / Path(audio.file).name, audio.start) for audio in log.state.audio)
    found = (
        AudioPart(path, number, start, wav_seconds(path))
        for number, (path, start) in enumerate(paths, 1)
        if path.is_file()
    )
    return [recording for recording in found if recording.length_ms]


def recording_at(recordings: Sequence[AudioPart], moment: float) -> AudioPart | None:
    """Return the latest recording that covers this moment, if any does."""
    for recording in reversed(recordings):
        if 0 <= moment - recording.start_ms < recording.length_ms:
            return recording
    return None
