"""A session's clock, divided among its recordings. Times here are whole milliseconds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pentogame.records.audio import wav_seconds
from pentogame.records.log import Log
from pentogame.words.tokens import Speaker


def ms(seconds: float) -> int:
    return round(seconds * 1000)


@dataclass(frozen=True)
class AudioPart:
    path: Path
    number: int
    """The recording's place among the session's audio files, from 1."""
    start: float
    seconds: float
    by: Speaker | None = None
    """Whose microphone it is, where two people each have their own."""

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
    paths = ((log.folder / Path(audio.file).name, audio) for audio in log.state.audio)
    two = log.header.second_speaker is not None
    found = (
        AudioPart(path, number, audio.start, wav_seconds(path), audio.by if two else None)
        for number, (path, audio) in enumerate(paths, 1)
        if path.is_file()
    )
    return [recording for recording in found if recording.length_ms]


def recording_at(recordings: Sequence[AudioPart], moment: float, by: Speaker) -> AudioPart | None:
    """Return the latest recording that has this speaker at this moment, if any does."""
    for recording in reversed(recordings):
        if recording.by in (None, by) and 0 <= moment - recording.start_ms < recording.length_ms:
            return recording
    return None
