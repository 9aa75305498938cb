"""Chooses the question that is expected to find the target in the fewest turns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pentogame.dialogue.texts import Texts, Wording
from pentogame.dialogue.understanding import option_fits
from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.resolve.base import Array
from pentogame.resolve.default.features import colour_points
from pentogame.scene.boards import PALETTE
from pentogame.scene.pieces import Piece, Scene

CONFIDENT = 0.8
"""With this share of the belief, the game picks without asking."""

_COLOURS = [
    *PALETTE.items(),
    ("green", "#40e000"),
    ("green", "#00e080"),
    ("blue", "#0090e8"),
    ("pink", "#e800c0"),
    ("black", "#000000"),
    ("white", "#ffffff"),
]
# A piece this near a line between two parts of the board may be said to be on either side of it.
_BORDER = 0.07
_MOST_OPTIONS = 3
# An option is offered only if this much of the belief is on its pieces.
_WORTH_OFFERING = 0.08
# The chance that an answer is of no use, to a question with options and to one without.
_LOST_WITH_OPTIONS = 0.03
_LOST_WITHOUT_OPTIONS = 0.08
# A shape is harder to put into words than a colour, above all for one who has just failed to.
_LOST_FOR_A_SHAPE = 0.45
_BITS_PER_TURN = 2.0
# "This one?" cannot be misunderstood, so with more of the belief on one piece it is preferred.
_SHARE_WORTH_SHOWING = 0.6
# With more of the belief on one answer, the player has mostly given that answer already.
_ALREADY_TOLD = 0.5


@dataclass(frozen=True)
class _Question:
    event: ev.Asked
    answers: Sequence[Array]
    """For each answer, the chance that a player gives it for each piece."""
    lost: float


def best_question(current: Round, texts: Texts) -> ev.Asked:
    """No topic is asked about twice in the same words."""
    belief = np.array(current.belief)
    leader = int(belief.argmax())
    piece = current.scene.ids[leader]
    this_one = ev.Asked(round=current.number, piece=piece, text=texts.this_one)
    least_turns = (
        _turns_left(np.delete(belief, leader)) - (belief[leader] - _SHARE_WORTH_SHOWING) / 2
    )
    best = this_one
    asked = {turn.asked.text for turn in current.turns if turn.asked}
    unanswered = {
        turn.asked.about for turn in current.turns if turn.asked and not turn.asked.options
    }
    for question in _questions(current, belief, texts):
        text = question.event.text or ""
        is_repeat = any(earlier and earlier.endswith(text) for earlier in asked)
        if is_repeat or (question.event.about in unanswered and not question.event.options):
            continue
        answered = sum(_turns_left(belief * answer) for answer in question.answers)
        unoffered = _turns_left(belief * (1 - np.sum(question.answers, axis=0)).clip(0))
        turns = (1 - question.lost) * (answered + unoffered) + question.lost * _turns_left(belief)
        if turns < least_turns:
            least_turns = turns
            best = question.event
    return best


def _turns_left(shares: Array) -> float:
    """Roughly how many more questions these pieces need, times their share of the belief."""
    total = float(shares.sum())
    if total < 1e-9 or shares.max() >= CONFIDENT * total:
        return 0.0
    chances = shares[shares > 0] / total
    bits = float(-chances @ np.log2(chances))
    return total * (1 + max(bits - 1, 0) / _BITS_PER_TURN)


def _questions(current: Round, belief: Array, texts: Texts) -> Iterator[_Question]:
    scene = current.scene
    for topic, wording, options in _divisions(scene, texts):
        fits = {option.text: option_fits(option, scene) for option in options}
        likely = [each for each in options if belief @ fits[each.text] >= _WORTH_OFFERING]
        if topic != "place":
            likely.sort(key=lambda option: -float(belief @ fits[option.text]))
        named = all(option.text in wording.options for option in likely)
        if named and 2 <= len(likely) <= _MOST_OPTIONS:
            worded = [o.model_copy(update={"text": wording.options[o.text]}) for o in likely]
            text = texts.choice([option.text for option in worded])
            event = ev.Asked(round=current.number, text=text, about=topic, options=tuple(worded))
            yield _Question(event, [fits[option.text] for option in likely], _LOST_WITH_OPTIONS)
        if wording.open and max(belief @ fit for fit in fits.values()) < _ALREADY_TOLD:
            event = ev.Asked(round=current.number, text=wording.open, about=topic)
            lost = _LOST_FOR_A_SHAPE if topic == "shape" else _LOST_WITHOUT_OPTIONS
            yield _Question(event, list(fits.values()), lost)
        for option in likely:
            if text := wording.polar.get(option.text, ""):
                offered = option.model_copy(update={"text": text.rstrip("?").lower()})
                event = ev.Asked(round=current.number, text=text, about=topic, options=(offered,))
                answers = [fits[option.text], 1 - fits[option.text]]
                yield _Question(event, answers, _LOST_WITH_OPTIONS / 2)


def _divisions(scene: Scene, texts: Texts) -> Iterator[tuple[ev.Topic, Wording, list[ev.Option]]]:
    """Each way to divide the pieces. An option's text is here its key in the wording."""
    references = [Piece("", "", colour, 0, 0) for _, colour in _COLOURS]
    differences = colour_points(scene.pieces)[:, None] - colour_points(references)
    colours = [_COLOURS[row][0] for row in (differences**2).sum(axis=2).argmin(axis=1)]
    yield "colour", texts.wordings["colour"], _groups(scene, colours)
    shapes = [f"{scene.family} {piece.shape}" for piece in scene.pieces]
    yield "shape", texts.wordings["shape"], _groups(scene, shapes)
    sizes = [piece.size for piece in scene.pieces]
    if max(sizes) > 1.2 * min(sizes):
        middle = (max(sizes) + min(sizes)) / 2
        shares = [0.5 + (size - middle) / (max(sizes) - min(sizes)) for size in sizes]
        yield "size", texts.wordings["size"], _halves(scene, shares, "small", "big")
    if not scene.placed:
        return
    across = [piece.x for piece in scene.pieces]
    down = [piece.y for piece in scene.pieces]
    yield "place", texts.wordings["side"], _halves(scene, across, "left", "right")
    yield "place", texts.wordings["side"], _halves(scene, down, "top", "bottom")
    spots = [f"{int(3 * x)} {int(3 * y)}" for x, y in zip(across, down, strict=True)]
    yield "place", texts.wordings["spot"], _groups(scene, spots)


def _groups(scene: Scene, keys: Sequence[str]) -> list[ev.Option]:
    members: dict[str, list[str]] = {}
    for key, piece in zip(keys, scene.ids, strict=True):
        members.setdefault(key, []).append(piece)
    return [ev.Option(text=key, pieces=tuple(pieces)) for key, pieces in members.items()]


def _halves(scene: Scene, values: Sequence[float], low: str, high: str) -> list[ev.Option]:
    """The pieces whose value is below a half, and those above."""
    sides = [
        "" if abs(value - 0.5) < _BORDER else (low if value < 0.5 else high) for value in values
    ]
    members = {option.text: option.pieces for option in _groups(scene, sides)}
    borderline = members.get("", ())
    return [
        ev.Option(text=name, pieces=members[name], borderline=borderline)
        for name in (low, high)
        if name in members
    ]
