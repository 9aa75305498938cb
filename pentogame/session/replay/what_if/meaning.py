"""What one word means to a model at a moment of a session, before and after adaptation."""

from bisect import bisect_right
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.game.state import GameState, advance
from pentogame.records.log import Log
from pentogame.resolve.base import Resolver
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Model
from pentogame.resolve.wac.resolver import WacResolver
from pentogame.scene.pieces import Scene
from pentogame.session.replay.what_if.lessons import Lessons, Pupil
from pentogame.session.replay.what_if.models import models_for

MOST_USES = 20
_BOOKMARKS = 10
_LEAST_BETWEEN_BOOKMARKS = 25


@dataclass(frozen=True)
class Sense:
    scores: tuple[float, ...]
    """Of the word alone, in the order of the scene's pieces."""
    ability: float


@dataclass(frozen=True)
class Meaning:
    word: str
    played: Round
    before: Sense
    after: Sense
    lessons: int
    """How many rounds had been learnt from."""
    uses: int | None
    """Over how many of the session's rounds the ability is taken; none if the model states it."""
    cautions: tuple[str, ...]


class _BookmarkedPupil(Pupil):
    """Keeps copies of itself on the way, so that going back need not start from the first round."""

    def __init__(self, model: Model, family: str) -> None:
        super().__init__(model, family)
        self.untaught = model.resolver(adapt=True)
        """Not the background resolver, which may weigh its evidence differently."""
        self._bookmarks: dict[int, Resolver[Any]] = {}

    def learn(self, lessons: list[Example], count: int) -> None:
        if lessons is not self._lessons:
            self._bookmarks.clear()
            super().learn(lessons, 0)
        nearest = max((mark for mark in self._bookmarks if mark <= count), default=0)
        if nearest and not nearest <= self._learnt <= count:
            self.adapted, self._learnt = self._copy(self._bookmarks[nearest]), nearest
        every = max(len(lessons) // _BOOKMARKS, _LEAST_BETWEEN_BOOKMARKS)
        for mark in range(nearest + every, count + 1, every):
            super().learn(lessons, mark)
            self._bookmarks[mark] = self._copy(self.adapted)
        super().learn(lessons, count)

    def _copy(self, resolver: Resolver[Any]) -> Resolver[Any]:
        # What the untaught resolver holds too is the model, which never changes.
        return deepcopy(resolver, {id(part): part for part in vars(self.untaught).values()})


class Meanings:
    """Keeps what it has learnt from one question to the next. For one thread."""

    def __init__(self, log: Log, resolver: str, model: Path | None = None) -> None:
        self._models = models_for(log, resolver, model)
        self._pupils = {
            f: _BookmarkedPupil(stored.model, f) for f, stored in self._models.by_family.items()
        }
        self._lessons = lessons = Lessons(log)
        self._known: dict[int, list[tuple[float, list[Example], int]]] = {}
        state = GameState()
        for event in log.events:
            if isinstance(event, ev.BeliefChanged | ev.HypothesisChanged):
                continue
            lessons.follow(state, event)
            state = advance(state, event)
            begun = isinstance(event, ev.RoundStarted | ev.Forgot)
            if begun and state.round and not state.round.outcome:
                known = event.t, lessons.rounds, len(lessons.rounds)
                self._known.setdefault(state.round.number, []).append(known)

    def explain(self, state: GameState, step: int) -> Meaning:
        played = state.round
        assert played
        if played.computer_describes:
            raise InputError(
                "The computer said this word. Meanings come only from the player's own rounds."
            )
        word, family = played.steps[step].token.text, played.scene.family
        if (pupil := self._pupils.get(family)) is None:
            raise InputError(f"This model does not know {family} pieces.")
        known = self._known[played.number]
        _, lessons, count = known[max(bisect_right(known, state.time, key=lambda k: k[0]) - 1, 0)]
        untaught, adapted, taught = pupil.background, pupil.background, 0
        if self._lessons.adapts(played):
            pupil.learn(lessons, count)
            untaught, adapted = pupil.untaught, pupil.adapted
            taught = sum(example.scene.family == family for example in lessons[:count])
        said = [p for p in state.rounds if p.scene.family == family and word in p.tokens]
        uses = [p for p in said if not p.computer_describes][-MOST_USES:]
        before, after = (_sense(r, word, played.scene, uses) for r in (untaught, adapted))
        counted = None if isinstance(adapted, WacResolver) else len(uses)
        return Meaning(word, played, before, after, taught, counted, self._models.cautions)


def _sense(resolver: Resolver[Any], word: str, scene: Scene, uses: list[Round]) -> Sense:
    if isinstance(resolver, WacResolver):
        fits = resolver.step(resolver.start(scene), word).sums[0]
        return Sense(tuple(fits.tolist()), resolver.referring_ability(word))
    leads = []
    for use in uses:
        others = _alone(resolver, word, use.scene)
        target = others.pop(use.target)
        leads.append(target - fmean(others.values()) if others else 0.0)
    return Sense(tuple(_alone(resolver, word, scene).values()), fmean(leads))


def _alone(resolver: Resolver[Any], word: str, scene: Scene) -> dict[str, float]:
    resolver.begin(scene)
    resolver.add(word)
    return resolver.belief
