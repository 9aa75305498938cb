"""Changes a session's newest layer round by round, as `transcribe` and replay do."""

from collections.abc import Callable, Iterable
from itertools import takewhile

from pentogame.errors import InputError
from pentogame.game.round import Round
from pentogame.records.corrections.layers import (
    LAYERS_FOLDER,
    Layer,
    LayerKind,
    LayerToken,
    Origin,
    begins_at,
    layer_tokens,
    layers_of,
    newest_layer,
)
from pentogame.records.corrections.next_layer import (
    empty_layer,
    locked_layers,
    next_layer_name,
    round_with_pauses,
    write_layer,
)
from pentogame.records.log import LOG_NAME, Log
from pentogame.words.tokens import PAUSE, PAUSE_SECONDS, pauses_between

_SLACK_SECONDS = 0.1


def said_in(layer: Layer, raw: Round) -> list[LayerToken]:
    """Return a round's words and marks as the layer has them, or else as they were logged."""
    tokens = layer.rounds[raw.number] if raw.number in layer.rounds else layer_tokens(raw)
    return [heard for heard in tokens if heard.token.text != PAUSE]


class LayerWriter:
    """Saves one sitting's changes in one layer, which it rewrites while that is the newest.

    Each change is applied to what is on disk, so that another program's work is never lost.
    """

    def __init__(self, log: Log, kind: LayerKind) -> None:
        self._log = log
        self._kind = kind
        self._log_size = self._size_of_log()
        self.layer = newest_layer(log) or empty_layer(log)
        self._base = self.layer
        self.name: str | None = None
        """Of the layer that this writer has made."""

    def update(self, change: Callable[[Layer], Layer]) -> None:
        folder = self._log.folder
        # After a withdrawal, the words in memory must not come back to the disk.
        if self._size_of_log() != self._log_size:
            raise InputError(f"{folder}: its log has changed since it was opened. Open it again.")
        with locked_layers(folder):
            newest = newest_layer(self._log) or empty_layer(self._log)
            if self.name not in layers_of(folder)[-1:]:
                self.name = None
                self._base = newest
            changed = change(newest)
            if (changed.rounds, changed.origins) != (self._base.rounds, self._base.origins):
                name = self.name or next_layer_name(folder, self._kind)
                content = {"rounds": changed.rounds, "origins": changed.origins}
                write_layer(folder, name, empty_layer(self._log).model_copy(update=content))
                self.name = name
            elif self.name:  # everything is undone
                (folder / LAYERS_FOLDER / f"{self.name}.json").unlink()
                self.name = None
            self.layer = changed

    def _size_of_log(self) -> int:
        path = self._log.folder / LOG_NAME
        try:
            return path.stat().st_size
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error


def with_round(layer: Layer, raw: Round, said: Iterable[LayerToken], origin: Origin) -> Layer:
    """Return the layer with these words in the round, and with the pauses between them."""
    ordered = sorted(said, key=begins_at)
    logged = layer_tokens(raw)
    unheard = [(spell.start, spell.end) for spell in raw.deaf]
    if raw.converses:
        ordered = [each if each in logged else _heard_no_sooner(each, logged) for each in ordered]
    rounds = dict(layer.rounds)
    origins = dict(layer.origins or {})
    if ordered == sorted((each for each in logged if each.token.text != PAUSE), key=begins_at):
        rounds[raw.number] = logged
    else:
        rounds[raw.number] = _with_last_pauses(round_with_pauses(ordered, raw, unheard), logged)
    origins[raw.number] = origin
    if origin == Origin(checked_whole=True):
        del origins[raw.number]
    elif origin == Origin() and rounds[raw.number] == logged:
        del origins[raw.number], rounds[raw.number]
    rounds = dict(sorted(rounds.items()))
    return layer.model_copy(update={"rounds": rounds, "origins": origins or None})


def _heard_no_sooner(word: LayerToken, logged: tuple[LayerToken, ...]) -> LayerToken:
    """A word arrives with the live word in its place, and so counts for the same utterance."""
    middle = (begins_at(word) + (word.token.end or word.t)) / 2
    live = (
        each.t
        for each in logged
        if each.token.text != PAUSE
        and begins_at(each) - _SLACK_SECONDS <= middle <= (each.token.end or 0)
    )
    return word.model_copy(update={"t": max(word.t, next(live, word.t))})


def _with_last_pauses(
    tokens: tuple[LayerToken, ...], logged: tuple[LayerToken, ...]
) -> tuple[LayerToken, ...]:
    """Keep the logged wait after the last word, as far as it is still silent."""
    if not tokens or tokens[-1].token.text == PAUSE:
        return tokens
    quiet_from = max(each.token.end or 0 for each in tokens) - _SLACK_SECONDS
    waiting = list(takewhile(lambda each: each.token.text == PAUSE, reversed(logged)))[::-1]
    kept = [each for each in waiting if begins_at(each) >= quiet_from]
    if not kept:
        return tokens
    start = max(quiet_from + _SLACK_SECONDS, begins_at(kept[0]))
    pauses = pauses_between(start, start + len(kept) * PAUSE_SECONDS)
    moved = zip(kept, pauses, strict=False)
    return (*tokens, *(each.model_copy(update={"token": pause}) for each, pause in moved))
