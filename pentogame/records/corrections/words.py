"""Turns the intervals of a corrected file into words, and assigns each word to its round."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Literal

from pentogame.errors import InputError
from pentogame.records.corrections.file import CorrectedFile
from pentogame.records.corrections.layers import LayerToken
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
from pentogame.records.markup import has_stray_bracket, typed_tokens
from pentogame.records.textgrids import Interval
from pentogame.words.tokens import Token, spread_over

_ROUND_NUMBER = re.compile(r"(?:round\s*)?(\d{1,9})\b", re.IGNORECASE)
_MAX_WORDS_IN_WARNING = 5
_SHORTFALL_SECONDS = 0.1


@dataclass
class CorrectedWords:
    """One file's words, on the session's clock."""

    rounds: set[int]
    words: list[PlacedInterval] = field(default_factory=list)
    edited: bool = False
    warnings: list[str] = field(default_factory=list)


class _RoundFinder:
    """Looks up rounds by time, in spans that each belong to a round."""

    def __init__(self, spans: Iterable[PlacedInterval]) -> None:
        self._spans = sorted(spans, key=lambda span: span.start)

    def round_of(self, start: float, end: float) -> int | None:
        """Return the round of the span that has most of this stretch, or holds this moment."""
        first = bisect_right(self._spans, start, key=lambda span: span.start)
        stop = bisect_right(self._spans, end, key=lambda span: span.start)
        near = [span for span in self._spans[max(first - 1, 0) : stop] if span.end > start]
        near = [span for span in near if span.start < end or start == end]
        best = max(near, key=lambda span: min(span.end, end) - max(span.start, start), default=None)
        return best.round if best else None


def read_words(file: CorrectedFile, sheet: Sheet, tier: str, *, exported: bool) -> CorrectedWords:
    """Read a corrected file's words.

    `sheet` is the export of the same recording, and shows which intervals were left unchanged.
    `exported` says whether the file began as such an export.
    """
    spans = _round_spans(file, sheet) if exported else sheet.tiers[ROUNDS]
    computer_rounds = _RoundFinder(span for span in spans if span.round in sheet.computer_rounds)
    spans = [span for span in spans if span.round not in sheet.computer_rounds]
    reading = CorrectedWords({span.round for span in spans})
    exported_words = sheet.tiers[WORDS] + sheet.tiers.get(LISTENER_WORDS, [])
    exported_rounds = _RoundFinder(sheet.tiers[ROUNDS])
    rounds = _RoundFinder(spans)
    # Where people overlap, a round's word can lie outside its interval.
    stray_words = _RoundFinder(
        word
        for word in exported_words
        if exported_rounds.round_of(word.middle, word.middle) != word.round
    )
    timed_rounds = {
        word.round for word in exported_words if word.heard and word.heard.token.start is not None
    }
    offset = sheet.recording.start_ms if sheet.recording else 0
    outside = list[Interval]()
    out_of_turn = list[Interval]()
    for by, intervals, known in _tiers(file, sheet, tier, reading):
        for interval in _with_own_brackets(intervals, file):
            start = ms(interval.start)
            end = min(ms(interval.end), int(sheet.seconds * 1000))
            old = known.get((start, end))
            for word in _words(interval, old, by, offset):
                moment = (start + end) / 2 if old else word.middle - offset
                number = stray_words.round_of(moment, moment) or rounds.round_of(moment, moment)
                number = number or rounds.round_of(start, end)
                if number is None or number not in reading.rounds:
                    left_out = out_of_turn if computer_rounds.round_of(moment, moment) else outside
                    left_out.append(Interval(interval.start, interval.end, word.text))
                    continue
                has_times = old or sheet.recording or number in timed_rounds
                if exported and word.heard and not has_times:
                    # With neither sound nor times to go by, a boundary measures nothing.
                    word = replace(
                        word, heard=LayerToken(token=Token(word.text), t=word.heard.t, by=by)
                    )
                reading.words.append(replace(word, round=number))
    words_now = [(word.round, word.heard) for word in reading.words]
    reading.edited = words_now != [(word.round, word.heard) for word in exported_words]
    _warn(reading, "words that lie outside every round are left out", outside)
    _warn(reading, "words in a round that the computer described are left out", out_of_turn)
    _warn_of_file(reading, file, sheet, tier, exported=exported)
    return reading


def _warn_of_file(
    reading: CorrectedWords, file: CorrectedFile, sheet: Sheet, tier: str, *, exported: bool
) -> None:
    """Warn of edits that are not read, and of a file that seems cut short or empty."""
    shown = [word.text for word in sheet.tiers.get(COMPUTER_WORDS, [])]
    kept = file.tier(COMPUTER_WORDS) if exported else None
    if kept is not None and [interval.text for interval in kept] != shown:
        reading.warnings.append(f"edits of the tier {COMPUTER_WORDS} are not read")
    file_end = file.end if sheet.recording and not exported else None
    if file_end is not None and file_end < sheet.seconds - _SHORTFALL_SECONDS:
        reading.warnings.append(
            f"it ends at {file_end:.3f} s, and its recording at {sheet.seconds:.3f} s. "
            "If it is a part that was cut out, its words are misplaced: delete the new layer"
        )
    had_words = sheet.tiers[WORDS] or sheet.tiers.get(LISTENER_WORDS)
    if had_words and not reading.words:
        reading.warnings.append(f"the tier {tier} holds no word of any round")
    pauses = file.tier(PAUSES) if exported else None
    if pauses is not None and len(pauses) != len(sheet.tiers[PAUSES]):
        reading.warnings.append("edits of the tier pauses are not read: pauses follow the words")


def _tiers(
    file: CorrectedFile, sheet: Sheet, tier: str, reading: CorrectedWords
) -> Iterator[
    tuple[Literal["speaker", "listener"], list[Interval], dict[tuple[int, int], PlacedInterval]]
]:
    """Yield each speaker's role, their intervals, and their exported words by start and end."""
    intervals = file.needed_tier(tier)
    by_start = sorted(intervals)
    instants = [interval for interval in intervals if interval.start == interval.end]
    _warn(reading, "intervals of no length are read", instants)
    overlapping = [after for first, after in pairwise(by_start) if ms(after.start) < ms(first.end)]
    _warn(reading, "overlapping intervals are read in order of their middles", overlapping)
    own = {(word.start, word.end): word for word in sheet.tiers[WORDS]}
    is_second = sheet.recording is not None and sheet.recording.by == "listener"
    yield "listener" if is_second else "speaker", intervals, own
    known = {(word.start, word.end): word for word in sheet.tiers.get(LISTENER_WORDS, [])}
    others = file.tier(LISTENER_WORDS)
    if others is None:
        others = [
            Interval(word.start / 1000, word.end / 1000, word.text) for word in known.values()
        ]
    yield "listener", others, known


def _with_own_brackets(intervals: list[Interval], file: CorrectedFile) -> list[Interval]:
    """A bracket that opens in one interval and closes in a later one covers all of them."""
    closed = []
    opened = None
    for interval in sorted(intervals, key=lambda interval: interval.start):
        text = f"[{interval.text}" if opened else interval.text
        is_open = text.rfind("[") > text.rfind("]")
        text += "]" * is_open
        if has_stray_bracket(text):
            raise _stray_bracket(opened or interval, file)
        opened = (opened or interval) if is_open else None
        closed.append(Interval(interval.start, interval.end, text))
    if opened:
        raise _stray_bracket(opened, file)
    return closed


def _stray_bracket(interval: Interval, file: CorrectedFile) -> InputError:
    return InputError(
        f"{file.path}, {interval.text[:30]!r} at {interval.start:.3f} s: a square bracket lacks "
        "its partner, so a private word might stay"
    )


def _words(
    interval: Interval, old: PlacedInterval | None, by: Literal["speaker", "listener"], offset: int
) -> Iterator[PlacedInterval]:
    """Yield an interval's words. With its old boundaries it keeps the logged times, if any."""
    unchanged = old is not None and old.text == interval.text
    texts = [interval.text] if unchanged else typed_tokens(interval.text)
    start = (ms(interval.start) + offset) / 1000
    end = (ms(interval.end) + offset) / 1000
    logged = old.heard if old else None
    for place in spread_over(texts, start, end):
        assert place.start is not None and place.end is not None
        if logged and (len(texts) == 1 or logged.token.start is None):
            heard = LayerToken(token=replace(logged.token, text=place.text), t=logged.t, by=by)
        else:
            token = replace(place, estimated=len(texts) > 1)
            heard = LayerToken(token=token, t=logged.t if logged else place.end, by=by)
        yield PlacedInterval(ms(place.start), ms(place.end), place.text, heard=heard)


def _round_spans(file: CorrectedFile, sheet: Sheet) -> list[PlacedInterval]:
    """Return the rounds as the file has them, since a researcher may have widened one."""
    intervals = file.tier(ROUNDS)
    if not intervals:
        return sheet.tiers[ROUNDS]
    numbers = {span.round for span in sheet.tiers[ROUNDS]}
    return [
        PlacedInterval(ms(start), ms(end), text, int(found[1]))
        for start, end, text in intervals
        if (found := _ROUND_NUMBER.match(text)) and int(found[1]) in numbers
    ]


def _warn(reading: CorrectedWords, what: str, intervals: list[Interval]) -> None:
    if not intervals:
        return
    named = intervals[:_MAX_WORDS_IN_WARNING]
    examples = ", ".join(f"{interval.text[:30]!r} at {interval.start:.3f} s" for interval in named)
    if len(intervals) > len(named):
        examples += f" and {len(intervals) - len(named):,} more"
    reading.warnings.append(f"{what}: {examples}")
