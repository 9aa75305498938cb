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

ID_JOINER = "+"
"""Between two partners' IDs in their name as a speaker. No ID holds it."""


@dataclass(frozen=True)
class Examples:
    examples: list[Example]
    """The examples, sorted by speaker and then in the order in which they were played."""
    languages: tuple[str, ...]
    credits: tuple[str, ...]
    """The credit line of each corpus that the examples come from."""
    empty_rounds: int
    """How many finished rounds were left out because they hold no word."""
    left_out: Mapping[str, int] = field(default_factory=dict)
    """How many rounds were left out for each reason, such as those of `why_left_out`."""
    unrecognised: int = 0
    """How many of the empty rounds come from study sessions that had no recogniser."""


class CopyCheck:
    """Remembers the sessions that it has seen, so that none is counted twice."""

    def __init__(self) -> None:
        self._folders: dict[object, Path] = {}

    def refuse_copy(self, log: Log) -> None:
        """Raise an InputError if this session was seen before.

        A copy made before the session was resumed or corrected counts too, so the user must choose
        between them.
        """
        if log.header.started:
            content = session_key(log)
        elif log.header.corpus:  # a speaker's parts can begin alike, and are never resumed
            words = [played.tokens for played in log.state.rounds]
            content = hashlib.sha256(repr((log.state.time, words)).encode()).hexdigest()
        else:
            return  # with no start time, a copy cannot be told from a similar session
        identity = (log.header, content)
        if original := self._folders.get(identity):
            raise InputError(f"{log.folder}: a copy of {original}. Leave one out.")
        self._folders[identity] = log.folder


def speaker_of(log: Log) -> str:
    """Return a name for the session's speaker that is unique across corpora and studies.

    Corpora reuse each other's names. An unnamed player could be anyone, so takes the name of the
    session's folder. Two partners take up each other's words, so they count as one speaker, and no
    fold parts them.
    """
    speaker = log.header.speaker or log.folder.resolve().name
    if log.header.study:
        people = (person for person in log.header.people if person not in log.state.study.withdrawn)
        ids = ID_JOINER.join(log.header.id_of(person) or speaker for person in people)
        return study_speaker(log.header.study.name, ids, log.header.started)
    return f"{log.header.corpus}:{speaker}" if log.header.corpus else speaker


def study_speaker(study: str, id: str, started: str | None) -> str:
    """Return a participant's unique speaker name.

    Every study has its own P001, and two studies can share a name, so the name includes a digest of
    the session's start.
    """
    return f"{STUDY_PREFIX}{study}:{id}:{hashlib.sha256(str(started).encode()).hexdigest()[:6]}"


def why_left_out(log: Log, played: Round) -> str | None:
    """Return why a round is unfit for training and evaluation, or None if it is fit."""
    if not played.seats.player_describes:
        return "described by the computer"
    if log.header.kind != "study":
        return None
    study = log.state.study
    if played.seats.describing in study.withdrawn:
        return "whose describer withdrew"
    if not study.agreed:
        return "without research consent"
    if played.trial and played.trial.practice:
        return "practice"
    if study.reasons(played.number):
        return "flagged"
    return "interrupted" if played.outcome in (None, "interrupted") else None


def examples_of(log: Log) -> list[Example]:
    """Return an example for each finished round with words, without the silence around them."""
    speaker = speaker_of(log)
    return [
        Example(played.scene, heard, played.target, speaker=speaker, landmark=played.landmark)
        for played in _usable_rounds(log)
        if (heard := played.dialogue)
    ]


def read_examples(paths: Iterable[Path]) -> Examples:
    """Read the examples of all sessions at or below these paths."""
    return gather_examples(map(read_log, find_sessions(paths)))


def gather_examples(logs: Iterable[Log]) -> Examples:
    """Collect the logs' examples. No log is kept, since its beliefs take much memory."""
    sessions = []
    languages = set()
    credits = set()
    empty_rounds = 0
    copies = CopyCheck()
    left_out = Counter[str]()
    unrecognised = 0
    withdrawn = withdrawn_speakers()
    for log in logs:
        if speaker_of(log) in withdrawn:
            left_out[f"in {log.folder}, whose participant withdrew"] += len(log.state.rounds)
            continue
        if log.header.note == DEMO_NOTE:
            left_out["from the demo, which is synthetic speech"] += len(log.state.rounds)
            continue
        examples = examples_of(log)
        empty = len(_usable_rounds(log)) - len(examples)
        empty_rounds += empty
        for played in log.state.rounds:
            if reason := why_left_out(log, played):
                left_out[reason] += 1
        if empty and _had_no_recogniser(log):
            unrecognised += empty
        if not examples:
            continue
        # A copy would let a resolver adapt on the very rounds that it is then scored on.
        copies.refuse_copy(log)
        languages.add(log.header.language)
        credits.add(log.header.credit or "")
        order = (
            natural_order(speaker_of(log)),
            _start_timestamp(log),
            natural_order(log.folder.name),
        )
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


def _usable_rounds(log: Log) -> list[Round]:
    # Leaving out the rounds that a player gave up on would flatter every resolver.
    return [
        played
        for played in log.state.rounds
        if played.outcome not in (None, "interrupted") and not why_left_out(log, played)
    ]


def _had_no_recogniser(log: Log) -> bool:
    inputs = (event for event in log.events if isinstance(event, InputChosen))
    typed = any(played.is_chat for played in log.state.rounds)
    return log.header.kind == "study" and not typed and not any(each.recogniser for each in inputs)


def _start_timestamp(log: Log) -> float:
    if log.header.started is None:
        return -math.inf  # a corpus's parts are then sorted by name
    try:
        return datetime.fromisoformat(log.header.started).timestamp()
    except ValueError as error:
        raise InputError(
            f"{log.folder}: its start, {log.header.started[:60]!r}, is not an ISO 8601 time"
        ) from error


def have_word_times(logs: Iterable[Log]) -> bool:
    """Return whether most words have measured times. Even a timed corpus estimates a few."""
    timed = [
        step.token.start is not None and not step.token.estimated
        for log in logs
        for played in log.state.rounds
        for step in played.steps
        if step.token.text != PAUSE and step.by != "computer"
    ]
    return 2 * sum(timed) > len(timed)
