"""Counterbalancing: which blocks a list has, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from pentogame.study.design import Condition, Study

Item = TypeVar("Item")


@dataclass(frozen=True)
class Block:
    condition: Condition
    board: str


def random_for(study: Study, *purpose: object) -> Random:
    """Return a generator for one purpose, so that changing one setting leaves other draws alone."""
    return Random("/".join(map(str, (study.seed, *purpose))))


def list_count(study: Study) -> int:
    return len(_condition_orders(study)) * len(_board_orders(study))


def block_count(study: Study) -> int:
    return len(study.boards) * (len(study.conditions) if study.design == "within" else 1)


def blocks(study: Study, list_number: int) -> list[Block]:
    """Return a list's blocks: each of its conditions in turn, on each board in turn."""
    if not 1 <= list_number <= list_count(study):
        raise ValueError(f"the lists are 1 to {list_count(study)}, not {list_number}")
    conditions = _condition_orders(study)
    boards = _board_orders(study)
    # Both orders change from list to list, so that a study that stops early is nearly balanced.
    lap, row = divmod(list_number - 1, len(conditions))
    return [
        Block(condition, board)
        for condition in conditions[row]
        for board in boards[(row + lap) % len(boards)]
    ]


def _condition_orders(study: Study) -> list[list[Condition]]:
    conditions = random_for(study, "conditions").sample(study.conditions, len(study.conditions))
    if study.design == "between":
        return [[condition] for condition in conditions]
    return _balanced_square(conditions)


def _board_orders(study: Study) -> list[list[str]]:
    return _balanced_square(random_for(study, "boards").sample(study.boards, len(study.boards)))


def _balanced_square(items: Sequence[Item]) -> list[list[Item]]:
    """Williams's design: each item is equally often in each place, and after each other item."""
    size = len(items)
    first = [(place + 1) // 2 if place % 2 else -place // 2 for place in range(size)]
    rows = [[items[(index + shift) % size] for index in first] for shift in range(size)]
    if size % 2 and size > 1:  # an odd number of items is balanced only with the mirrored rows
        rows += [row[::-1] for row in rows]
    return rows
