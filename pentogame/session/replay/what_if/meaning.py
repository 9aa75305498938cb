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
from pentogame.session.learner import Learner
from pentogame.session.replay.what_if.models import known_at_start, models_for

MOST_USES = 20
_BOOKMARKS = 10
_LEAST_BETWEEN_BOOKMARKS = 25


@dataclass(frozen=True)
class Sense:
    """What a word means to one resolver: its scores and its referring ability."""

    scores: tuple[float, ...]
    """Each piece's score for the word alone, in the order of the scene's pieces."""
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
    """How many rounds the referring ability is averaged over, or None if the model states it."""
    cautions: tuple[str, ...]


class _SeekableResolver:
    """A resolver that can be set to any count of lessons.

    It keeps copies of itself on the way, so that going back need not start from the first round.
    """

    def __init__(self, model: Model, family: str) -> None:
        self.background = model.resolver(adapt=False)
        self.untaught = model.resolver(adapt=True)
        """Adapts but has learnt nothing. The background resolver may weigh evidence otherwise."""
        self._family = family
        self._lessons: list[Example] = []
        self._bookmarks: dict[int, Resolver[Any]] = {}
        self._adapted = model.resolver(adapt=True)
        self._learnt = 0

    def after(self, lessons: list[Example], count: int) -> Resolver[Any]:
        """The resolver that knows just the first `count` of these lessons."""
        if lessons is not self._lessons:
            self._lessons = lessons
            self._bookmarks.clear()
            self._go_to_bookmark(0)
        nearest = max((mark for mark in self._bookmarks if mark <= count), default=0)
        if not nearest <= self._learnt <= count:
            self._go_to_bookmark(nearest)
        spacing = max(len(lessons) // _BOOKMARKS, _LEAST_BETWEEN_BOOKMARKS)
        for lesson in lessons[self._learnt : count]:
            if lesson.scene.family == self._family:
                self._adapted.learn(lesson)
            self._learnt += 1
            if self._learnt % spacing == 0:
                self._bookmarks[self._learnt] = self._copy(self._adapted)
        return self._adapted

    def _go_to_bookmark(self, count: int) -> None:
        if count:
            self._adapted = self._copy(self._bookmarks[count])
        else:
            self._adapted.forget()
        self._learnt = count

    def _copy(self, resolver: Resolver[Any]) -> Resolver[Any]:
        # Parts that the untaught resolver shares belong to the model, so they need no copy.
        return deepcopy(resolver, {id(part): part for part in vars(self.untaught).values()})


@dataclass(frozen=True)
class _KnownLessons:
    """From this time on, the session's resolver knew the first `count` of these lessons."""

    time: float
    lessons: list[Example]
    count: int


class Meanings:
    """Explains a session's words, keeping what it learnt between questions. Not thread-safe."""

    def __init__(self, log: Log, resolver: str, model: Path | None = None) -> None:
        self._models = models_for(log, resolver, model)
        self._resolvers = {
            family: _SeekableResolver(stored.model, family)
            for family, stored in self._models.by_family.items()
        }
        self._known_by_round: dict[int, list[_KnownLessons]] = {}
        learner = Learner({}, known=known_at_start(log))
        state = GameState()
        for event in log.events:
            if isinstance(event, ev.BeliefChanged | ev.HypothesisChanged):
                continue
            learner.follow_log(state, event)
            state = advance(state, event)
            may_have_learnt = isinstance(event, ev.RoundStarted | ev.Forgot)
            if may_have_learnt and state.round and not state.round.outcome:
                known = _KnownLessons(event.t, learner.lessons, len(learner.lessons))
                self._known_by_round.setdefault(state.round.number, []).append(known)

    def explain(self, state: GameState, step: int) -> Meaning:
        played = state.round
        assert played
        if played.steps[step].by == "computer":
            raise InputError(
                "The computer said this word. Meanings come only from the player's own rounds."
            )
        word = played.steps[step].token.text
        family = played.scene.family
        seekable_resolver = self._resolvers.get(family)
        if seekable_resolver is None:
            raise InputError(f"This model does not know {family} pieces.")
        untaught = seekable_resolver.background
        adapted = seekable_resolver.background
        taught = 0
        if played.adapts:
            changes = self._known_by_round[played.number]
            latest = bisect_right(changes, state.time, key=lambda known: known.time) - 1
            known = changes[max(latest, 0)]
            untaught = seekable_resolver.untaught
            adapted = seekable_resolver.after(known.lessons, known.count)
            taught = sum(lesson.scene.family == family for lesson in known.lessons[: known.count])
        uses = [
            other
            for other in state.rounds
            if other.scene.family == family
            and other.seats.player_describes
            and word in other.tokens
        ][-MOST_USES:]
        before = _sense(untaught, word, played.scene, uses)
        after = _sense(adapted, word, played.scene, uses)
        counted = None if isinstance(adapted, WacResolver) else len(uses)
        return Meaning(word, played, before, after, taught, counted, self._models.cautions)


def _sense(resolver: Resolver[Any], word: str, scene: Scene, uses: list[Round]) -> Sense:
    if isinstance(resolver, WacResolver):
        fits = resolver.step(resolver.start(scene), word).sums[0]
        return Sense(tuple(fits.tolist()), resolver.referring_ability(word))
    leads = []
    for use in uses:
        others = _belief_after_word(resolver, word, use.scene)
        target = others.pop(use.target)
        leads.append(target - fmean(others.values()) if others else 0.0)
    return Sense(tuple(_belief_after_word(resolver, word, scene).values()), fmean(leads))


def _belief_after_word(resolver: Resolver[Any], word: str, scene: Scene) -> dict[str, float]:
    resolver.begin(scene)
    resolver.add(word)
    return resolver.belief
