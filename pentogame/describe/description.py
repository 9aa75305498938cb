"""One description: a first phrase that singles the target out, and more on demand."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Literal

import numpy as np

from pentogame.describe.grammar import Grammar
from pentogame.describe.listening import Listening
from pentogame.describe.parsing import Role
from pentogame.describe.repertoire import Part
from pentogame.words.language import Phrase

Length = Literal["full", "brief", "bare"]
"""For a piece that is new to both partners; one that is not; and that without its article."""
Plan = tuple[Part, ...]

_SURE: dict[Length, float] = {"full": 0.97, "brief": 0.95, "bare": 0.95}
# What a part costs beside its words. The resolver would follow more than a person cares to.
_COST: dict[Role, float] = {"size": 0.8, "colour": 0.0, "name": 0.0, "detail": 1.0, "place": 1.5}
_COST_PER_WORD = 0.4
_COST_OF_DOUBT = 3.0
_COST_OF_BARENESS = 5.0
_MOST_SAID: dict[Role, int] = {"size": 1, "colour": 1, "name": 2, "detail": 1, "place": 2}
_NAMES_GIVEN_TAILS = 3


class Description:
    def __init__(
        self,
        parts: Mapping[Role, Sequence[Part]],
        names: Sequence[Part],
        blank: Part | None,
        listening: Listening,
        grammar: Grammar,
        length: Length,
    ) -> None:
        """The first phrase has one of `names`. `blank` is a noun such as "one"."""
        self._parts, self._blank, self._listening = parts, blank, listening
        self._grammar, self._length = grammar, length
        self.said: list[Part] = list(self._best_plan(names))
        self.first = self._worded(tuple(self.said), article=length != "bare")

    def more(self, wrong: Sequence[str] = ()) -> Phrase:
        """What helps most now, against the `wrong` picks above all. Empty if nothing is left."""
        roles = [part.role for part in self.said]
        words = {word for part in self.said for word in part.words}
        fresh = [
            part
            for role, parts in self._parts.items()
            if roles.count(role) < _MOST_SAID[role]
            for part in parts
            if self._listening.adds_to(words, part)
        ]
        if not fresh:
            return ()

        def worth(part: Part) -> float:
            gain = self._listening.contrast(self._worded((part,)), wrong[-1:])
            return gain - part.oddness - 2 * roles.count(part.role)

        self.said.append(best := max(fresh, key=worth))
        return self._worded((best,))

    def _best_plan(self, names: Sequence[Part]) -> Plan:
        sizes, colours = ([(), *((p,) for p in self._parts[role])] for role in ("size", "colour"))
        nouns: list[Plan] = [(name,) for name in names] or [()]
        plans = [
            size + colour + noun
            for size, colour, noun in product(sizes, colours, nouns)
            if not (size and noun and self._lacks_gender(noun[0]))
        ]
        plans.sort(key=self._cost)
        return min([*plans, *self._with_tails(plans[:_NAMES_GIVEN_TAILS])], key=self._cost)

    def _with_tails(self, plans: Sequence[Plan]) -> Iterator[Plan]:
        for plan, tail in product(plans, [*self._parts["detail"], *self._parts["place"]]):
            if self._listening.adds_to({word for part in plan for word in part.words}, tail):
                yield (*plan, tail)

    def _cost(self, plan: Plan) -> float:
        if not plan:
            return np.inf
        sure = _SURE[self._length]
        doubt = 1 - self._listening.belief(self._worded(plan, whole=True))
        cost = _COST_OF_DOUBT * max(0.0, float(np.log((doubt + 1e-9) / (1 - sure))))
        # A partner who hears of a piece for the first time may not share our name for it.
        if self._length == "full" and len(plan) == 1:
            cost += _COST_OF_BARENESS
        return cost + sum(_COST[p.role] + p.oddness + _COST_PER_WORD * len(p.words) for p in plan)

    def _lacks_gender(self, name: Part) -> bool:
        return bool(self._grammar.bare_endings) and not name.gender

    def _worded(self, plan: Plan, *, article: bool = True, whole: bool = False) -> Phrase:
        """Unless it must be a `whole` phrase, a tail can stand alone."""
        grammar = self._grammar
        adjectives = tuple(w for p in plan if p.role in ("size", "colour") for w in p.words)
        tails = tuple(
            w for p in plan if p.role in ("detail", "place") for w in grammar.written(p.words)
        )
        name = next(
            (p for p in plan if p.role == "name"), self._blank if adjectives or whole else None
        )
        if name is None:
            return adjectives + tails
        if adjectives and self._lacks_gender(name):
            tails = grammar.in_colour(adjectives) + tails
            adjectives = ()
        words = (*adjectives, *name.words)
        return (
            grammar.noun_phrase(name.gender, words, article=article or name is self._blank) + tails
        )
