"""Better transcripts, kept as layers beside a session's log, which never changes.

Each layer holds all that the one before it did, so the newest is the session's best transcript.
"""

import hashlib
import heapq
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.events import Frozen
from pentogame.game.round import Round
from pentogame.game.state import state_after
from pentogame.records.corrections.word_errors import WordErrors, count_errors
from pentogame.records.log import Log
from pentogame.storage import read_record
from pentogame.words.tokens import PAUSE, PRIVATE, Speaker, Token, spoken

LAYER_FORMAT = 2
LAYERS_FOLDER = "corrections"

LayerKind = Literal["corrected", "transcribed"]
"""Whether a person or `transcribe` made the layer. Both kinds share one run of numbers."""
Method = Literal["live", "machine", "partly checked", "checked"]
"""How a round's words were made."""

_LAYER_NAME = re.compile(r"(corrected|transcribed)-\d+")
_REPLACED_EVENTS = (*ev.WORD_EVENTS, ev.BeliefChanged)


class LayerToken(Frozen):
    """A word or a pause, and when it joins its round."""

    token: Token
    t: float
    by: Speaker = "speaker"


class LayerSource(Frozen):
    name: str
    sha256: str


class Span(Frozen):
    """A stretch of one speaker's sound, on the session's clock."""

    start: float
    end: float
    by: Speaker = "speaker"

    def holds(self, heard: LayerToken) -> bool:
        token = heard.token
        if heard.by != self.by or token.start is None or token.end is None:
            return False
        return self.start <= (token.start + token.end) / 2 <= self.end


class Origin(Frozen):
    """How a round's words were made."""

    machine: str | None = None
    """The model that heard the round again. With none, unchecked words are the live ones."""
    checked: tuple[Span, ...] = ()
    """What a person has checked in replay."""
    checked_whole: bool = False
    """The round came back from Praat or ELAN."""


class Layer(Frozen):
    format: int = LAYER_FORMAT
    session: str
    """The `session_key` of the session that the layer corrects."""
    made: str
    sources: tuple[LayerSource, ...]
    rounds: dict[int, tuple[LayerToken, ...]]
    """The tokens of each round that was checked or heard again. Others keep their raw words."""
    origins: dict[int, Origin] | None = None
    """A round that is not listed here was checked whole, and never heard again."""

    def origin(self, number: int) -> Origin:
        return (self.origins or {}).get(number) or Origin(checked_whole=number in self.rounds)

    def method(self, number: int) -> Method:
        origin = self.origin(number)
        if origin.checked_whole:
            return "checked"
        if not origin.checked:
            return "machine" if origin.machine else "live"
        said = (heard for heard in self.rounds.get(number, ()) if heard.token.text != PAUSE)
        if all(any(span.holds(heard) for span in origin.checked) for heard in said):
            return "checked"
        return "partly checked"


def session_key(log: Log) -> str:
    """Return a key that identifies a session even after it is renamed, moved or resumed."""
    header = log.header
    first_round = [
        (played.started, played.label, played.target, played.scene.ids)
        for played in log.state.rounds[:1]
    ]
    facts = [header.kind, header.corpus, header.speaker, header.started, header.seed, first_round]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:12]


def layers_of(folder: Path) -> list[str]:
    """Return the names of a session's layers, the newest last."""
    names = (path.stem for path in (folder / LAYERS_FOLDER).glob("*.json"))
    return sorted(filter(_LAYER_NAME.fullmatch, names), key=lambda name: (layer_number(name), name))


def layer_number(name: str) -> int:
    return int(name.rpartition("-")[2])


def read_layer(log: Log, name: str) -> Layer:
    path = log.folder / LAYERS_FOLDER / f"{name}.json"
    layer = read_record(path, Layer, LAYER_FORMAT)
    if layer.session != session_key(log):
        raise InputError(f"{path}: it corrects another session")
    if unknown := layer.rounds.keys() - {played.number for played in log.state.rounds}:
        raise InputError(f"{path}: it corrects round {min(unknown)}, which the log does not hold")
    if wordless := (layer.origins or {}).keys() - layer.rounds.keys():
        raise InputError(f"{path}: damaged: round {min(wordless)} has an origin and no words")
    computer_rounds = {
        played.number for played in log.state.rounds if not played.seats.player_describes
    }
    for number, heard in layer.rounds.items():
        if number in computer_rounds or any(each.by == "computer" for each in heard):
            raise InputError(f"{path}, round {number}: the computer's words cannot be corrected")
    return layer


def newest_layer(log: Log) -> Layer | None:
    names = layers_of(log.folder)
    return read_layer(log, names[-1]) if names else None


def private_spans(layer: Layer) -> list[Span]:
    """Return the times of the words that are marked as private, apart from untimed ones."""
    return [
        Span(start=each.token.start, end=each.token.end, by=each.by)
        for heard in layer.rounds.values()
        for each in heard
        if each.token.text == PRIVATE
        and each.token.start is not None
        and each.token.end is not None
    ]


def begins_at(heard: LayerToken) -> float:
    """An untimed word goes by its arrival."""
    return heard.t if heard.token.start is None else heard.token.start


def layer_tokens(played: Round) -> tuple[LayerToken, ...]:
    """Return a round's words and pauses, as a layer would hold them."""
    return tuple(LayerToken(token=step.token, t=step.heard_at, by=step.by) for step in played.steps)


def word_errors(log: Log, name: str) -> WordErrors:
    """Count the raw log's word errors against a layer, in the rounds that a person has checked.

    Private words are left out.
    """
    layer = read_layer(log, name)
    private = private_spans(layer)
    total = WordErrors()
    for played in log.state.rounds:
        if layer.method(played.number) == "checked":
            corrected_words = spoken(heard.token.text for heard in layer.rounds[played.number])
            raw = (
                heard.token.text
                for heard in layer_tokens(played)
                if not any(span.holds(heard) for span in private)
            )
            total += count_errors(spoken(raw), corrected_words)
    return total


def with_layer(log: Log, name: str) -> Log:
    """Return the session with the layer's words. Highlights and picks stay, since they did happen.

    A changed round keeps its beliefs only up to the first token that differs.
    """
    return with_tokens(log, read_layer(log, name).rounds)


def with_tokens(log: Log, corrected: Mapping[int, tuple[LayerToken, ...]]) -> Log:
    """Return the session with these tokens in place of their rounds' own."""
    starts = [index for index, event in enumerate(log.events) if isinstance(event, ev.RoundStarted)]
    if not starts:
        return log
    events = log.events[: starts[0]]
    spans = pairwise([*starts, len(log.events)])
    for played, (start, stop) in zip(log.state.rounds, spans, strict=True):
        logged = log.events[start:stop]
        heard = corrected.get(played.number)
        if heard is None or heard == layer_tokens(played):
            events += logged
            continue
        latest = log.events[min(stop, len(log.events) - 1)].t
        others = (event for event in logged[1:] if not isinstance(event, _REPLACED_EVENTS))
        events.append(logged[0])
        events += heapq.merge(_word_events(played, heard, latest), others, key=lambda e: e.t)
    return Log(log.folder, log.header, events, state_after(events))


def with_newest_layer(log: Log) -> Log:
    layers = layers_of(log.folder)
    return with_layer(log, layers[-1]) if layers else log


def _word_events(played: Round, heard: Sequence[LayerToken], latest: float) -> Iterator[ev.Event]:
    """Yield the events of a round's corrected tokens, none of them later than `latest`."""
    now = played.started
    number = played.number
    same_so_far = True
    if played.prior:
        yield ev.BeliefChanged(t=now, round=number, probabilities=played.prior)
    for index, each in enumerate(heard):
        now = max(now, min(each.t, latest))
        yield ev.TokenAdded(t=now, round=number, token=each.token, by=each.by)
        if index >= len(played.steps) or played.steps[index].token.text != each.token.text:
            same_so_far = False
        if same_so_far and (belief := played.steps[index].belief):
            yield ev.BeliefChanged(t=now, round=number, probabilities=belief)
        yield ev.TokensCommitted(t=now, round=number, tokens=(each.token,))
