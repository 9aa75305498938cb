"""Corrected transcripts, kept as layers beside a session's log, which never changes."""

import hashlib
import heapq
import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.events import Frozen
from pentogame.game.round import Round
from pentogame.game.state import state_after
from pentogame.records.corrections.word_errors import WordErrors, count_errors
from pentogame.records.folders import natural_order
from pentogame.records.log import Log
from pentogame.storage import read_record
from pentogame.words.tokens import Speaker, Token, spoken

LAYER_FORMAT = 1
LAYERS_FOLDER = "corrections"

_LAYER_NAME = re.compile(r"corrected-\d+")
_OF_WORDS = (ev.TokenAdded, ev.TokenRevoked, ev.TokensCommitted, ev.BeliefChanged)


class Heard(Frozen):
    """A word or a pause, and when it joins its round."""

    token: Token
    t: float
    by: Speaker = "speaker"


class LayerSource(Frozen):
    name: str
    sha256: str


class Layer(Frozen):
    format: int = LAYER_FORMAT
    session: str
    """As `session_key` gives it."""
    made: str
    sources: tuple[LayerSource, ...]
    rounds: dict[int, tuple[Heard, ...]]
    """Each round that was looked over, changed or not. The others keep their raw words."""


def session_key(log: Log) -> str:
    """Tells a session from all others, also after it was renamed, moved or resumed."""
    header = log.header
    first = [(p.started, p.label, p.target, p.scene.ids) for p in log.state.rounds[:1]]
    facts = [header.kind, header.corpus, header.speaker, header.started, header.seed, first]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:12]


def layers_of(folder: Path) -> list[str]:
    """The names of a session's layers, the newest last."""
    names = (path.stem for path in (folder / LAYERS_FOLDER).glob("*.json"))
    return sorted(filter(_LAYER_NAME.fullmatch, names), key=natural_order)


def read_layer(log: Log, name: str) -> Layer:
    path = log.folder / LAYERS_FOLDER / f"{name}.json"
    layer = read_record(path, Layer, LAYER_FORMAT)
    if layer.session != session_key(log):
        raise InputError(f"{path}: it corrects another session")
    if unknown := layer.rounds.keys() - {played.number for played in log.state.rounds}:
        raise InputError(f"{path}: it corrects round {min(unknown)}, which the log does not hold")
    computers = {played.number for played in log.state.rounds if not played.seats.player_describes}
    for number, heard in layer.rounds.items():
        if number in computers or any(each.by == "computer" for each in heard):
            raise InputError(f"{path}, round {number}: the computer's words cannot be corrected")
    return layer


def heard_in(played: Round) -> tuple[Heard, ...]:
    """A round's words and pauses, as a layer would hold them."""
    return tuple(Heard(token=s.token, t=s.heard_at, by=s.by) for s in played.steps)


def word_errors(log: Log, name: str) -> WordErrors:
    """Of the raw log's words, in the rounds that the layer covers."""
    corrected = read_layer(log, name).rounds
    counts = (
        count_errors(spoken(p.tokens), spoken(heard.token.text for heard in corrected[p.number]))
        for p in log.state.rounds
        if p.number in corrected
    )
    return sum(counts, WordErrors())


def with_layer(log: Log, name: str) -> Log:
    """The session with the layer's words. Highlights and picks stay, since they did happen.

    A changed round keeps its beliefs only up to the first token that differs.
    """
    corrected = read_layer(log, name).rounds
    starts = [index for index, event in enumerate(log.events) if isinstance(event, ev.RoundStarted)]
    if not starts:
        return log
    events = log.events[: starts[0]]
    spans = pairwise([*starts, len(log.events)])
    for played, (start, stop) in zip(log.state.rounds, spans, strict=True):
        logged, heard = log.events[start:stop], corrected.get(played.number)
        if heard is None or heard == heard_in(played):
            events += logged
            continue
        latest = log.events[min(stop, len(log.events) - 1)].t
        others = (event for event in logged[1:] if not isinstance(event, _OF_WORDS))
        events.append(logged[0])
        events += heapq.merge(_word_events(played, heard, latest), others, key=lambda e: e.t)
    return Log(log.folder, log.header, events, state_after(events))


def with_newest_layer(log: Log) -> Log:
    layers = layers_of(log.folder)
    return with_layer(log, layers[-1]) if layers else log


def _word_events(played: Round, heard: Sequence[Heard], latest: float) -> Iterator[ev.Event]:
    now, number, fits = played.started, played.number, True
    if played.prior:
        yield ev.BeliefChanged(t=now, round=number, probabilities=played.prior)
    for index, each in enumerate(heard):
        now = max(now, min(each.t, latest))
        yield ev.TokenAdded(t=now, round=number, token=each.token, by=each.by)
        fits = (
            fits and index < len(played.steps) and played.steps[index].token.text == each.token.text
        )
        if fits and (belief := played.steps[index].belief):
            yield ev.BeliefChanged(t=now, round=number, probabilities=belief)
        yield ev.TokensCommitted(t=now, round=number, tokens=(each.token,))
