"""The default resolver: each word's evidence, passed along the chain of roles, then mixed."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from pentogame.resolve.base import Array, Resolver
from pentogame.resolve.calibration import Mix
from pentogame.resolve.default import repair
from pentogame.resolve.default.adaptation import Adaptation
from pentogame.resolve.default.background import Background
from pentogame.resolve.default.evidence import (
    Evidence,
    SceneView,
    TargetEvidence,
    has_landmarks,
    ratios,
)
from pentogame.resolve.default.memory import LOOKS
from pentogame.resolve.default.phrases import Item, Items, is_hesitation
from pentogame.resolve.default.roles import Roles, leaving
from pentogame.resolve.default.units import pause_units
from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Scene

# The weight of each channel before training: the three of the background, then for each of
# LOOKS the recall per word, the recall per root of the length, having been named at all, and
# that again by the log of the length (long descriptions tend to be first mentions).
PRIOR_MIX = np.array([0.7, 0.5, 0.3, 0.5, 0.1, 0.8, 0.2, 0.05, 0.3, 0, 0, 0, 0, 0, 0])
LEAST_MIX = np.array([0.05, 0, 0, 0, 0, 0.3, 0, 0, 0.1, *[-np.inf] * 6])
BACKGROUND_CHANNELS = 3
_RECALL_OF_LANDMARKS = 0.3
# A word changes at most the last 19 items, by a repair, and cues can then shorten the list.
OPEN_ITEMS = 40


@dataclass(frozen=True, slots=True)
class EvidenceSums:
    """All the evidence up to some item."""

    roles: Roles
    recalled: Array
    length: float


@dataclass(frozen=True, slots=True)
class DefaultState:
    view: SceneView
    tallies: tuple[EvidenceSums, ...]
    """One before the first open item and one after each."""
    hesitation: Array
    words: tuple[str, ...] = ()
    items: Items = ()
    evidence: tuple[Evidence, ...] = ()
    """Of the open items."""
    pause: int = 0
    longest_pause: int = 0
    settled: int = 0
    """How many of the items no later word can change. Only their sum is kept, in the tallies."""


class DefaultResolver(Resolver[DefaultState]):
    def __init__(self, background: Background, mix: Mix, *, adapt: bool) -> None:
        self._background, self._mix, self._adapt = background, mix, adapt
        self._states = deque()
        self.forget()

    def forget(self) -> None:
        self._player = Adaptation(self._background)

    def start(self, scene: Scene) -> DefaultState:
        count = len(scene.pieces)
        first = EvidenceSums(Roles(np.full(count, 1 / count)), np.zeros((len(LOOKS), count)), 0.0)
        return DefaultState(self._player.view(scene), (first,), np.zeros(count))

    def step(self, state: DefaultState, token: str) -> DefaultState:
        if is_hesitation(token):
            return self._hesitate(state)
        all_items = self._background.reader.read(state.items, token)
        before = state.items[state.settled :]
        items = all_items[state.settled :]
        kept = min(len(before), len(items) - 1)
        while kept and items[kept - 1] is not before[kept - 1]:
            kept -= 1
        evidence = state.evidence[:kept] + tuple(
            self._player.evidence(item, state.view) for item in items[kept:]
        )
        if (cue := repair.repair_cue(items)) is not None:
            start = max(cue - repair.REACH, 0)
            evidence = (*evidence[:start], *repair.repaired(evidence[start:], cue - start))
            kept = next(
                (i for i in range(start, kept) if evidence[i] is not state.evidence[i]), kept
            )
        tallies = state.tallies[: kept + 1]
        for item, said in zip(items[kept:], evidence[kept:], strict=True):
            tallies += (self._tally(tallies[-1], item, said, state.view),)
        settling = max(len(items) - OPEN_ITEMS, 0)
        return DefaultState(
            state.view,
            tallies[settling:],
            state.hesitation,
            (*state.words, token),
            all_items,
            evidence[settling:],
            longest_pause=state.longest_pause,
            settled=state.settled + settling,
        )

    def scores(self, state: DefaultState) -> Array:
        return self._mix.scores(self._channels(state))

    def channels(self, example: Example) -> Array:
        """Resolve a round, and give the rows that the mix weighs, for training it."""
        self.begin(example.scene)
        for token in example.tokens:
            self.add(token)
        return self._channels(self._state())

    def learn(self, example: Example) -> None:
        if not self._adapt:
            return
        words = tuple(token for token in example.tokens if not is_hesitation(token))
        state = self._states[-1] if self._states else None
        target = example.scene.index(example.target)
        settled: list[TargetEvidence] = []
        # Mostly the round has just been resolved, and that work need not be done again.
        if not (
            state
            and not state.settled
            and (state.view.scene, state.words) == (example.scene, words)
            and state.view.memory_stamp is self._player.memory.stamp
        ):
            state = self.start(example.scene)
            for word in words:
                earlier = state
                state = self.step(earlier, word)
                settling = earlier.evidence[: state.settled - earlier.settled]
                settled += [said.of_target(target) for said in settling]
        belief = state.tallies[-1].roles.total
        evidence = settled + [said.of_target(target) for said in state.evidence]
        self._player.learn(state.view, state.items, evidence, belief, target)

    def _hesitate(self, state: DefaultState) -> DefaultState:
        pause = state.pause + 1
        if pause <= state.longest_pause or not state.items:
            return replace(state, pause=pause)
        said = state.view.features @ self._background.meaning(pause_units(pause))
        return replace(state, hesitation=state.hesitation + said, pause=pause, longest_pause=pause)

    def _tally(
        self, before: EvidenceSums, item: Item, said: Evidence, view: SceneView
    ) -> EvidenceSums:
        roles = before.roles
        if item.is_relation and has_landmarks(view.scene):
            roles = roles.after_relation(item, said.fits, view.near)
        elif roles.landmark is None:
            roles = roles.after_word(said.fits)
        else:
            fits = said.fits
            if said.recalled is not None:
                fits = ratios(np.log(fits) + _RECALL_OF_LANDMARKS * said.recalled.sum(axis=0))
            leave = leaving(item, self._background.leaving)
            roles = roles.after_either(said.fits, fits[view.near.neighbours], leave)
        share, recalled = roles.target_share, before.recalled
        if said.recalled is not None:
            recalled = recalled + share * said.recalled
        return EvidenceSums(roles, recalled, before.length + share * said.length)

    def _channels(self, state: DefaultState) -> Array:
        tally = state.tallies[-1]
        length = max(tally.length, 1.0)
        words = np.log(tally.roles.total)
        named = state.view.named * min(tally.length, 1.0)
        background = np.array([words, words / length**0.5, state.hesitation])
        recalled = (tally.recalled / length, tally.recalled / length**0.5)
        return np.concatenate([background, *recalled, named, named * np.log(length)])
