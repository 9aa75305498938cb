"""Logged rounds as examples for resolvers to learn from and be tested on."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pentogame.errors import InputError
from pentogame.game.events import DEMO_NOTE, InputChosen
from pentogame.game.round import Round
from pentogame.records.corrections.layers import session_key
from pentogame.records.folders import find_sessions, natural_order
from pentogame.records.ledger import STUDY_PREFIX, withdrawn_speakers
from pentogame.records.log import Log, read_log
from pentogame.resolve.examples import Example
from pentogame.words.tokens import PAUSE


@dataclass(frozen=True)
class Examples:
    examples: list[Example]
    """Speaker by speaker, and each speaker's in the order in which they were played."""
    languages: tuple[str, ...]
    credits: tuple[str, ...]
    """Who made the corpora among them."""
    empty_rounds: int
    """Finished rounds that were left out because they hold no word."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    """The computer's rounds and a study's unfit trials, counted by what `why_left_out` says."""
    unrecognised: int = 0
    """Of the empty rounds, those from a study's sessions that had no recogniser."""


class CopyCheck:
    """Remembers the sessions that it is shown, since one that is there twice would count twice."""

    def __init__(self) -> None:
        self._folders: dict[object, Path] = {}

    def refuse_copy(self, log: Log) -> None:
        """Also one made before the session was resumed or corrected, so the user must choose."""
        if log.header.started:
            content = session_key(log)
        elif log.header.corpus:  # a speaker's parts can begin alike, and are never resumed
            words = [played.tokens for played in log.state.rounds]
            content = hashlib.sha256(repr((log.state.time, words)).encode()).hexdigest()
        else:
            return  # nothing tells such a session from a like one
        identity = (log.header, content)
        if original := self._folders.get(identity):
            raise InputError(f"{log.folder}: a copy of {original}. Leave one out.")
        self._folders[identity] = log.folder


def speaker_of(log: Log) -> str:
    """Corpora reuse each other's speaker names, and an unnamed player could be anyone."""
    speaker = log.header.speaker or log.folder.resolve().name
    if log.header.study:
        return study_speaker(log.header.study.name, speaker, log.header.started)
    return f"{log.header.corpus}:{speaker}" if log.header.corpus else speaker


def study_speaker(study: str, id: str, started: str | None) -> str:
    """Every study has its own P001, and two can share a name. Their sessions' starts differ."""
    return f"{STUDY_PREFIX}{study}:{id}:{hashlib.sha256(str(started).encode()).hexdigest()[:6]}"


def why_left_out(log: Log, played: Round) -> str | None:
    """Why a round is unfit for training and evaluation, if it is."""
    if not played.seats.player_describes:
        return "described by the computer"
    if log.header.kind != "study":
        return None
    study = log.state.study
    if not (study.consent and study.consent.research):
        return "without research consent"
    if played.trial and played.trial.practice:
        return "practice"
    if study.reasons(played.number):
        return "flagged"
    return "interrupted" if played.outcome in (None, "interrupted") else None


def examples_of(log: Log) -> list[Example]:
    """One for each finished round with words, without the silence before and after them."""
    speaker = speaker_of(log)
    return [
        Example(played.scene, heard, played.target, speaker=speaker, landmark=played.landmark)
        for played in _finished(log)
        if (heard := played.dialogue)
    ]


def read_examples(paths: Iterable[Path]) -> Examples:
    """The examples of all sessions at or below these paths."""
    return gather_examples(map(read_log, find_sessions(paths)))


def gather_examples(logs: Iterable[Log]) -> Examples:
    """Takes the logs one by one and keeps none, since their beliefs outweigh their words."""
    sessions = []
    languages, credits, empty_rounds = set(), set(), 0
    copies = CopyCheck()
    left_out, unrecognised = Counter[str](), 0
    withdrawn = withdrawn_speakers()
    for log in logs:
        if speaker_of(log) in withdrawn:
            left_out[f"in {log.folder}, whose participant withdrew"] += len(log.state.rounds)
            continue
        if log.header.note == DEMO_NOTE:
            left_out["from the demo, which is synthetic speech"] += len(log.state.rounds)
            continue
        examples = examples_of(log)
        empty = len(_finished(log)) - len(examples)
        empty_rounds += empty
        left_out.update(filter(None, (why_left_out(log, p) for p in log.state.rounds)))
        if empty and _had_no_recogniser(log):
            unrecognised += empty
        if not examples:
            continue
        # A copy would let a resolver adapt on the very rounds that it is then scored on.
        copies.refuse_copy(log)
        languages.add(log.header.language)
        credits.add(log.header.credit or "")
        order = (natural_order(speaker_of(log)), _start(log), natural_order(log.folder.name))
        sessions.append((order, examples))
    sessions.sort(key=lambda session: session[0])
    return Examples(
        [example for _, examples in sessions for example in examples],
        tuple(sorted(languages)),
        tuple(sorted(credits - {""})),
        empty_rounds,
        dict(left_out.most_common()),
        unrecognised,
    )


def _finished(log: Log) -> list[Round]:
    # Leaving out the rounds that a player gave up on would flatter every resolver.
    finished = (p for p in log.state.rounds if p.outcome not in (None, "interrupted"))
    return [played for played in finished if not why_left_out(log, played)]


def _had_no_recogniser(log: Log) -> bool:
    inputs = (event for event in log.events if isinstance(event, InputChosen))
    return log.header.kind == "study" and not any(chosen.recogniser for chosen in inputs)


def _start(log: Log) -> float:
    if log.header.started is None:
        return -math.inf  # a corpus's parts then follow their names
    try:
        return datetime.fromisoformat(log.header.started).timestamp()
    except ValueError as error:
        raise InputError(
            f"{log.folder}: its start, {log.header.started[:60]!r}, is not an ISO 8601 time"
        ) from error


def have_word_times(logs: Iterable[Log]) -> bool:
    """True if most words have measured times. Even a timed corpus estimates a few."""
    timed = [
        step.token.start is not None and not step.token.estimated
        for log in logs
        for played in log.state.rounds
        for step in played.steps
        if step.token.text != PAUSE and step.by != "computer"
    ]
    return 2 * sum(timed) > len(timed)
