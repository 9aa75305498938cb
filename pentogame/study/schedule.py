"""A list's trials. They follow from the study file alone, whatever the participant does."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from pentogame.game.events import Partner, Trial
from pentogame.scene.boards import BOARDS, Board
from pentogame.scene.figures import FIGURES_BOARD, read_figures
from pentogame.scene.pieces import Piece, Scene
from pentogame.study.design import Condition, Study
from pentogame.study.lists import block_count, blocks, random_for

_USUAL_FIGURE_COUNT = 12

_Item = tuple[Scene, str]
"""A scene and its target."""


@dataclass(frozen=True)
class PlannedTrial:
    trial: Trial
    scene: Scene
    target: str
    board: str = ""
    block: int = 0
    """The block's number from 1, or 0 for practice."""
    describer: Partner = "player"


def study_boards(study: Study) -> dict[str, Board]:
    boards = dict(BOARDS)
    if study.figures:
        figures = read_figures(study.figures)
        count = study.figure_count or min(_USUAL_FIGURE_COUNT, len(figures.names))
        boards[FIGURES_BOARD] = figures.board(count)
    return {name: boards[name] for name in study.boards}


def families(study: Study) -> tuple[str, ...]:
    return tuple(dict.fromkeys(board.family for board in study_boards(study).values()))


def described_trials(study: Study, condition: Condition) -> int:
    """Return how many of a condition's main trials the participant describes."""
    size = study.trials.main // block_count(study)
    return (math.ceil(size / 2) if condition.swap_roles else size) * len(study.boards)


def _describer(condition: Condition, number: int) -> Partner:
    """Return who describes a trial. The participant begins each block, and the practice."""
    return "computer" if condition.swap_roles and number % 2 else "player"


def schedule(study: Study, list_number: int) -> list[PlannedTrial]:
    """Return a list's trials in order.

    Scenes and targets belong to a place in the order of conditions, so across the lists every
    condition meets them all.
    """
    order = blocks(study, list_number)
    boards = study_boards(study)
    dealt = {name: _deal_blocks(study, name, board) for name, board in boards.items()}
    first_block = order[0]
    time_limit = study.trials.time_limit
    plan: list[PlannedTrial] = []
    first_main_item = dealt[first_block.board][0][0]
    for scene, target in _practice(study, boards[first_block.board], first_main_item):
        trial = Trial(
            number=len(plan) + 1,
            condition=first_block.condition.name,
            practice=True,
            listener=first_block.condition.listener,
            highlight=first_block.condition.highlight,
            questions=first_block.condition.questions,
            adapt=False,
            swap_roles=first_block.condition.swap_roles,
            time_limit=time_limit,
        )
        describer = _describer(first_block.condition, len(plan))
        plan.append(PlannedTrial(trial, scene, target, first_block.board, describer=describer))
    for index, block in enumerate(order):
        condition = block.condition
        place, board_index = divmod(index, len(boards))
        items = dealt[block.board][place]
        described = described_trials(study, condition)
        wrong_pick_turns = _wrong_pick_turns(study, condition, place, described)
        turns = itertools.count(board_index * described // len(boards))
        for number, (scene, target) in enumerate(items):
            key = (block.board, place, number)
            describer = _describer(condition, number)
            responds = describer == "player"  # only a listener's response can be delayed or wrong
            wrong = responds and next(turns) in wrong_pick_turns
            trial = Trial(
                number=len(plan) + 1,
                condition=condition.name,
                listener=condition.listener,
                highlight=condition.highlight,
                questions=condition.questions,
                adapt=condition.adapt,
                swap_roles=condition.swap_roles,
                delay=_delay(condition, random_for(study, "delay", *key)) if responds else 0.0,
                decoy=_decoy(scene, target, random_for(study, "decoy", *key)) if wrong else None,
                time_limit=time_limit,
            )
            plan.append(PlannedTrial(trial, scene, target, block.board, index + 1, describer))
    return plan


def _deal_blocks(study: Study, name: str, board: Board) -> list[list[_Item]]:
    """Return the scenes and targets of each block on one board. Each block is dealt afresh."""
    size = study.trials.main // block_count(study)
    dealt: list[list[_Item]] = []
    for place in range(block_count(study) // len(study.boards)):
        random = random_for(study, "block", name, place)
        scene = board.deal(random)
        before = dealt[-1][-1] if dealt else None
        targets = _targets(scene, size, study.trials.repeats or 1, before, random)
        if study.swaps_roles:  # in all conditions, so that they still meet the same targets
            targets = _alternate_describers(targets, random)
        dealt.append(_items(board, scene, targets, random))
    return dealt


def _practice(study: Study, board: Board, following: _Item) -> list[_Item]:
    random = random_for(study, "practice")
    scene = board.deal(random)
    # The targets are drawn backwards, since the last must differ from the first main target.
    targets = _targets(scene, study.trials.practice, 1, following, random)[::-1]
    return _items(board, scene, targets, random)


def _targets(
    scene: Scene, count: int, repeats: int, before: _Item | None, random: Random
) -> list[str]:
    """Draw `count` targets in laps, in each of which every target comes up once.

    The first target differs from that of the trial `before`.
    """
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
    chosen = [piece.id for piece in pieces[: count // repeats]]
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


def _items(board: Board, scene: Scene, targets: Sequence[str], random: Random) -> list[_Item]:
    items = []
    for target in targets:
        items.append((scene, target))
        scene = board.move(scene, target, random)
    return items


def _wrong_pick_turns(study: Study, condition: Condition, place: int, trials: int) -> set[int]:
    """Choose the trials with a wrong pick, one from each equal stretch so that they spread out."""
    random = random_for(study, "wrong picks", place)
    count = condition.wrong_picks
    return {random.randrange(trials * n // count, trials * (n + 1) // count) for n in range(count)}


def _delay(condition: Condition, random: Random) -> float:
    if isinstance(condition.delay, tuple):
        shortest, longest = condition.delay
        return min(max(round(random.uniform(shortest, longest), 2), shortest), longest)
    return condition.delay


def _decoy(scene: Scene, target: str, random: Random) -> str:
    """Choose a piece that a listener might really mistake for the target."""
    wanted = scene.piece(target)
    others = [piece for piece in scene.pieces if piece is not wanted]
    alike = [
        piece for piece in others if piece.shape == wanted.shape or piece.color == wanted.color
    ]
    if alike and len({piece.color for piece in scene.pieces}) > 1:
        return random.choice(alike).id

    def distance(piece: Piece) -> tuple[float, float]:
        # Rounded, so that ties fall the same way on every platform.
        apart = math.dist((piece.x, piece.y), (wanted.x, wanted.y))
        return round(math.dist(piece.rgb, wanted.rgb), 6), round(apart, 6)

    return min(others, key=distance).id
