"""From the intervals of a corrected file to words, each in its round."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from pentogame.records.corrections.file import CorrectedFile
from pentogame.records.corrections.layers import Heard
from pentogame.records.export.layout import PlacedInterval
from pentogame.records.export.parts import ms
from pentogame.records.export.sheets import (
    COMPUTER_WORDS,
    LISTENER_WORDS,
    PAUSES,
    ROUNDS,
    WORDS,
    Sheet,
)
from pentogame.records.markup import spoken_words
from pentogame.records.textgrids import Interval
from pentogame.words.tokens import Token, spread_over

_NO_WORD = re.compile(r"\[[^\[\]]*\]|<[^<>]*>")
_ROUND_NUMBER = re.compile(r"(?:round\s*)?(\d{1,9})\b", re.IGNORECASE)
_EXAMPLES = 5
_SHORTFALL_SECONDS = 0.1


@dataclass
class Reading:
    """One file's words, on the session's clock."""

    rounds: set[int]
    words: list[PlacedInterval] = field(default_factory=list)
    edited: bool = False
    warnings: list[str] = field(default_factory=list)


class _Spans:
    def __init__(self, marks: Iterable[PlacedInterval]) -> None:
        self._marks = sorted(marks, key=lambda mark: mark.start)

    def round_of(self, start: float, end: float) -> int | None:
        """The round of the span that has most of this stretch, or that holds this moment."""
        first, stop = (bisect_right(self._marks, t, key=lambda m: m.start) for t in (start, end))
        near = [m for m in self._marks[max(first - 1, 0) : stop] if m.end > start]
        near = [m for m in near if m.start < end or start == end]
        best = max(near, key=lambda m: min(m.end, end) - max(m.start, start), default=None)
        return best.round if best else None


def read_words(file: CorrectedFile, sheet: Sheet, tier: str, *, exported: bool) -> Reading:
    """The sheet is what an export makes of this part, and tells what was left as it was."""
    spans = _round_spans(file, sheet) if exported else sheet.tiers[ROUNDS]
    computers = _Spans(span for span in spans if span.round in sheet.computer_rounds)
    spans = [span for span in spans if span.round not in sheet.computer_rounds]
    reading = Reading({span.round for span in spans})
    before = sheet.tiers[WORDS] + sheet.tiers.get(LISTENER_WORDS, [])
    was, rounds = _Spans(sheet.tiers[ROUNDS]), _Spans(spans)
    # Where people overlap, a round's word can lie outside its interval.
    strays = _Spans(w for w in before if was.round_of(w.middle, w.middle) != w.round)
    timed = {w.round for w in before if w.heard and w.heard.token.start is not None}
    offset = sheet.recording.first if sheet.recording else 0
    outside, out_of_turn = list[Interval](), list[Interval]()
    for by, intervals, known in _tiers(file, sheet, tier, reading):
        for interval in intervals:
            start, end = ms(interval.start), min(ms(interval.end), int(sheet.seconds * 1000))
            old = known.get((start, end))
            for word in _words(interval, old, by, offset):
                at = (start + end) / 2 if old else word.middle - offset
                number = strays.round_of(at, at) or rounds.round_of(at, at)
                number = number or rounds.round_of(start, end)
                if number is None or number not in reading.rounds:
                    left_out = out_of_turn if computers.round_of(at, at) else outside
                    left_out.append(Interval(interval.start, interval.end, word.text))
                    continue
                if not (old or sheet.recording or number in timed) and exported and word.heard:
                    # With neither sound nor times to go by, a boundary measures nothing.
                    word = replace(word, heard=Heard(token=Token(word.text), t=word.heard.t, by=by))
                reading.words.append(replace(word, round=number))
    reading.edited = [(w.round, w.heard) for w in reading.words] != [
        (w.round, w.heard) for w in before
    ]
    _warn(reading, "words that lie outside every round are left out", outside)
    _warn(reading, "words in a round that the computer described are left out", out_of_turn)
    shown = [word.text for word in sheet.tiers.get(COMPUTER_WORDS, [])]
    kept = file.tier(COMPUTER_WORDS) if exported else None
    if kept is not None and [interval.text for interval in kept] != shown:
        reading.warnings.append(f"edits of the tier {COMPUTER_WORDS} are not read")
    last = file.end if sheet.recording and not exported else None
    if last is not None and last < sheet.seconds - _SHORTFALL_SECONDS:
        reading.warnings.append(
            f"it ends at {last:.3f} s, and its recording at {sheet.seconds:.3f} s. If it is a part "
            "that was cut out, its words are misplaced: delete the new layer"
        )
    if before and not reading.words:
        reading.warnings.append(f"the tier {tier} holds no word of any round")
    pauses = file.tier(PAUSES) if exported else None
    if pauses is not None and len(pauses) != len(sheet.tiers[PAUSES]):
        reading.warnings.append("edits of the tier pauses are not read: pauses follow the words")
    return reading


def _tiers(
    file: CorrectedFile, sheet: Sheet, tier: str, reading: Reading
) -> Iterator[
    tuple[Literal["speaker", "listener"], list[Interval], dict[tuple[int, int], PlacedInterval]]
]:
    intervals = file.needed_tier(tier)
    by_start = sorted(intervals)
    _warn(reading, "intervals of no length are read", [i for i in intervals if i.start == i.end])
    overlapping = [after for first, after in pairwise(by_start) if ms(after.start) < ms(first.end)]
    _warn(reading, "overlapping intervals are read in order of their middles", overlapping)
    yield "speaker", intervals, {(word.start, word.end): word for word in sheet.tiers[WORDS]}
    known = {(word.start, word.end): word for word in sheet.tiers.get(LISTENER_WORDS, [])}
    others = file.tier(LISTENER_WORDS)
    if others is None:
        others = [Interval(w.start / 1000, w.end / 1000, w.text) for w in known.values()]
    yield "listener", others, known


def _words(
    interval: Interval, old: PlacedInterval | None, by: Literal["speaker", "listener"], offset: int
) -> Iterator[PlacedInterval]:
    """An interval with its old boundaries keeps the logged times, or their absence."""
    unchanged = old is not None and old.text == interval.text
    texts = [interval.text] if unchanged else spoken_words(_NO_WORD.sub(" ", interval.text))
    start, end = ((ms(t) + offset) / 1000 for t in interval[:2])
    logged = old.heard if old else None
    for place in spread_over(texts, start, end):
        assert place.start is not None and place.end is not None
        if logged and (len(texts) == 1 or logged.token.start is None):
            heard = Heard(token=replace(logged.token, text=place.text), t=logged.t, by=by)
        else:
            token = replace(place, estimated=len(texts) > 1)
            heard = Heard(token=token, t=logged.t if logged else place.end, by=by)
        yield PlacedInterval(ms(place.start), ms(place.end), place.text, heard=heard)


def _round_spans(file: CorrectedFile, sheet: Sheet) -> list[PlacedInterval]:
    """As the file has them, since a researcher may widen a round to take in a word."""
    intervals = file.tier(ROUNDS)
    if not intervals:
        return sheet.tiers[ROUNDS]
    numbers = {mark.round for mark in sheet.tiers[ROUNDS]}
    return [
        PlacedInterval(ms(start), ms(end), text, int(found[1]))
        for start, end, text in intervals
        if (found := _ROUND_NUMBER.match(text)) and int(found[1]) in numbers
    ]


def _warn(reading: Reading, what: str, intervals: list[Interval]) -> None:
    if intervals:
        some = ", ".join(f"{i.text[:30]!r} at {i.start:.3f} s" for i in intervals[:_EXAMPLES])
        more = f" and {len(intervals) - _EXAMPLES:,} more" if len(intervals) > _EXAMPLES else ""
        reading.warnings.append(f"{what}: {some}{more}")
