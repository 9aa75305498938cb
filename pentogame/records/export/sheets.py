"""A session as tiers of intervals: one sheet for each recording, and one for the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from pentogame.game import events as ev
from pentogame.records.corrections.layers import session_key
from pentogame.records.export.actions import actions_of
from pentogame.records.export.layout import Layout, PlacedInterval, fitted, lay_out
from pentogame.records.export.parts import AudioPart, ms, recording_at, recordings_of
from pentogame.records.log import Log
from pentogame.words.tokens import PAUSE

EXPORT_FORMAT = 1
RAW = "raw"
ROUNDS = "rounds"
WORDS = "words"
LISTENER_WORDS = "listener words"
PARTNER_WORDS = "partner words"
"""In one of two people's own recording, what the other said meanwhile."""
PAUSES = "pauses"
SESSION = "session"
COMPUTER_WORDS = "computer words"
MOMENT_MS = 250
"""ELAN has no points, so a moment is the start of a short interval."""

_MARGIN_MS = 1000
"""A sheet with no recording goes on for this long after its last interval."""
_STAMP = re.compile(r"pentogame export (\d{1,9}), session (\w+), part (\d{1,9}), words ([\w-]+)")


class Stamp(NamedTuple):
    """The text of the tier `session`, which ties a corrected file to its session and recording."""

    format: int
    session: str
    part: int
    """The recording's number, or 0."""
    words: str

    def __str__(self) -> str:
        return "pentogame export {}, session {}, part {}, words {}".format(*self)

    @classmethod
    def within(cls, text: str) -> "Stamp | None":
        found = _STAMP.search(" ".join(text.lower().split()))
        return cls(int(found[1]), found[2], int(found[3]), found[4]) if found else None


@dataclass(frozen=True)
class Sheet:
    """The tiers of one TextGrid or ELAN file, timed from the start of its recording."""

    stamp: Stamp
    recording: AudioPart | None
    seconds: float
    tiers: dict[str, list[PlacedInterval]]
    computer_rounds: frozenset[int] = frozenset()
    """The rounds that the computer described, which no correction can change."""


def sheets_of(log: Log, words: str = RAW) -> list[Sheet]:
    recordings = recordings_of(log)
    layout = lay_out(log, rigid=bool(recordings))
    listener_tiers = _listener_tiers(log, layout)
    computer_rounds = frozenset(
        played.number for played in log.state.rounds if not played.seats.player_describes
    )
    sheets = []
    for recording in (*recordings, None):
        tokens = [
            token
            for token in layout.tokens
            if recording_at(recordings, token.middle, token.by) is recording
        ]
        owner = (recording and recording.by) or "speaker"
        said = [token for token in tokens if token.text != PAUSE]
        pauses = [token for token in tokens if token.text == PAUSE]
        spoken_in = {word.round for word in said}
        rounds = [
            span
            for span in layout.rounds
            if span.round in spoken_in or _belongs_to(span, recording, recordings)
        ]
        if recordings and not (recording or rounds):
            continue
        tiers = {
            ROUNDS: rounds,
            WORDS: [word for word in said if word.by == owner],
            LISTENER_WORDS: [word for word in said if word.by == "listener" != owner],
            PARTNER_WORDS: _partners_words(layout, recording),
            COMPUTER_WORDS: [word for word in said if word.round in computer_rounds],
            "estimated": [],  # filled below, and listed here for its place among the tiers
            PAUSES: [pause for pause in pauses if pause.round not in computer_rounds],
        }
        for name, intervals in listener_tiers.items():
            tiers[name] = [each for each in intervals if _belongs_to(each, recording, recordings)]
        if recording:
            offset = recording.start_ms
            length = recording.length_ms
        else:
            ends = [interval.end for intervals in tiers.values() for interval in intervals]
            offset = 0
            length = max([0, *ends]) + _MARGIN_MS
        tiers = {name: fitted(intervals, offset, length) for name, intervals in tiers.items()}
        timing_notes = (_timing_note(word, offset) for word in tiers[WORDS] + tiers[LISTENER_WORDS])
        tiers["estimated"] = fitted(filter(None, timing_notes), 0, length)
        for optional in (LISTENER_WORDS, PARTNER_WORDS, COMPUTER_WORDS):
            if not tiers[optional]:
                del tiers[optional]
        stamp = Stamp(EXPORT_FORMAT, session_key(log), recording.number if recording else 0, words)
        tiers[SESSION] = [PlacedInterval(0, length, str(stamp))]
        seconds = recording.seconds if recording else length / 1000
        sheets.append(Sheet(stamp, recording, seconds, tiers, computer_rounds))
    return sheets


def _partners_words(layout: Layout, recording: AudioPart | None) -> list[PlacedInterval]:
    if not (recording and recording.by):
        return []
    others = (token for token in layout.tokens if token.by != recording.by and token.text != PAUSE)
    return [word for word in others if recording.overlaps(word.start, word.end)]


def _belongs_to(
    interval: PlacedInterval, recording: AudioPart | None, recordings: list[AudioPart]
) -> bool:
    """Return whether the interval overlaps `recording`, or for None, overlaps no recording."""
    heard_on = [each for each in recordings if each.overlaps(interval.start, interval.end)]
    return recording in heard_on if recording else not heard_on


def _timing_note(word: PlacedInterval, offset: int) -> PlacedInterval | None:
    """Return an interval that says why the word's times are not measured, or None if they are."""
    assert word.heard
    token = word.heard.token
    if token.start is None or token.end is None:
        return replace(word, text="untimed")
    if token.estimated:
        return replace(word, text="estimated")
    moved = abs(ms(token.start) - offset - word.start) + abs(ms(token.end) - offset - word.end)
    return replace(word, text="trimmed") if moved > 2 else None


def _listener_tiers(log: Log, layout: Layout) -> dict[str, list[PlacedInterval]]:
    wizard = list[PlacedInterval]()
    picks = list[PlacedInterval]()
    for action in actions_of(log):
        start = ms(action.t) + layout.delays[action.round]
        tier = wizard if action.at_console else picks
        tier.append(PlacedInterval(start, start + MOMENT_MS, action.label))
    return {
        "hypothesis": list(_hypotheses(log, layout)),
        "wizard": wizard,
        "picks": picks,
        "prompts": list(_prompts(log)),
    }


def _hypotheses(log: Log, layout: Layout) -> Iterator[PlacedInterval]:
    ends = {interval.round: interval.end for interval in layout.rounds}
    changes = [event for event in log.events if isinstance(event, ev.HypothesisChanged)]
    for change, after in zip(changes, [*changes[1:], None], strict=False):
        delay = layout.delays[change.round]
        start = ms(change.t) + delay
        end = ends[change.round]
        if after and after.round == change.round:
            end = ms(after.t) + delay
        if change.piece:
            yield PlacedInterval(start, max(end, start + 1), change.piece)


def _prompts(log: Log) -> Iterator[PlacedInterval]:
    kinds = (ev.PromptStarted, ev.PromptEnded, ev.Restarted)
    edges = [*(event for event in log.events if isinstance(event, kinds)), ev.SessionEnded()]
    for prompt, after in pairwise(edges):
        if isinstance(prompt, ev.PromptStarted):
            start = ms(prompt.t)
            end = ms(after.t) if isinstance(after, ev.PromptEnded) else start + MOMENT_MS
            yield PlacedInterval(start, max(end, start + 1), prompt.text)
