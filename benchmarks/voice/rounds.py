"""Plays spoken rounds through the segmenter, resolver and turn-taking, on the audio clock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from benchmarks.voice.material import Case
from pentogame.describe.vocabulary import Vocabulary
from pentogame.game import events as ev
from pentogame.resolve.base import Resolver
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Model
from pentogame.scene.pieces import Scene
from pentogame.session.beliefs import BeliefTracker
from pentogame.session.hints import hints_for
from pentogame.session.intake import Intake
from pentogame.session.journal import Journal
from pentogame.session.rounds.conversation import resolver_round
from pentogame.speech.recogniser import Recogniser
from pentogame.speech.samples import Samples
from pentogame.speech.segmenter import Segmenter
from pentogame.words.hearing import Hearing, Silence, Speech
from pentogame.words.language import language_named
from pentogame.words.tokens import Token, without_outer_pauses
from pentogame.words.transcript import Transcript, apply_edits
from tests.support import voices

LEAD = 0.5
"""Seconds of silence before each clip."""
_TAIL = 0.8
_PATIENCE = 5.0
_SILENCE_EVERY = 0.064


@dataclass(frozen=True)
class Heard:
    case: Case
    hearings: list[Hearing]
    speech_ends: float

    @property
    def unclear(self) -> bool:
        return any(isinstance(hearing, Speech) and hearing.unclear for hearing in self.hearings)

    @property
    def tokens(self) -> tuple[str, ...]:
        transcript = Transcript()
        tokens = list[Token]()
        for hearing in self.hearings:
            tokens = apply_edits(tokens, transcript.edits_for(hearing))
        return without_outer_pauses([token.text for token in tokens])


@dataclass(frozen=True)
class Played:
    """A round up to the game's first verdict. The player says yes only to the target."""

    won: bool
    asked: bool
    picked: bool
    response: float | None
    """Seconds from the end of the description to the pick or question; negative if before."""
    wrong_while_hesitating: bool


def audio_of(case: Case, noisy: bool) -> Samples:
    audio = np.concatenate([voices.silence(LEAD), case.clip.samples, voices.silence(_TAIL)])
    return voices.with_noise(audio, 15, case.number) if noisy else audio


def hear_in_turn(
    cases: Sequence[Case], noisy: bool, recogniser: Recogniser, vocabulary: Vocabulary
) -> list[Heard]:
    """Recognise the rounds with the game's hints: the board, and the speaker's earlier words."""
    heard = []
    for _, own in groupby(cases, lambda case: case.example.speaker):
        earlier: list[Example] = []
        for case in own:
            recogniser.expect(hints_for(vocabulary, case.example.scene, earlier))
            heard.append(_hear(case, noisy, recogniser))
            if tokens := heard[-1].tokens:
                earlier.append(replace(case.example, tokens=tokens))
    return heard


def _hear(case: Case, noisy: bool, recogniser: Recogniser) -> Heard:
    segmenter = Segmenter(recogniser)
    hearings = segmenter.feed(audio_of(case, noisy)) + segmenter.finish()
    ticks = range(1, round(_PATIENCE / _SILENCE_EVERY))
    hearings += [Silence(segmenter.time + tick * _SILENCE_EVERY) for tick in ticks]
    return Heard(case, hearings, LEAD + case.clip.seconds)


def in_turn(
    model: Model, cases: Sequence[Case], said: Sequence[tuple[str, ...]]
) -> Iterator[tuple[int, Resolver[Any]]]:
    """Each round's index, with a resolver that has learnt from its speaker's earlier rounds."""
    for _, indices in groupby(range(len(cases)), lambda index: cases[index].example.speaker):
        resolver = model.resolver()
        for index in indices:
            yield index, resolver
            example = cases[index].example
            if said[index]:
                resolver.learn(Example(example.scene, said[index], example.target))


def ranked_first(
    model: Model, cases: Sequence[Case], said: Sequence[tuple[str, ...]]
) -> list[bool]:
    """Whether the target leads after the whole description. With no word heard, it does not."""
    right = []
    for index, resolver in in_turn(model, cases, said):
        resolver.begin(cases[index].example.scene)
        for token in said[index]:
            resolver.add(token)
        belief = resolver.belief
        leader = max(belief, key=belief.__getitem__)
        right.append(bool(said[index]) and leader == cases[index].example.target)
    return right


def play(heard: Heard, resolver: Resolver[Any]) -> Played:
    journal, clock = _journal(heard.case.example.scene, heard.case.example.target)
    runner = resolver_round(journal, resolver)
    target = journal.round.target
    for hearing in heard.hearings:
        clock[0] = hearing.time
        runner.listen(hearing)
        current = journal.round
        early = hearing.time < heard.speech_ends
        # A player who is still describing talks over a question.
        if current.picks or (current.asking and not early):
            won = (current.picks[0] if current.picks else current.question) == target
            won = won and not current.declined
            response = hearing.time - heard.speech_ends
            picked = bool(current.picks)
            return Played(won, current.questions > 0, picked, response, early and not won)
    return Played(False, journal.round.questions > 0, False, None, False)


def turns_drawn(hearings: Sequence[Hearing], scene: Scene, model: Model) -> tuple[int, int]:
    """How many picks and questions a game makes of sound that describes nothing."""
    journal, clock = _journal(scene, scene.ids[0])
    runner = resolver_round(journal, model.resolver())
    for hearing in hearings:
        clock[0] = hearing.time
        if not journal.round.outcome:
            runner.listen(hearing)
    return len(journal.round.picks), journal.round.questions


def highlights(heard: Heard, resolver: Resolver[Any]) -> list[list[tuple[float, str | None]]]:
    """When the highlight changed and to what, both for the game and for plain arg max."""
    journal, clock = _journal(heard.case.example.scene, heard.case.example.target)
    intake = Intake(1, language_named("en"))
    tracker = BeliefTracker(journal, resolver)
    tracks: list[list[tuple[float, str | None]]] = [[(0.0, None)], [(0.0, None)]]
    for hearing in heard.hearings:
        clock[0] = hearing.time
        taken = intake.take(hearing, journal.state)
        if taken and taken.events:
            tracker.log_words(taken.events)
            tracker.update_highlight()
        current = journal.round
        leader = max(zip(current.belief, current.scene.ids, strict=True))[1]
        pieces = current.hypothesis, leader if current.steps else None
        for track, piece in zip(tracks, pieces, strict=True):
            if piece != track[-1][1]:
                track.append((hearing.time - LEAD, piece))
    return tracks


def _journal(scene: Scene, target: str) -> tuple[Journal, list[float]]:
    clock = [0.0]
    journal = Journal(None, lambda: clock[0])
    journal.emit(ev.SessionStarted(kind="play", language="en", converses=True))
    journal.emit(ev.RoundStarted(round=1, scene=scene, target=target))
    return journal, clock
