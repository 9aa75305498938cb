"""The rounds that every importer returns, and their conversion into a log's events."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, NamedTuple

from pentogame.game import events as ev
from pentogame.scene.pieces import Piece, Scene
from pentogame.words.tokens import Token, pauses_between

Role = Literal["speaker", "listener"]

CLASSIC = tuple("ABCDEFGHIJKL")


class CorpusToken(NamedTuple):
    token: Token
    t: float
    """When the token reached the listener: a spoken word's end, or a message's arrival."""
    by: Role = "speaker"


class CorpusPick(NamedTuple):
    piece: str
    t: float


@dataclass(frozen=True)
class CorpusRound:
    label: str
    scene: Scene
    target: str
    said: list[CorpusToken]
    _: KW_ONLY
    start: float
    end: float
    picks: tuple[CorpusPick, ...] = ()
    found: bool = True
    landmark: str | None = None


@dataclass
class CorpusSession:
    """The rounds of one speaker, recording or pair, in the order in which they were played."""

    name: str
    speaker: str
    started: str | None = None
    rounds: list[CorpusRound] = field(default_factory=list)
    skipped: list[tuple[str, str]] = field(default_factory=list)
    """The label of each round that was left out, and why."""
    data_set: str | None = None
    """Its part of a corpus that collects studies. Each has its own language and credit."""
    language: str | None = None
    credit: str | None = None
    note: str | None = None
    chat: list[ev.ChatTrial] = field(default_factory=list)
    """Every trial of a chat corpus, also those that were skipped."""

    def add_chat(self, trial: ev.ChatTrial, make_round: Callable[[float], CorpusRound]) -> None:
        """Keep the trial, and add the round that `make_round` makes of it from a start time."""
        start = self.rounds[-1].end if self.rounds else 0.0
        try:
            self.rounds.append(make_round(start))
        except UnusableRoundError as reason:
            self.skipped.append((str(trial.number), str(reason)))
            self.chat.append(trial)
        else:
            self.chat.append(trial.model_copy(update={"round": len(self.rounds)}))


SessionReader = Callable[[], CorpusSession]
"""Importers return a reader for each session, so that progress can be shown while reading."""


class UnusableRoundError(Exception):
    """The files are sound, but this round lacks something. The message says what."""


def with_pauses(words: Iterable[CorpusToken]) -> list[CorpusToken]:
    """Return the timed words, with pause tokens wherever nobody speaks between them."""
    said: list[CorpusToken] = []
    silent_from: float | None = None
    for word in words:
        start = word.t if word.token.start is None else word.token.start
        if silent_from is not None:
            said += [
                CorpusToken(pause, pause.end or start)
                for pause in pauses_between(silent_from, start)
            ]
        said.append(word)
        silent_from = max(word.t, silent_from or 0.0)
    return said


def in_reading_order(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """Sort pieces by place alone, so that a file's own order cannot hint at the target."""
    return tuple(sorted(pieces, key=lambda piece: (piece.y, piece.x)))


def round_events(
    rounds: Iterable[CorpusRound], chat: Iterable[ev.ChatTrial] = ()
) -> Iterator[ev.Event]:
    """Yield a session's events after its header. Times never go back, even if people overlap."""
    now = 0.0

    def advance_to(t: float) -> float:
        nonlocal now
        now = max(now, round(t, 3))
        return now

    for number, played in enumerate(rounds, 1):
        yield ev.RoundStarted(
            t=advance_to(played.start),
            round=number,
            scene=played.scene,
            target=played.target,
            landmark=played.landmark,
            label=played.label,
        )
        picks = list(played.picks)
        for token, t, by in played.said:
            while picks and picks[0].t < t:
                piece, picked_at = picks.pop(0)
                yield ev.Picked(t=advance_to(picked_at), round=number, piece=piece, by="listener")
            yield ev.TokenAdded(t=advance_to(t), round=number, token=token, by=by)
        tokens = tuple(said.token for said in played.said)
        yield ev.TokensCommitted(t=now, round=number, tokens=tokens)
        for piece, picked_at in picks:
            yield ev.Picked(t=advance_to(picked_at), round=number, piece=piece, by="listener")
        outcome: Literal["found", "missed"] = "found" if played.found else "missed"
        yield ev.RoundEnded(t=advance_to(played.end), round=number, outcome=outcome)
    yield from (trial.model_copy(update={"t": now}) for trial in chat)
    yield ev.SessionEnded(t=now)


def figure_scene(shapes: Iterable[str], family: str = "tangram") -> Scene:
    """Lay out black figures in rows of four, or in longer rows if there are more than twelve.

    They are sorted by name, so that no place marks the target.
    """
    shapes = sorted(shapes)
    columns = 4 if len(shapes) <= 12 else math.isqrt(len(shapes)) + 2
    pieces = []
    for index, shape in enumerate(shapes):
        row, column = divmod(index, columns)
        x = (column + 0.5) / columns
        y = (row + 1) / columns
        pieces.append(Piece(shape, shape, "#000000", x, y, size=0.8 / columns))
    return Scene(family, tuple(pieces), placed=False)


CLASSIC_SCENE = figure_scene(CLASSIC)
