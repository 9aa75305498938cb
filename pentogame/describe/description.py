"""One description: a first phrase that singles the target out, and more on demand."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import product

import numpy as np

from pentogame.describe.layout import are_twins
from pentogame.describe.parsing import TOPICS, PartRole
from pentogame.describe.repertoire import Part
from pentogame.describe.senses import Senses
from pentogame.describe.wording import Length, Plan, Wording
from pentogame.resolve.base import Array, softmax
from pentogame.resolve.default.resolver import DefaultResolver, DefaultState
from pentogame.scene.pieces import Piece, Scene
from pentogame.words.language import Phrase
from pentogame.words.tokens import split_words

_BELIEF_WANTED: dict[Length, float] = {"full": 0.97, "brief": 0.95, "bare": 0.95}
# What a part costs beside its words. The resolver would follow more than a person cares to.
_COST_OF_ROLE: dict[PartRole, float] = {
    "size": 1.0,
    "pose": 0.5,
    "colour": 0.0,
    "name": 0.0,
    "place": 1.5,
    "landmark": 1.0,
}
# In "the one with ears at the top", it may be the ears that are at the top.
_COST_OF_A_PLACE_AFTER_A_DETAIL = 1.5
_COST_PER_WORD = 0.3
_COST_OF_DOUBT = 2.0
_COST_OF_DOUBT_AMONG_TWINS = 4.0
# A partner may not share our name for a new piece, but will share the word for its colour.
_WORTH_OF_A_FIRST_COLOUR = 3.0
_MOST_SAID: dict[PartRole, int] = {
    "size": 1,
    "pose": 1,
    "colour": 1,
    "name": 3,
    "place": 2,
    "landmark": 2,
}
_WHERE: tuple[PartRole, ...] = ("place", "landmark")
# Names that share this many letters are one name: "stairs" and "staircase".
_LETTERS_OF_A_STEM = 5
_PLANS_GIVEN_A_PLACE = 3
_MOST_CONTRAST = 4.0
_LEAST_GAIN_OF_A_SECOND_PLACE = 0.7


class PhraseTester:
    """Tries phrases on the resolver, to see how well each would single the target out."""

    def __init__(
        self, resolver: DefaultResolver, senses: Senses, scene: Scene, target: str
    ) -> None:
        self._resolver = resolver
        self._senses = senses
        self.scene = scene
        self._target = scene.index(target)
        self._states: dict[Phrase, DefaultState] = {(): resolver.start(scene)}
        self.features = self._states[()].view.features

    @property
    def piece(self) -> Piece:
        return self.scene.pieces[self._target]

    def with_target(self, target: str) -> "PhraseTester":
        """A tester for another piece, which shares the work done so far."""
        other = copy(self)
        other._target = self.scene.index(target)
        return other

    def has_twin(self) -> bool:
        """Whether another piece has the same shape, colour and size."""
        return sum(are_twins(self.piece, other) for other in self.scene.pieces) > 1

    def fit(self, part: Part) -> float:
        """The log odds of the target against the average piece, by the background model alone."""
        weights = self._senses.weights(part.words + part.detail, TOPICS[part.role])
        shares = softmax(self.features @ weights) + 1e-12
        return float(np.log(shares[self._target] * len(shares)))

    def belief(self, words: Phrase) -> float:
        """The resolver's belief in the target after these words."""
        return float(self._beliefs(words)[self._target])

    def contrast(self, words: Phrase, wrong: Sequence[str]) -> float:
        """The log odds of the target against the `wrong` pieces, or else against the average."""
        shares = self._beliefs(words) + 1e-12
        rivals = shares
        if wrong:
            rivals = shares[[self.scene.index(piece_id) for piece_id in wrong]]
        return float(np.log(shares[self._target] / rivals.mean()))

    def telling_words(self, words: Phrase) -> Phrase:
        """The words that say something about a piece, or all the words if none does."""
        return tuple(word for word in words if self._senses.topics(word)) or words

    def _beliefs(self, words: Phrase) -> Array:
        return softmax(self._resolver.scores(self._state(tuple(split_words(" ".join(words))))))

    def _state(self, words: Phrase) -> DefaultState:
        if words not in self._states:
            self._states[words] = self._resolver.step(self._state(words[:-1]), words[-1])
        return self._states[words]


class Description:
    def __init__(
        self,
        parts: Mapping[PartRole, Sequence[Part]],
        names: Sequence[Part],
        tester: PhraseTester,
        wording: Wording,
        length: Length,
        words_last_time: int = 0,
    ) -> None:
        """Plan the first phrase.

        It uses one of `names` and, if it can, has fewer words than `words_last_time`.
        """
        self._parts = parts
        self._tester = tester
        self._wording = wording
        self._length = length
        self._has_twin = tester.has_twin()
        self.said: list[Part] = list(self._best_plan(names))
        self.first = wording.opening(tuple(self.said), length)
        if 0 < words_last_time <= len(self.first):
            self.first = wording.opening(tuple(self.said), "bare")

    def more(self, wrong: Sequence[str] = ()) -> Phrase:
        """The phrase that helps most now, above all against the last `wrong` pick.

        It is empty if nothing is left to say.
        """
        said = tuple(self.said)
        counts = Counter(part.role for part in said)
        counts["place"] = counts["landmark"] = sum(counts[role] for role in _WHERE)
        name = tuple(part for part in said if part.role == "name")[:1]

        def worth(part: Part) -> float:
            gain = self._tester.contrast(self._wording.addition(part, said), list(wrong)[-1:])
            if part.role == "pose":  # its name has been said, and is no news
                gain -= self._tester.contrast(self._wording.opening(name, "brief"), wrong[-1:])
            return min(gain, _MOST_CONTRAST) - part.oddness - 3 * counts[part.role]

        fresh = [
            part
            for role, parts in self._parts.items()
            if counts[role] < _MOST_SAID[role]
            for part in parts
            if self._adds_to(said, part) and (role != "pose" or self._can_say((part, *name)))
        ]
        if not fresh:
            return ()
        best = max(fresh, key=worth)
        self.said.append(best)
        return self._wording.addition(best, said)

    def _best_plan(self, names: Sequence[Part]) -> Plan:
        if self._length == "bare":
            names = [*names, *(replace(name, detail=()) for name in names if name.detail)]
        # The empty plan leaves the size, the pose or the colour out.
        modifiers: list[list[Plan]] = [
            [(), *((part,) for part in self._parts[role])] for role in ("size", "pose", "colour")
        ]
        nouns: list[Plan] = [(name,) for name in names] or [()]
        plans = [sum(choice, ()) for choice in product(*modifiers, nouns)]
        plans = sorted(filter(self._can_say, plans), key=self._cost)
        places = [*self._parts["place"], *self._parts["landmark"]]
        placed = [(*plan, place) for plan in plans[:_PLANS_GIVEN_A_PLACE] for place in places]
        if placed and self._has_twin:
            plans = [plan for plan in plans if any(part.role == "pose" for part in plan)]
        return min(plans + placed, key=self._cost)

    def _can_say(self, plan: Plan) -> bool:
        """A pose is that of the letter, since a hammer is upside down when its T is not.

        Only the straight piece is vertical or horizontal under any name.
        """
        if any(part.role == "pose" for part in plan):
            shape = self._tester.piece.shape.lower()
            nouns = [part.words + part.detail for part in plan if part.role == "name"]
            if not any(noun == (shape,) or (shape == "i" and len(noun) == 1) for noun in nouns):
                return False
        return self._wording.can_say(plan)

    def _cost(self, plan: Plan) -> float:
        if not plan:
            return np.inf
        doubt = 1 - self._tester.belief(self._wording.opening(plan, "brief"))
        price = _COST_OF_DOUBT_AMONG_TWINS if self._has_twin else _COST_OF_DOUBT
        cost = price * max(0.0, float(np.log((doubt + 1e-9) / (1 - _BELIEF_WANTED[self._length]))))
        if self._length == "full" and any(part.role == "colour" for part in plan):
            cost -= _WORTH_OF_A_FIRST_COLOUR
        if plan[-1].role in _WHERE and any(part.detail for part in plan):
            cost += _COST_OF_A_PLACE_AFTER_A_DETAIL
        if self._length == "full":
            cost -= sum(part.worth_at_first for part in plan)
        words = sum(len(part.words + part.detail) for part in plan if part.role != "pose")
        cost_of_parts = sum(_COST_OF_ROLE[part.role] + part.oddness for part in plan)
        return cost + _COST_PER_WORD * words + cost_of_parts

    def _adds_to(self, said: Sequence[Part], part: Part) -> bool:
        """Whether the part says something new.

        "The long line" after "the line" does not, nor does "in the centre" after "in the middle".
        """
        alike = [other for other in said if other.role == part.role]
        if part.role == "landmark":
            # "On the left, left of the U" stumbles.
            return not alike and all(part.words[0] not in other.words for other in said)
        if part.role == "place" and alike:
            sides_in = self._wording.grammar.sides_in
            if self._wording.grammar.sides and not sides_in(part.words) > sides_in(alike[0].words):
                return False
            before = self._tester.contrast(alike[0].words, ())
            if self._tester.contrast(part.words, ()) < before + _LEAST_GAIN_OF_A_SECOND_PLACE:
                return False
        known = {word for other in alike for word in other.words + other.detail}
        telling = self._tester.telling_words(part.words + part.detail)
        if part.role == "name":
            return _stems(known).isdisjoint(_stems(telling))
        return not alike or not known.issuperset(telling)


def _stems(words: Iterable[str]) -> set[str]:
    return {
        word[start : start + _LETTERS_OF_A_STEM]
        for word in words
        for start in range(max(len(word) - _LETTERS_OF_A_STEM, 0) + 1)
    }
