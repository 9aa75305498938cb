"""Which sessions may be analysed or exported, and with which words and sound."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from pentogame.game.round import Round
from pentogame.records.corrections.layers import (
    Layer,
    layers_of,
    read_layer,
    with_tokens,
    word_errors,
)
from pentogame.records.corrections.word_errors import WordErrors
from pentogame.records.examples import CopyCheck, speaker_of
from pentogame.records.export.parts import AudioPart, recordings_of
from pentogame.records.export.private import marked_rounds, without_private
from pentogame.records.export.sheets import RAW
from pentogame.records.export.speech import timing_of
from pentogame.records.ledger import withdrawn_speakers
from pentogame.records.log import Log, read_log

_MOST_NAMED = 5


@dataclass(frozen=True)
class ExportedSession:
    """A session as it goes into an export."""

    log: Log
    recordings: list[AudioPart]
    name: str = ""
    """The name is unique in the export, and safe as a file's name."""
    with_audio: bool = False
    words: str = RAW
    """Where the words come from: `raw`, or the name of a layer."""
    errors: WordErrors | None = None
    layer: Layer | None = None
    layer_rounds: frozenset[int] = frozenset()
    """The rounds that have the layer's words."""
    silenced: tuple[tuple[float, float], ...] = ()
    """Stretches of the session's clock that no copy of a recording may hold."""

    def audio_name(self, recording: AudioPart | None) -> str | None:
        return f"{self.name}{recording.suffix}.wav" if recording and self.with_audio else None

    def transcript(self, played: Round) -> str | None:
        """Say how a round's words were made."""
        if not played.seats.player_describes:
            return None
        method = "live"
        if self.layer and played.number in self.layer_rounds:
            method = self.layer.method(played.number)
        if method != "live":
            return method
        if self.log.header.corpus:
            return "corpus"
        return "typed" if played.is_chat or timing_of(played.steps) == "untimed" else method


@dataclass
class Selection:
    """Reads the sessions that may be used, and keeps count of the others."""

    corrected: bool
    whole_layers: bool = False
    """A session with a private mark has its layer's words in every round, not only the marked."""
    speakers: set[str] = field(default_factory=set)
    credits: set[str] = field(default_factory=set)
    without_consent: int = 0
    with_layers: int = 0
    with_marks: int = 0
    warnings: list[str] = field(default_factory=list)

    def sessions(self, folders: Iterable[Path]) -> Iterator[ExportedSession]:
        withdrawn = withdrawn_speakers()
        copies = CopyCheck()
        for log in map(read_log, folders):
            if speaker_of(log) in withdrawn:
                self.warnings.append(f"{log.folder} is left out, as its participant withdrew")
            elif not _may_export(log):
                self.without_consent += 1
            else:
                copies.refuse_copy(log)
                self.speakers.add(speaker_of(log))
                self.credits.update(filter(None, [log.header.credit]))
                yield self._with_words(log)

    def _with_words(self, log: Log) -> ExportedSession:
        recordings = recordings_of(log)
        layers = layers_of(log.folder)
        if not layers:
            return ExportedSession(log, recordings)
        self.with_layers += 1
        layer = read_layer(log, layers[-1])
        corrected = self.corrected or (self.whole_layers and bool(marked_rounds(layer)))
        shown = with_tokens(log, layer.rounds) if corrected else log
        cleaned = without_private(log, shown, layer)
        self.with_marks += bool(cleaned.rounds)
        if cleaned.unmarked:
            self.warnings.append(
                f"{log.folder}: what a private mark replaced also stands unmarked, and is "
                f"exported there: {_listed(cleaned.unmarked)}"
            )
        return ExportedSession(
            cleaned.log,
            recordings,
            words=layers[-1] if corrected else RAW,
            errors=word_errors(log, layers[-1]) if corrected else None,
            layer=layer,
            layer_rounds=frozenset(layer.rounds) if corrected else cleaned.rounds,
            silenced=tuple((span.start, span.end) for span in cleaned.spans),
        )


def _may_export(log: Log) -> bool:
    study = log.state.study
    return study.agreed if study.consents else log.header.kind != "study"


def _listed(rounds_by_word: dict[str, list[int]]) -> str:
    """The rarest words come first, as they are the likeliest to be names."""
    entries = []
    for word, rounds in sorted(rounds_by_word.items(), key=lambda entry: len(entry[1])):
        numbers = ", ".join(map(str, rounds[:_MOST_NAMED]))
        entries.append(f"{word!r} in round {numbers}{' and more' * (len(rounds) > _MOST_NAMED)}")
    return "; ".join(entries)
