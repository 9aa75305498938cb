"""The default resolver: each word's evidence, passed along the chain of roles, then mixed."""

from collections import deque
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from pentogame.resolve.base import Array, Resolver
from pentogame.resolve.calibration import Mix
from pentogame.resolve.default import repair
from pentogame.resolve.default.adaptation import FAMILIAR_FREQUENCY, Adaptation
from pentogame.resolve.default.background import Background
from pentogame.resolve.default.evidence import (
    Evidence,
    SceneView,
    TargetEvidence,
    ratios,
)
from pentogame.resolve.default.items import Item, Items
from pentogame.resolve.default.memory import LOOKS
from pentogame.resolve.default.phrases import is_hesitation
from pentogame.resolve.default.roles import Roles, leaving
from pentogame.resolve.default.units import pause_units
from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Scene


class _Channel(NamedTuple):
    """One row of scores that the mix weighs."""

    name: str
    start: float
    """The channel's weight before training."""
    floor: float
    """The lowest weight that training may give it."""


# The order is that of the rows of `DefaultResolver._channels`, and of the weights in stored models.
_CHANNELS = (
    # The scores of the background.
    _Channel("words", start=0.7, floor=0.05),
    _Channel("words per root of the length", start=0.5, floor=0.0),
    _Channel("hesitation", start=0.3, floor=0.0),
    # What the memory recalls of each of LOOKS.
    _Channel("shape recalled, per word", start=0.5, floor=0.0),
    _Channel("colour recalled, per word", start=0.1, floor=0.0),
    _Channel("look recalled, per word", start=0.8, floor=0.3),
    _Channel("shape recalled, per root of the length", start=0.2, floor=0.0),
    _Channel("colour recalled, per root of the length", start=0.05, floor=0.0),
    _Channel("look recalled, per root of the length", start=0.3, floor=0.1),
    # Whether each of LOOKS has been named at all.
    _Channel("shape named", start=0.0, floor=-np.inf),
    _Channel("colour named", start=0.0, floor=-np.inf),
    _Channel("look named", start=0.0, floor=-np.inf),
    # Long descriptions tend to be first mentions.
    _Channel("shape named, times the log of the length", start=0.0, floor=-np.inf),
    _Channel("colour named, times the log of the length", start=0.0, floor=-np.inf),
    _Channel("look named, times the log of the length", start=0.0, floor=-np.inf),
)
PRIOR_MIX = np.array([channel.start for channel in _CHANNELS])
LEAST_MIX = np.array([channel.floor for channel in _CHANNELS])
BACKGROUND_CHANNELS = 3
_RECALL_OF_LANDMARKS = 0.3
_EARLIER_LANDMARK_AS_TARGET = 0.05
# A word changes at most the last 19 items, by a repair, and cues can then shorten the list.
OPEN_ITEMS = 40
# An unknown word may have been the one that mattered. Each takes this share of the belief's trust.
_DOUBT_PER_UNKNOWN_WORD = 0.05
_MOST_DOUBTED_WORDS = 3
# Unfamiliar phrasing is more often misread, so each new pair of words flattens the belief.
_FLATTENING_PER_NEW_PAIR = 0.2
_MOST_NEW_PAIRS = 4


@dataclass(frozen=True, slots=True)
class EvidenceSums:
    """All the evidence up to some item."""

    roles: Roles
    recalled: Array
    length: float
    unknown_words: int = 0
    new_pairs: int = 0


@dataclass(frozen=True, slots=True)
class DefaultState:
    view: SceneView
    sums: tuple[EvidenceSums, ...]
    """The sums before the first open item, and after each. Later words may change an open item."""
    hesitation: Array
    words: tuple[str, ...] = ()
    items: Items = ()
    evidence: tuple[Evidence, ...] = ()
    """The evidence of each open item."""
    pause: int = 0
    longest_pause: int = 0
    settled: int = 0
    """The number of items that no later word can change. Their evidence is kept only in `sums`."""
    typed: bool = False


class DefaultResolver(Resolver[DefaultState]):
    def __init__(
        self, background: Background, mix: Mix, *, adapt: bool, blind_mix: Mix | None = None
    ) -> None:
        """`blind_mix` is for scenes in which the background knows no piece's shape."""
        self._background = background
        self._mix = mix
        self._blind_mix = blind_mix or mix
        self._adapt = adapt
        self._states = deque()
        if background.guesses_words:  # now, so that no word has to wait for them
            _ = background.spelling, background.borrowing
        self.forget()

    def forget(self) -> None:
        self._adaptation = Adaptation(self._background)

    def as_meant(self, word: str) -> tuple[str, ...]:
        background = self._background
        return background.spelling.mended(word) if background.guesses_words else (word,)

    def source_of(self, word: str) -> Literal["speaker", "training", "nobody"]:
        frequency = self._background.word_frequency(word)
        if frequency < FAMILIAR_FREQUENCY and self._adaptation.memory.has_heard(f"word {word}"):
            return "speaker"
        is_trained = frequency or self.as_meant(word) != (word,)
        return "training" if is_trained else "nobody"

    def start(self, scene: Scene) -> DefaultState:
        count = len(scene.pieces)
        first = EvidenceSums(Roles(np.full(count, 1 / count)), np.zeros((len(LOOKS), count)), 0.0)
        return DefaultState(
            self._adaptation.view(scene), (first,), np.zeros(count), typed=self.typed
        )

    def step(self, state: DefaultState, token: str) -> DefaultState:
        if is_hesitation(token):
            return self._hesitate(state)
        background = self._background
        if state.typed and background.reader.language.has("grammar.letters_when_heard", [token]):
            return state
        for word in self.as_meant(token):
            state = self._after_word(state, word)
        return replace(state, words=(*state.words, token))

    def _after_word(self, state: DefaultState, word: str) -> DefaultState:
        all_items = self._background.reader.read(state.items, word)
        before = state.items[state.settled :]
        items = all_items[state.settled :]
        # The evidence is kept for the open items that this word has left unchanged.
        kept = 0
        while kept < min(len(before), len(items) - 1) and items[kept] is before[kept]:
            kept += 1
        evidence = state.evidence[:kept] + tuple(
            self._adaptation.evidence(item, state.view) for item in items[kept:]
        )
        cue = repair.repair_cue(items)
        if cue is not None:
            start = max(cue - repair.REACH, 0)
            evidence = (*evidence[:start], *repair.repaired(evidence[start:], cue - start))
            for index in range(start, kept):
                if evidence[index] is not state.evidence[index]:
                    kept = index
                    break
        sums = state.sums[: kept + 1]
        for item, item_evidence in zip(items[kept:], evidence[kept:], strict=True):
            sums += (self._sums_after(sums[-1], item, item_evidence, state.view),)
        settling = max(len(items) - OPEN_ITEMS, 0)
        return DefaultState(
            state.view,
            sums[settling:],
            state.hesitation,
            state.words,
            all_items,
            evidence[settling:],
            longest_pause=state.longest_pause,
            settled=state.settled + settling,
            typed=state.typed,
        )

    def scores(self, state: DefaultState) -> Array:
        mix = self._mix if state.view.has_known_shapes else self._blind_mix
        doubted = min(state.sums[-1].unknown_words, _MOST_DOUBTED_WORDS)
        if doubted:
            mix = Mix(mix.weights, mix.lapse + _DOUBT_PER_UNKNOWN_WORD * doubted)
        return mix.scores(self._channels(state))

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
            and state.view.memory_stamp is self._adaptation.memory.stamp
        ):
            state = replace(self.start(example.scene), typed=False)
            for word in words:
                earlier = state
                state = self.step(earlier, word)
                settling = earlier.evidence[: state.settled - earlier.settled]
                settled += [item_evidence.of_target(target) for item_evidence in settling]
        belief = state.sums[-1].roles.total
        evidence = settled + [item_evidence.of_target(target) for item_evidence in state.evidence]
        self._adaptation.learn(state.view, state.items, evidence, belief, target)

    def _hesitate(self, state: DefaultState) -> DefaultState:
        pause = state.pause + 1
        if pause <= state.longest_pause or not state.items:
            return replace(state, pause=pause)
        scores = state.view.features @ self._background.meaning(pause_units(pause))
        hesitation = state.hesitation + scores
        return replace(state, hesitation=hesitation, pause=pause, longest_pause=pause)

    def _sums_after(
        self, before: EvidenceSums, item: Item, item_evidence: Evidence, view: SceneView
    ) -> EvidenceSums:
        roles = before.roles
        if landmarks := view.landmarks_for(item):
            last = view.history.last if view.history else None
            roles = roles.after_relation(item, item_evidence.fits, landmarks, last)
        elif roles.landmark is None:
            roles = roles.after_word(item_evidence.fits)
        else:
            fits = item_evidence.fits
            if item_evidence.recalled is not None:
                fits = ratios(
                    np.log(fits) + _RECALL_OF_LANDMARKS * item_evidence.recalled.sum(axis=0)
                )
            leave = leaving(item, self._background.leaving)
            as_target = item_evidence.fits
            if item.is_earlier_landmark and view.history:
                as_target = np.full_like(fits, _EARLIER_LANDMARK_AS_TARGET)
            roles = roles.after_either(as_target, fits, leave)
        share = roles.target_share
        recalled = before.recalled
        if item_evidence.recalled is not None:
            recalled = recalled + share * item_evidence.recalled
        length = before.length + share * item_evidence.length
        unknown_words = before.unknown_words + item_evidence.unknown
        new_pairs = before.new_pairs + item_evidence.new_pair
        return EvidenceSums(roles, recalled, length, unknown_words, new_pairs)

    def _channels(self, state: DefaultState) -> Array:
        """The scores that the mix weighs, with a row for each of `_CHANNELS`."""
        sums = state.sums[-1]
        length = max(sums.length, 1.0)
        words = np.log(sums.roles.total)
        named = state.view.named * min(sums.length, 1.0)
        background = np.array([words, words / length**0.5, state.hesitation])
        recalled = (sums.recalled / length, sums.recalled / length**0.5)
        channels = np.concatenate([background, *recalled, named, named * np.log(length)])
        return channels / (1 + _FLATTENING_PER_NEW_PAIR * min(sums.new_pairs, _MOST_NEW_PAIRS))
