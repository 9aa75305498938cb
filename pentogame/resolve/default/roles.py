"""Whether a word is about the target or about a landmark: a chain with two hidden roles.

A relation cue leads into the landmark role, and every later word may lead back out.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pentogame.resolve.base import Array
from pentogame.resolve.default.items import Item, Items
from pentogame.resolve.default.landmarks import LIKENESSES, Flanks, Landmarks

# The chance that a landmark is described after a cue such as "below", and after "below it".
_LANDMARK_NEXT = 0.95
_LANDMARK_AFTER_IT = 0.08
# The weights of two readings of "below it": the words before were of a landmark, or there is none.
_LANDMARK_FIRST = 0.2
_NO_LANDMARK = 0.02
# The same two where the words before are of a piece's own parts: "three across, two below it".
_LANDMARK_NEXT_WITHIN_FIGURE = 0.1
_NO_LANDMARK_WITHIN_FIGURE = 3.0
# How much likelier the last round's target is to be a landmark, and to be what "it" means.
_SALIENCE_OF_LAST = 1.5
_SALIENCE_OF_LAST_AS_IT = 15.0
# The chance of leaving a landmark at a word for which training has learnt none.
_LEAVE_AT_NEW_PHRASE = 0.6
_LEAVE_ELSEWHERE = 0.04


def entering(item: Item) -> float:
    """The chance that a landmark is described after this item."""
    if not item.is_relation:
        return 0.0
    if not item.cue.startswith("relations."):
        return _LANDMARK_AFTER_IT
    return _LANDMARK_NEXT_WITHIN_FIGURE if item.is_within_figure else _LANDMARK_NEXT


def leaving(item: Item, learnt: Mapping[str, float]) -> float:
    """The chance that the description of a landmark ends before this item."""
    if item.is_relation:
        return 1.0
    if item.last_cue != "grammar.resume" and item.since_cue <= 2:
        return 0.0  # the landmark has not been named yet
    if item.earlier == "other":
        return 1.0
    usual = _LEAVE_AT_NEW_PHRASE if item.new_phrase else _LEAVE_ELSEWHERE
    return learnt.get(leaving_key(item), usual)


def leaving_key(item: Item) -> str:
    return " ".join(item.words) + ("+" if item.new_phrase else "")


@dataclass(frozen=True, slots=True)
class Roles:
    """The forward probabilities of the words so far, for each piece as the target."""

    target: Array
    landmark: Array | None = None
    """The same for each piece with each neighbour as its landmark. None before any relation."""
    near: Landmarks | None = None
    """The pieces that the cells of `landmark` stand for."""

    @property
    def total(self) -> Array:
        return self.target if self.landmark is None else self.target + self.landmark.sum(axis=1)

    @property
    def target_share(self) -> float:
        return 1.0 if self.landmark is None else float(self.target.sum())

    def after_word(self, fits: Array) -> "Roles":
        """The probabilities after a word that can only be about the target."""
        return _normalised(self.target * fits, None, None)

    def after_either(self, fits: Array, fits_of_landmark: Array, leave: float) -> "Roles":
        """The probabilities after a word that may be about the target or the landmark."""
        assert self.landmark is not None and self.near
        target = self.target + leave * self.landmark.sum(axis=1)
        landmark = (1 - leave) * self.landmark * self.near.word_fits(fits_of_landmark)
        return _normalised(target * fits, landmark, self.near)

    def after_relation(
        self, item: Item, fits: Array, near: Landmarks, last: Array | None
    ) -> "Roles":
        """The probabilities after a relation cue. `fits` applies if no landmark follows.

        `last` marks the last round's target, if there was one.
        """
        relation = item.relation
        if relation == "opposite" and isinstance(self.near, Flanks):
            return Roles(self.target, self.landmark, self.near.other_side)
        total = self.total
        enter = entering(item)
        is_last = 0.0 if last is None else last[near.neighbours]
        if item.cue.startswith("relations."):
            pairs = near.misfit(relation) if item.negated else near.nearness * near.fit(relation)
            landmark = enter * total[:, None] * pairs * (1 + _SALIENCE_OF_LAST * is_last)
            return _normalised((1 - enter) * total * fits, landmark, near)
        # "Below it" relates two pieces without saying which is the target: "the T, below it is a
        # cross", "the T with a cross below it", or "find the cross; it is the T below it".
        inverse = near.fit(relation, inverse=True)
        first = 1.0 if relation in LIKENESSES else _LANDMARK_FIRST
        pairs = first * near.nearness * near.fit(relation)
        target = (pairs * total[near.neighbours]).sum(axis=1)
        if last is not None:  # the words so far were of the target, and "it" is the last one
            target += _SALIENCE_OF_LAST_AS_IT * total * (pairs * is_last).sum(axis=1)
        none = _NO_LANDMARK_WITHIN_FIGURE if item.is_within_figure else _NO_LANDMARK
        target += none * total * fits
        if self.landmark is not None and self.near is near:
            target += (self.landmark * inverse).sum(axis=1)
        landmark = enter * total[:, None] * near.nearness * inverse
        return _normalised(target, landmark, near)


def _normalised(target: Array, landmark: Array | None, near: Landmarks | None) -> Roles:
    target = target + 1e-200 * target.max()
    in_landmark = 0.0 if landmark is None else landmark.sum()
    total = target.sum() + in_landmark
    return Roles(target / total, None if landmark is None else landmark / total, near)


@dataclass(frozen=True)
class Hindsight:
    """The chances of each item's role in a finished round, now that the target is known."""

    about_target: list[float]
    left_landmark: list[float]


def hindsight(
    items: Items, learnt: Mapping[str, float], target: Sequence[float], other: Sequence[float]
) -> Hindsight:
    """Forward-backward over the roles, from how well each item fits the target and the other."""
    forward = [(1.0, 0.0)]
    moves = []
    for item, fit, fit_other in zip(items, target, other, strict=True):
        enter = entering(item)
        leave = leaving(item, learnt)
        go_on = 1 - leave + leave * enter
        # The four moves: stay with the target, go into a landmark, come out of it, go on in it.
        stay = (1 - enter) * fit
        into = enter * fit_other
        out = (1 - go_on) * fit
        on = go_on * fit_other
        moves.append((stay, into, out, on))
        outside, inside = forward[-1]
        forward.append(_shares(outside * stay + inside * out, outside * into + inside * on))
    about = []
    left = []
    later_outside = 1.0
    later_inside = 1.0
    for (outside, inside), (stay, into, out, on) in zip(forward[-2::-1], moves[::-1], strict=True):
        stayed = outside * stay * later_outside
        came_out = inside * out * later_outside
        total = stayed + came_out + (outside * into + inside * on) * later_inside
        about.append((stayed + came_out) / total)
        left.append(came_out / total)
        later_outside, later_inside = _shares(
            stay * later_outside + into * later_inside, out * later_outside + on * later_inside
        )
    return Hindsight(about[::-1], left[::-1])


def _shares(first: float, second: float) -> tuple[float, float]:
    # Neither role may ever become impossible, or one odd word could leave no path at all.
    return first / (first + second) + 1e-30, second / (first + second) + 1e-30
