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
class OpenedSession:
    seekable_log: SeekableLog
    sound: Soundtrack
    marks: list[Mark]
    figures: Figures | None
    layers: dict[str, WordErrors]
    """The word errors of each corrected transcript, by its name, with the newest last."""
    problems: list[str]
    """What is missing, though the session replays without it."""


@contextmanager
def _spared_from_collection() -> Iterator[None]:
    """Keep what is read away from the garbage collector.

    A log has no cycles, and searching a long one for them would stall a seek now and then.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@_spared_from_collection()
def open_session(folder: Path) -> OpenedSession:
    seekable_log = SeekableLog.read(folder)
    sound = Soundtrack(seekable_log.log)
    figures = None
    problems = list(sound.problems)
    try:
        figures = figures_in(folder)
    except InputError as error:
        problems.append(str(error))
    layers = {}
    for name in layers_of(folder):
        try:
            layers[name] = word_errors(seekable_log.log, name)
        except InputError as error:
            problems.append(str(error))
    return OpenedSession(seekable_log, sound, marks_of(seekable_log), figures, layers, problems)


def with_saved_layers(raw: OpenedSession) -> OpenedSession:
    """The session as it is after its newest layer was written or taken away."""
    log = raw.seekable_log.log
    names = layers_of(log.folder)
    layers = {name: raw.layers[name] for name in names if name in raw.layers}
    return replace(raw, layers=layers | {name: word_errors(log, name) for name in names[-1:]})


@_spared_from_collection()
def open_layer(raw: OpenedSession, name: str) -> OpenedSession:
    """The same session with the words of a corrected transcript."""
    if name == RAW_LAYER:
        return raw
    seekable_log = SeekableLog.of(with_layer(raw.seekable_log.log, name))
    return replace(raw, seekable_log=seekable_log, marks=marks_of(seekable_log))
