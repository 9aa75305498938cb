"""Takes one of two partners out of their session, and keeps what is the other's."""

import shutil
from collections.abc import Collection, Iterator
from pathlib import Path

from pentogame.game import events as ev
from pentogame.game.crosstalk import has_crosstalk
from pentogame.records.corrections.layers import (
    LAYERS_FOLDER,
    Layer,
    layers_of,
    read_layer,
    with_newest_layer,
)
from pentogame.records.corrections.next_layer import write_layer
from pentogame.records.log import LOG_NAME, Log, event_line
from pentogame.storage import lock_marker, replace_file
from pentogame.study.participants.enrolment import SESSION_LOCK, STUDY_COPY, TRIALS_COPY

_MATERIALS = (STUDY_COPY, TRIALS_COPY, "figures")


def crosstalk_rounds(log: Log) -> list[int]:
    """The rounds in which either's words may stand under the other's name."""
    rounds = (*log.state.rounds, *with_newest_layer(log).state.rounds)
    return sorted({played.number for played in rounds if has_crosstalk(played)})


def leavers_files(log: Log, leaver: ev.Person) -> list[Path]:
    """All that is not known to be the other's, since a stray file may hold the leaver's voice."""
    folder = log.folder
    layers = folder / LAYERS_FOLDER
    names = [LOG_NAME, SESSION_LOCK, LAYERS_FOLDER, *_MATERIALS]
    names += [audio.file for audio in log.state.audio if audio.by != leaver]
    kept = {folder / name for name in names} | {lock_marker(folder / SESSION_LOCK)}
    kept |= {layers / f"{name}.json" for name in layers_of(folder)}
    return sorted({*folder.iterdir(), *layers.glob("*")} - kept)


def part_from(log: Log, leaver: ev.Person) -> None:
    """The log is rewritten last, so that after a failure it still tells what is left to do."""
    mixed = crosstalk_rounds(log)
    for path in leavers_files(log, leaver):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    for name in layers_of(log.folder):
        layer = _layer_without(read_layer(log, name), leaver, mixed)
        write_layer(log.folder, name, layer)
    lines = map(event_line, _events_without(log, leaver, mixed))
    replace_file(log.folder / LOG_NAME, b"".join(lines))


def _layer_without(layer: Layer, leaver: ev.Person, mixed: Collection[int]) -> Layer:
    rounds = {
        number: tuple(each for each in heard if each.by != leaver and number not in mixed)
        for number, heard in layer.rounds.items()
    }
    origins = {
        number: origin.model_copy(
            update={"checked": tuple(span for span in origin.checked if span.by != leaver)}
        )
        for number, origin in (layer.origins or {}).items()
    }
    return layer.model_copy(update={"rounds": rounds, "origins": origins or None})


def _events_without(log: Log, leaver: ev.Person, mixed: Collection[int]) -> Iterator[ev.Event]:
    yield log.header
    yield ev.Withdrew(t=log.header.t, by=leaver)
    picked_in = {played.number for played in log.state.rounds if played.seats.picking == leaver}
    for event in log.events[1:]:
        match event:
            case ev.BeliefChanged() | ev.HypothesisChanged():
                goes = True  # they rest on both people's words, and on all earlier rounds
            case ev.TokenAdded() | ev.TokenRevoked() | ev.TokensCommitted():
                goes = event.by == leaver or event.round in mixed
            case ev.Consented() | ev.QuestionAnswered():
                goes = (event.by or "speaker") == leaver
            case ev.Messaged() | ev.AudioStarted() | ev.InputChosen() | ev.FormFinished():
                goes = event.by == leaver
            case ev.Selected():
                goes = event.round in picked_in
            case _:
                goes = False
        if not goes:
            yield event
