"""Correcting a transcript in replay, one stretch of speech at a time. It reads and writes files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import takewhile

from pentogame.errors import InputError
from pentogame.game.round import Round
from pentogame.records.corrections.layers import Layer, LayerToken, Span, begins_at, layer_tokens
from pentogame.records.corrections.revising import LayerWriter, said_in, with_round
from pentogame.records.log import Log
from pentogame.records.markup import has_stray_bracket, typed_tokens
from pentogame.session.replay.speakers_sound import SpeakersSound, as_heard, merged, runs_of
from pentogame.speech.second_pass import extra
from pentogame.speech.second_pass.aligner import Aligner
from pentogame.words.tokens import MAX_ROUND_TOKENS, PAUSE, PRIVATE, VOICE, Token, spread_over

_GAP_SECONDS = 0.6
_SHORT_GAP_SECONDS = 0.15
_LONG_SECONDS = 10
_LEAST_SECONDS_A_WORD = 0.05


@dataclass(frozen=True)
class Stretch:
    round: int
    span: Span
    live: tuple[str, ...] = ()
    """What the live recogniser heard."""
    words: tuple[str, ...] = ()
    """What the newest layer has, with its marks."""
    checked: bool = False
    estimated: bool = False
    """Some of its times are estimates."""

    @property
    def disputed(self) -> bool:
        """The two passes disagree, and no person has decided."""
        return not self.checked and self.words != self.live


@dataclass(frozen=True)
class _Change:
    place: int
    earlier: list[LayerToken]
    check: Span | None
    """What the change added to the round's checked spans."""


class Corrector:
    """Every change is on disk when its call returns."""

    def __init__(self, log: Log) -> None:
        self._rounds = {played.number: played for played in log.state.rounds}
        self.sound = SpeakersSound(log)
        self._writer = LayerWriter(log, "corrected")
        self._history: list[_Change] = []
        self._spans = {
            played.number: self._spans_of(played, log.state.time)
            for played in log.state.rounds
            if played.seats.player_describes and not played.is_chat
        }
        found = [
            self._stretch(number, span) for number, spans in self._spans.items() for span in spans
        ]
        self.stretches = sorted(found, key=lambda each: (each.checked, not each.disputed))
        """Disputed ones first, and checked ones last. The order stays as it is from now on."""

    @property
    def models(self) -> set[str]:
        """The models that have heard this session again."""
        origins = (self._writer.layer.origins or {}).values()
        return {origin.machine for origin in origins if origin.machine}

    def check(self, place: int, typed: str) -> None:
        """Take the typed words for the stretch, time them, and remember that it is checked."""
        stretch = self.stretches[place]
        raw = self._rounds[stretch.round]
        texts = typed_tokens(typed)
        if has_stray_bracket(typed):
            raise InputError("A square bracket lacks its partner, so a private word might stay.")
        changes = []

        def change(layer: Layer) -> Layer:
            earlier, others = self._divided(layer, stretch)
            if len(others) + len(texts) > MAX_ROUND_TOKENS:
                raise InputError(f"A round holds at most {MAX_ROUND_TOKENS:,} words.")
            said = self._timed(texts, earlier, stretch, layer)
            (check,) = merged([stretch.span, *runs_of(said, 0)], gap=float("inf"))
            origin = layer.origin(raw.number)
            is_new = not origin.checked_whole and check not in origin.checked
            if is_new:
                origin = origin.model_copy(update={"checked": (*origin.checked, check)})
            if is_new or said != earlier:
                changes.append(_Change(place, earlier, check if is_new else None))
            return with_round(layer, raw, [*others, *said], origin)

        self._writer.update(change)
        self._history += changes
        self.stretches[place] = self._stretch(stretch.round, stretch.span)

    def undo(self) -> int | None:
        """Take back the latest check of this sitting. Returns its stretch's place, if any."""
        if not self._history:
            return None
        last = self._history[-1]
        stretch = self.stretches[last.place]

        def change(layer: Layer) -> Layer:
            _, others = self._divided(layer, stretch)
            origin = layer.origin(stretch.round)
            checks = tuple(check for check in origin.checked if check != last.check)
            origin = origin.model_copy(update={"checked": checks})
            raw = self._rounds[stretch.round]
            return with_round(layer, raw, [*others, *last.earlier], origin)

        self._writer.update(change)
        self._history.pop()
        self.stretches[last.place] = self._stretch(stretch.round, stretch.span)
        return last.place

    @cached_property
    def _aligner(self) -> Aligner | None:
        return Aligner() if extra.is_installed(extra.ALIGNER) else None

    def _timed(
        self, texts: list[str], earlier: list[LayerToken], stretch: Stretch, layer: Layer
    ) -> list[LayerToken]:
        if not texts:
            return []
        tokens = [each.token for each in earlier]
        before = [token.text for token in tokens]
        near = (self._rounds.get(stretch.round + step) for step in (-1, 0, 1))
        around = (each for played in near if played for each in said_in(layer, played))
        others = [each for each in around if each not in earlier]

        def aligned(words: list[str], *, mark_voice: bool) -> list[Token] | None:
            if self._aligner is None:
                return None
            return self.sound.align(
                self._aligner, words, stretch.span, others, mark_voice=mark_voice
            )

        timed = _with_only_marks_changed(tokens, texts)
        if timed is None:
            # A mark that the person has deleted must not come back.
            timed = aligned(texts, mark_voice=texts.count(VOICE) >= before.count(VOICE))
        elif any(token.estimated for token in timed):
            # Words are placed more exactly than the mark that hides them.
            measured = aligned(before, mark_voice=True)
            timed = (measured and _with_marks_of(texts, measured)) or timed
        if timed == tokens:
            return earlier
        return as_heard(timed or _estimated(tokens, texts, stretch.span), stretch.span.by)

    def _spans_of(self, played: Round, session_end: float) -> list[Span]:
        """Where either pass heard speech. A round with no words is one stretch, to type into."""
        layer = self._writer.layer
        said = [each for each in (*_live(played), *said_in(layer, played)) if self.sound.has(each)]
        parts = [*runs_of(said, 0), *layer.origin(played.number).checked]
        if not parts and not said_in(layer, played):
            later = self._rounds.get(played.number + 1)
            end = played.ended or (later.started if later else session_end)
            by = played.seats.describing
            track = self.sound.tracks.get(by)
            if track and end > played.started and track.covers(played.started, end):
                return [Span(start=played.started, end=end, by=by)]
        return list(_short_spans(parts))

    def _stretch(self, number: int, span: Span) -> Stretch:
        layer = self._writer.layer
        stretch = Stretch(number, span)
        said, _ = self._divided(layer, stretch)
        origin = layer.origin(number)
        checks = [check for check in origin.checked if _distance(check, span) < 0]
        covered = all(any(check.holds(each) for check in checks) for each in said)
        live = (each for each in _live(self._rounds[number]) if self._is_in(each, stretch))
        return replace(
            stretch,
            live=tuple(each.token.text for each in live),
            words=tuple(each.token.text for each in said),
            checked=origin.checked_whole or (bool(checks) and covered),
            estimated=any(each.token.estimated for each in said),
        )

    def _divided(self, layer: Layer, stretch: Stretch) -> tuple[list[LayerToken], list[LayerToken]]:
        """The round's words in the stretch, and its other words."""
        said = said_in(layer, self._rounds[stretch.round])
        inside = [each for each in said if self._is_in(each, stretch)]
        return sorted(inside, key=begins_at), [each for each in said if each not in inside]

    def _is_in(self, heard: LayerToken, stretch: Stretch) -> bool:
        """A word belongs to the nearest stretch, since aligning can move it outside."""
        if heard.by != stretch.span.by or not self.sound.has(heard):
            return False
        (own,) = runs_of([heard], 0)
        spans = self._spans[stretch.round]
        return min(spans, key=lambda span: _distance(span, own)) == stretch.span


def _live(played: Round) -> list[LayerToken]:
    return [each for each in layer_tokens(played) if each.token.text != PAUSE]


def _distance(first: Span, second: Span) -> float:
    """It is negative where they overlap."""
    if first.by != second.by:
        return float("inf")
    return max(first.start, second.start) - min(first.end, second.end)


def _short_spans(parts: Sequence[Span]) -> Iterator[Span]:
    """Join the parts across short pauses, unless that gives more than one can keep in mind."""
    for span in merged(parts, _GAP_SECONDS):
        if span.end - span.start <= _LONG_SECONDS:
            yield span
        else:
            yield from merged([p for p in parts if _distance(p, span) <= 0], _SHORT_GAP_SECONDS)


def _with_only_marks_changed(tokens: list[Token], texts: list[str]) -> list[Token] | None:
    """A private mark takes the time of the words that it replaces. None for any other change."""
    kept = []
    matcher = SequenceMatcher(None, [token.text for token in tokens], texts, autojunk=False)
    for change, first, stop, new_first, new_stop in matcher.get_opcodes():
        old = tokens[first:stop]
        if change == "equal":
            kept += old
        elif change == "replace" and set(texts[new_first:new_stop]) == {PRIVATE}:
            estimated = any(token.estimated for token in old)
            kept.append(Token(PRIVATE, old[0].start, old[-1].end, estimated))
        else:
            return None
    return kept


def _with_marks_of(texts: list[str], measured: list[Token]) -> list[Token] | None:
    """Apply the private marks in `texts`, and keep the voiced sounds that aligning has found."""
    if VOICE in texts:
        return _with_only_marks_changed(measured, texts)
    words = _with_only_marks_changed([token for token in measured if token.text != VOICE], texts)
    if words is None:
        return None
    marks = [token for token in measured if token.text == VOICE]
    return words + [
        mark
        for mark in marks
        if not any((word.start or 0) <= (mark.start or 0) < (word.end or 0) for word in words)
    ]


def _estimated(tokens: list[Token], texts: list[str], span: Span) -> list[Token]:
    """With no alignment, the changed words share the time between the unchanged ones."""

    def same(pairs: Iterator[tuple[Token, str]]) -> int:
        return len(list(takewhile(lambda pair: pair[0].text == pair[1], pairs)))

    head = same(zip(tokens, texts, strict=False))
    tail = same(zip(tokens[head:][::-1], texts[head:][::-1], strict=False))
    while True:
        after = tokens[len(tokens) - tail :]
        changed = texts[head : len(texts) - tail]
        start = (tokens[head - 1].end if head else None) or span.start
        end = (after[0].start if after else None) or span.end
        if end - start >= _LEAST_SECONDS_A_WORD * len(changed) or not (head or tail):
            return [*tokens[:head], *spread_over(changed, start, end), *after]
        head = max(head - 1, 0)
        tail = max(tail - 1, 0)
