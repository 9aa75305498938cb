"""Draws the scenes and targets of a study that has no trial list."""

from collections.abc import Sequence
from itertools import islice
from random import Random

from pentogame.game.targets import target_order
from pentogame.scene.boards import Board
from pentogame.scene.pieces import Scene
from pentogame.study.design import Study
from pentogame.study.lists import block_count, random_for

Dealt = tuple[Scene, str]
"""A scene and its target."""


def deal_blocks(study: Study, name: str, board: Board, participant: str) -> list[list[Dealt]]:
    """Return the scenes and targets of each block on one board."""
    size = study.trials.main // block_count(study)
    alternates = any(each.swap_roles or each.roles == "by-trial" for each in study.conditions)
    dealt: list[list[Dealt]] = []
    for place in range(block_count(study) // len(study.boards)):
        random = random_for(study, "block", name, place)
        before = dealt[-1][-1] if dealt else None
        if before and study.trials.same_pieces:
            scene = board.move(*before, random)
            chosen = _reordered([target for _, target in dealt[0]], before[1], random)
        else:
            scene = board.deal(random)
            # Which pieces are targets must not depend on the participant's own order.
            avoided = None if study.trials.order == "shuffled" else before
            chosen = _choose(scene, size // (study.trials.repeats or 1), avoided, random)
        if study.trials.order == "shuffled":
            random = random_for(study, "order", participant.casefold(), name, place)
            last = before and _same_piece(scene, before)
            chosen = _reordered(chosen, last, random)
        targets = _laps(chosen, size, random)
        if study.trials.targets == "growing":
            targets = list(islice(target_order(scene.ids, random), size))
        elif alternates:  # in all conditions, so that they still meet the same targets
            targets = _alternate_describers(targets, random)
        dealt.append(_items(board, scene, targets, random))
    return dealt


def deal_practice(study: Study, board: Board, following: Dealt) -> list[Dealt]:
    random = random_for(study, "practice")
    scene = board.deal(random)
    # The targets are drawn backwards, since the last must differ from the first main target.
    count = study.trials.practice
    targets = _laps(_choose(scene, count, following, random), count, random)[::-1]
    return _items(board, scene, targets, random)


def _choose(scene: Scene, count: int, before: Dealt | None, random: Random) -> list[str]:
    """Choose up to `count` targets. The first differs from that of the trial `before`."""
    pieces = random.sample(scene.pieces, len(scene.pieces))
    if before:
        # Another deal can have the same piece under another id.
        last = before[0].piece(before[1])
        pieces.sort(
            key=lambda piece: (
                (piece.shape, piece.color) == (last.shape, last.color),
                piece.id == last.id,
            )
        )
    return [piece.id for piece in pieces[:count]]


def _same_piece(scene: Scene, other: Dealt) -> str | None:
    """Return the piece of this scene that looks like another trial's target."""
    target = other[0].piece(other[1])
    look = (target.shape, target.color)
    return next((piece.id for piece in scene.pieces if (piece.shape, piece.color) == look), None)


def _reordered(targets: Sequence[str], last: str | None, random: Random) -> list[str]:
    """Return each target once, in a new order that does not begin with `last`."""
    distinct = sorted(set(targets))
    order = random.sample(distinct, len(distinct))
    return order[::-1] if order[0] == last else order


def _laps(chosen: Sequence[str], count: int, random: Random) -> list[str]:
    """Draw `count` targets in laps, in each of which every one comes up once."""
    order = list(chosen)
    while len(order) < count:
        lap = random.sample(chosen, len(chosen))
        order += lap[::-1] if lap[0] == order[-1] else lap
    return order[:count]


def _alternate_describers(targets: list[str], random: Random) -> list[str]:
    """Reorder the laps, so that each target falls to the other partner when it next comes up."""
    size = len(set(targets))
    if size < 3:
        return targets  # two can only alternate, or one would come up twice running
    order = targets[:size]
    while len(order) < len(targets):
        # Whoever describes next takes the other's targets of the last lap.
        lap = order[-size:]
        first_hand = lap[(size + 1) % 2 :: 2]
        second_hand = lap[size % 2 :: 2]
        first = random.sample(first_hand, len(first_hand))
        second = random.sample(second_hand, len(second_hand))
        if first[0] == order[-1]:
            first.reverse()
        lap[::2] = first
        lap[1::2] = second
        order += lap
    return order[: len(targets)]


def _items(board: Board, scene: Scene, targets: Sequence[str], random: Random) -> list[Dealt]:
    items = []
    for target in targets:
        items.append((scene, target))
        scene = board.move(scene, target, random)
    return items
