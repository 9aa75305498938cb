"""KiloGram: English names for tangram figures, each written alone, with no listener."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from pentogame.errors import InputError
from pentogame.records.corpora.rounds import (
    CLASSIC,
    CLASSIC_SCENE,
    CorpusRound,
    CorpusSession,
    CorpusToken,
    SessionReader,
    figure_scene,
)
from pentogame.records.files import find_files
from pentogame.scene.pieces import Scene
from pentogame.storage import first_complaint, read_text
from pentogame.words.tokens import Token, split_words

# Annotations that have no worker's ID are grouped into batches, and a break this long ends a batch.
# No sitting then spans two batches, so folds by batch never train and test on the same sitting.
_BATCH_BREAK = timedelta(minutes=30)
_DISTRACTORS = 11


class _Whole(BaseModel):
    name: str | None = Field(alias="wholeAnnotation")
    timestamp: datetime


class _Annotation(BaseModel):
    whole: _Whole
    worker: str | None = Field(None, alias="workerId")


class _Figure(BaseModel):
    annotations: list[_Annotation]


class _Naming(NamedTuple):
    when: datetime
    figure: str
    words: tuple[str, ...]


def sessions(source: Path) -> list[SessionReader]:
    workers: dict[_Naming, str] = {}  # the two files overlap, and each naming counts once
    paths = [source] if source.is_file() else find_files(source, "full.json", "dense.json")
    for path in paths:
        try:
            figures = TypeAdapter(dict[str, _Figure]).validate_json(read_text(path))
        except ValidationError as error:
            raise InputError(f"{path}: {first_complaint(error)}") from error
        for figure, entry in figures.items():
            for annotation in entry.annotations:
                when = annotation.whole.timestamp
                when = when.replace(tzinfo=when.tzinfo or UTC).astimezone(UTC)
                naming = _Naming(when, figure, tuple(split_words(annotation.whole.name or "")))
                workers[naming] = workers.get(naming) or annotation.worker or ""
    other_shapes = sorted({_shape(naming.figure) for naming in workers} - set(CLASSIC))
    by_speaker = _by_speaker(workers)
    return [
        partial(_session, speaker, namings, other_shapes) for speaker, namings in by_speaker.items()
    ]


def _by_speaker(workers: dict[_Naming, str]) -> dict[str, list[_Naming]]:
    groups: dict[str, list[_Naming]] = defaultdict(list)
    batch: list[_Naming] = []
    for naming in sorted(workers):
        if workers[naming]:
            groups[f"worker-{workers[naming]}"].append(naming)
            continue
        if not batch or naming.when - batch[-1].when >= _BATCH_BREAK:
            batch = groups[f"batch-{naming.when:%Y%m%d-%H%M}"]
        batch.append(naming)
    return groups


def _session(speaker: str, namings: list[_Naming], other_shapes: list[str]) -> CorpusSession:
    zero = namings[0].when
    session = CorpusSession(speaker, speaker, zero.isoformat(timespec="milliseconds"))
    for naming in namings:
        t = (naming.when - zero).total_seconds()
        said = [CorpusToken(Token(word), t) for word in naming.words]
        if said:
            scene = _scene(naming, other_shapes)
            target = _shape(naming.figure)
            session.rounds.append(CorpusRound(naming.figure, scene, target, said, start=t, end=t))
        else:
            session.skipped.append((naming.figure, "the name has no words"))
    return session


def _shape(figure: str) -> str:
    letter = figure.removeprefix("page-")
    return letter if letter in CLASSIC else figure


def _scene(naming: _Naming, other_shapes: list[str]) -> Scene:
    """Make up a scene around the named figure, since its annotator saw it alone."""
    target = _shape(naming.figure)
    if target in CLASSIC:
        return CLASSIC_SCENE
    # Classic figures are a last resort: they are never the target here, so are easy to rule out.
    pool = [shape for shape in other_shapes if shape != target]
    pool += CLASSIC[: max(0, _DISTRACTORS - len(pool))]
    random = Random(f"{target} {naming.when.timestamp()}")
    return figure_scene([target, *random.sample(pool, _DISTRACTORS)])
