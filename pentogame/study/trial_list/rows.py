"""A trial list once it is read and checked."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pentogame.game.events import Stimulus
from pentogame.scene.pieces import Piece, Scene

PRACTICE_BLOCK = "practice"


@dataclass(frozen=True)
class ListedTrial:
    row: int
    """As a spreadsheet counts."""
    board: str
    family: str
    pieces: tuple[Piece, ...]
    """In the row's order, each in its place."""
    target: str
    lists: frozenset[int]
    """With none, it is in every list."""
    block: str
    condition: str | None
    practice: bool
    delay: float | None
    """With none, the condition decides. So it does with no `wrong_pick`."""
    wrong_pick: str | bool | None
    """The piece, or whether one is to be chosen."""
    stimulus: Stimulus | None
    sound: Path | None
    item: Mapping[str, str]
    """The cells of the lab's own columns, by their headings."""

    @property
    def scene(self) -> Scene:
        """Lists often name the target first, and a listener must not be able to tell from that."""
        in_reading_order = sorted(self.pieces, key=lambda piece: (piece.y, piece.x))
        return Scene(self.family, tuple(in_reading_order))


@dataclass(frozen=True)
class TrialList:
    path: Path
    content: bytes
    trials: tuple[ListedTrial, ...]
    list_count: int

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def conditions(self) -> list[str]:
        """Those that its rows name. With none, the study's design deals them out."""
        return list(dict.fromkeys(trial.condition for trial in self.trials if trial.condition))

    def practice_count(self, list_number: int) -> int:
        return len(self.blocks(list_number).get(PRACTICE_BLOCK, ()))

    def blocks(self, list_number: int) -> dict[str, list[ListedTrial]]:
        """Return one list's trials by block: any practice, then the others as they first appear."""
        blocks: dict[str, list[ListedTrial]] = {}
        for trial in sorted(self.trials, key=lambda trial: not trial.practice):
            if not trial.lists or list_number in trial.lists:
                blocks.setdefault(trial.block, []).append(trial)
        return blocks
