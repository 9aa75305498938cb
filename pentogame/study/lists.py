"""Counterbalancing: which blocks a list has, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from pentogame.study.design import Condition, Study
from pentogame.study.trial_list.rows import PRACTICE_BLOCK, ListedTrial

Item = TypeVar("Item")


@dataclass(frozen=True)
class Block:
    condition: Condition
    board: str


@dataclass(frozen=True)
class ListedBlock:
    number: int
    """From 1, or 0 for practice."""
    name: str
    condition: Condition
    """For rows that name none."""
    trials: list[ListedTrial]


def random_for(study: Study, *purpose: object) -> Random:
    """Return a generator for one purpose, so that changing one setting leaves other draws alone."""
    return Random("/".join(map(str, (study.seed, *purpose))))


def list_count(study: Study) -> int:
    if listed := study.trial_list:
        return listed.list_count * (1 if listed.conditions else len(_condition_orders(study)))
    return len(_condition_orders(study)) * len(_board_orders(study))


def block_count(study: Study) -> int:
    return len(study.boards) * (len(study.conditions) if study.design == "within" else 1)


def blocks(study: Study, list_number: int) -> list[Block]:
    """Return a list's drawn blocks: each of its conditions in turn, on each board in turn."""
    _check_list_number(study, list_number)
    conditions = _condition_orders(study)
    boards = _board_orders(study)
    # Both orders change from list to list, so that a study that stops early is nearly balanced.
    lap, row = divmod(list_number - 1, len(conditions))
    return [
        Block(condition, board)
        for condition in conditions[row]
        for board in boards[(row + lap) % len(boards)]
    ]


def listed_blocks(study: Study, list_number: int) -> list[ListedBlock]:
    """Return a list's blocks of a trial list, with their rows in the file's order.

    Unless the rows name conditions, the blocks take those of the list's order in turn.
    """
    _check_list_number(study, list_number)
    listed = study.trial_list
    assert listed
    lap, row = divmod(list_number - 1, listed.list_count)
    orders = _condition_orders(study)
    order = orders[(row + lap) % len(orders)]
    by_name = listed.blocks(row + 1)
    first_number = 0 if PRACTICE_BLOCK in by_name else 1
    return [
        ListedBlock(number, name, order[max(number - 1, 0) % len(order)], trials)
        for number, (name, trials) in enumerate(by_name.items(), first_number)
    ]


def _check_list_number(study: Study, list_number: int) -> None:
    if not 1 <= list_number <= list_count(study):
        raise ValueError(f"the lists are 1 to {list_count(study)}, not {list_number}")


def _condition_orders(study: Study) -> list[list[Condition]]:
    conditions = list(study.conditions)
    if study.condition_order == "balanced":
        conditions = random_for(study, "conditions").sample(conditions, len(conditions))
    if study.design == "between":
        return [[condition] for condition in conditions]
    return _balanced_square(conditions) if study.condition_order == "balanced" else [conditions]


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
