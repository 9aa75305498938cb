"""What a schedule has to decide for two partners: who describes, and where the pieces lie."""

from random import Random

from pentogame.game.events import Partner
from pentogame.scene.boards import Board
from pentogame.scene.pieces import Scene
from pentogame.study.design import Condition
from pentogame.study.trial_list.pieces import place_at_random
from pentogame.study.trial_list.rows import ListedTrial

DESCRIBER_COLUMN = "describer"
"""In any other study, a trial list's column of this name is the lab's own."""

_DESCRIBERS: dict[str, Partner] = {
    "first": "player",
    "1": "player",
    "second": "partner",
    "2": "partner",
}


def partners_turn(condition: Condition, block: int, number: int) -> bool:
    """Whether the second person describes a block's trial. Both count from 0, the practice."""
    if condition.roles == "fixed":
        return False
    if condition.roles == "by-block" and block:
        return block % 2 == 0
    return number % 2 == 1  # in the practice always, so that both try both parts


def listed_describer(listed: ListedTrial) -> Partner | None:
    """Return whom a row names as its describer. Raises ValueError for a cell that names nobody."""
    cells = {heading.strip().casefold(): cell for heading, cell in listed.item.items()}
    cell = cells.get(DESCRIBER_COLUMN, "").strip()
    if cell and cell.casefold() not in _DESCRIBERS:
        raise ValueError(f"it must be first, second or empty, not {cell[:40]!r}")
    return _DESCRIBERS.get(cell.casefold())


def shuffled_layout(scene: Scene, board: Board | None, random: Random) -> Scene:
    """The pieces in new places and an order that owe nothing to the old. A list has no `board`."""
    pieces = sorted(scene.pieces, key=lambda piece: piece.id)
    if board:
        return board.lay_out(pieces, random)
    return Scene(scene.family, place_at_random(pieces, random))
