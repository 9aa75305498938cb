"""Who and what may go into an export, and under which name."""

from dataclasses import dataclass

from pentogame.records.corrections.word_errors import WordErrors
from pentogame.records.export.parts import AudioPart
from pentogame.records.log import Log


@dataclass(frozen=True)
class ExportedSession:
    log: Log
    name: str
    """Unique in the export, and harmless as a file's name."""
    words: str
    errors: WordErrors | None
    recordings: list[AudioPart]
    with_audio: bool

    def audio_name(self, recording: AudioPart | None) -> str | None:
        return f"{self.name}{recording.suffix}.wav" if recording and self.with_audio else None


def may_export(log: Log) -> bool:
    consent = log.state.study.consent
    return consent.research if consent else log.header.kind != "study"


def may_share_audio(log: Log) -> bool:
    consent = log.state.study.consent
    return bool(consent and consent.share_audio)
