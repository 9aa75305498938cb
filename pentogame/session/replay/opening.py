"""Reads all that a replay needs. It is slow for a long session, so no window's thread calls it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from pentogame.errors import InputError
from pentogame.records.corrections.layers import layers_of, with_layer, word_errors
from pentogame.records.corrections.word_errors import WordErrors
from pentogame.scene.figures import Figures, figures_in
from pentogame.session.replay.seekable_log import SeekableLog
from pentogame.session.replay.soundtrack import Soundtrack
from pentogame.session.replay.tracks import Mark, marks_of

RAW_LAYER = ""


@dataclass(frozen=True)
class Opened:
    recording: SeekableLog
    sound: Soundtrack
    marks: list[Mark]
    figures: Figures | None
    layers: dict[str, WordErrors]
    """The corrected transcripts, the newest last."""
    problems: list[str]
    """What is missing, though the session replays without it."""


@contextmanager
def _spared_from_collection() -> Iterator[None]:
    """Searching a long log for cycles, which it never has, would stall every so many seeks."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@_spared_from_collection()
def open_session(folder: Path) -> Opened:
    recording = SeekableLog.read(folder)
    sound = Soundtrack(recording.log)
    figures, problems = None, list(sound.problems)
    try:
        figures = figures_in(folder)
    except InputError as error:
        problems.append(str(error))
    layers = {}
    for name in layers_of(folder):
        try:
            layers[name] = word_errors(recording.log, name)
        except InputError as error:
            problems.append(str(error))
    return Opened(recording, sound, marks_of(recording), figures, layers, problems)


@_spared_from_collection()
def open_layer(raw: Opened, name: str) -> Opened:
    if name == RAW_LAYER:
        return raw
    recording = SeekableLog.of(with_layer(raw.recording.log, name))
    return replace(raw, recording=recording, marks=marks_of(recording))
