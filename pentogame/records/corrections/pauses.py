"""The pauses between a round's corrected words."""

from collections.abc import Iterable, Sequence

from pentogame.game import events as ev
from pentogame.records.corrections.layers import Heard
from pentogame.records.log import Log
from pentogame.words.tokens import PAUSE, pauses_between

Stretch = tuple[float, float]
_Gap = tuple[float | None, float | None]


def unheard_stretches(log: Log) -> list[Stretch]:
    """Lost audio and pauses of the game, which are no hesitations."""
    stretches, since = [], None
    for event in log.events:
        match event:
            case ev.Notice(start=float(start), end=float(end)):
                stretches.append((start, end))
            case ev.Paused() if since is None:
                since = event.t
            case ev.Resumed() if since is not None:
                stretches.append((since, event.t))
                since = None
    return stretches


def with_pauses(
    words: Sequence[Heard], logged: Sequence[Heard], unheard: Sequence[Stretch]
) -> tuple[Heard, ...]:
    """A silence whose edges have not moved keeps its logged pauses. Others are counted anew."""
    known = _pauses_by_gap(logged)
    heard: list[Heard] = []
    quiet_from: float | None = None
    for word in words:
        start = word.token.start
        if quiet_from is not None and start is not None:
            pauses = known.get((quiet_from, start))
            heard += _counted(quiet_from, start, unheard) if pauses is None else pauses
        heard.append(word)
        quiet_from = _later(quiet_from, word)
    return (*heard, *(known.get((quiet_from, None), []) if words else []))


def _pauses_by_gap(logged: Iterable[Heard]) -> dict[_Gap, list[Heard]]:
    gaps: dict[_Gap, list[Heard]] = {}
    pauses: list[Heard] = []
    quiet_from = None
    for heard in logged:
        if heard.token.text == PAUSE:
            pauses.append(heard)
            continue
        gaps[quiet_from, heard.token.start], pauses = pauses, []
        quiet_from = _later(quiet_from, heard)
    return {**gaps, (quiet_from, None): pauses}


def _later(quiet_from: float | None, word: Heard) -> float | None:
    return None if word.token.end is None else max(word.token.end, quiet_from or 0.0)


def _counted(start: float, end: float, unheard: Sequence[Stretch]) -> list[Heard]:
    holes = sorted((a, b) for a, b in unheard if a < end and b > start)
    pauses = []
    for first, last in (*holes, (end, end)):
        pauses += pauses_between(start, first)
        start = max(start, last)
    return [Heard(token=pause, t=pause.end or end) for pause in pauses]
