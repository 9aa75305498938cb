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
ROUNDS, WORDS, LISTENER_WORDS, PAUSES, SESSION = (
    "rounds", "words", "listener words", "pauses", "session"
)  # fmt: skip
COMPUTER_WORDS = "computer words"
MOMENT_MS = 250
"""ELAN has no points, so a moment is the start of a short interval."""

_STAMP = re.compile(r"pentogame export (\d{1,9}), session (\w+), part (\d{1,9}), words ([\w-]+)")


class Stamp(NamedTuple):
    """The text of the tier `session`, by which a corrected file finds its way back."""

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
    stamp: Stamp
    recording: AudioPart | None
    seconds: float
    tiers: dict[str, list[PlacedInterval]]
    computer_rounds: frozenset[int] = frozenset()
    """Those that the computer described, which no correction can change."""


def sheets_of(log: Log, words: str = RAW) -> list[Sheet]:
    recordings = recordings_of(log)
    layout = lay_out(log, rigid=bool(recordings))
    moments = _listener_tiers(log, layout)
    computers = frozenset(p.number for p in log.state.rounds if not p.seats.player_describes)
    sheets = []
    for recording in (*recordings, None):
        tokens = [t for t in layout.tokens if recording_at(recordings, t.middle) is recording]
        said = [token for token in tokens if token.text != PAUSE]
        spoken_in = {word.round for word in said}
        rounds = [r for r in layout.rounds if r.round in spoken_in or _on(r, recording, recordings)]
        if recordings and not (recording or rounds):
            continue
        tiers = {
            ROUNDS: rounds,
            WORDS: [word for word in said if word.heard and word.heard.by == "speaker"],
            LISTENER_WORDS: [word for word in said if word.heard and word.heard.by == "listener"],
            COMPUTER_WORDS: [word for word in said if word.round in computers],
            "estimated": [],
            PAUSES: [t for t in tokens if t.text == PAUSE and t.round not in computers],
            **{
                name: [m for m in marks if _on(m, recording, recordings)]
                for name, marks in moments.items()
            },
        }
        ends = [mark.end for marks in tiers.values() for mark in marks]
        offset, length = (recording.first, recording.length) if recording else (0, max([0, *ends]))
        length += 0 if recording else 1000
        tiers = {name: fitted(marks, offset, length) for name, marks in tiers.items()}
        doubts = (_doubt(word, offset) for word in tiers[WORDS] + tiers[LISTENER_WORDS])
        tiers["estimated"] = fitted(filter(None, doubts), 0, length)
        for optional in (LISTENER_WORDS, COMPUTER_WORDS):
            if not tiers[optional]:
                del tiers[optional]
        stamp = Stamp(EXPORT_FORMAT, session_key(log), recording.number if recording else 0, words)
        tiers[SESSION] = [PlacedInterval(0, length, str(stamp))]
        seconds = recording.seconds if recording else length / 1000
        sheets.append(Sheet(stamp, recording, seconds, tiers, computers))
    return sheets


def _on(mark: PlacedInterval, recording: AudioPart | None, recordings: list[AudioPart]) -> bool:
    heard_on = [each for each in recordings if each.overlaps(mark.start, mark.end)]
    return recording in heard_on if recording else not heard_on


def _doubt(word: PlacedInterval, offset: int) -> PlacedInterval | None:
    """Why the word's interval is no measurement, if it is none."""
    assert word.heard
    token = word.heard.token
    if token.start is None or token.end is None:
        return replace(word, text="untimed")
    if token.estimated:
        return replace(word, text="estimated")
    moved = abs(ms(token.start) - offset - word.start) + abs(ms(token.end) - offset - word.end)
    return replace(word, text="trimmed") if moved > 2 else None


def _listener_tiers(log: Log, layout: Layout) -> dict[str, list[PlacedInterval]]:
    wizard, picks = list[PlacedInterval](), list[PlacedInterval]()
    for act in actions_of(log):
        start = ms(act.t) + layout.delays[act.round]
        (wizard if act.at_console else picks).append(
            PlacedInterval(start, start + MOMENT_MS, act.label)
        )
    return {
        "hypothesis": list(_hypotheses(log, layout)),
        "wizard": wizard,
        "picks": picks,
        "prompts": list(_prompts(log)),
    }


def _hypotheses(log: Log, layout: Layout) -> Iterator[PlacedInterval]:
    ends = {mark.round: mark.end for mark in layout.rounds}
    changes = [event for event in log.events if isinstance(event, ev.HypothesisChanged)]
    for change, after in zip(changes, [*changes[1:], None], strict=False):
        delay = layout.delays[change.round]
        start, end = ms(change.t) + delay, ends[change.round]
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
