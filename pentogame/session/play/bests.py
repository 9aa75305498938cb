"""Personal bests in the challenge: a named player's in a file, and a guest's in memory."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, NonNegativeInt

from pentogame.errors import InputError
from pentogame.game.challenge import Run
from pentogame.game.events import Frozen
from pentogame.session.play.profiles import player_folder
from pentogame.storage import file_lock, read_record, replace_file

BESTS_FORMAT = 1
_WAIT_SECONDS = 5

Way = Literal["spoken", "typed"]
"""Their clocks differ, so each has its own bests."""


class Best(Frozen):
    """Each figure is the highest of any run, so they can come from different ones."""

    points: NonNegativeInt = 0
    level: NonNegativeInt = 0
    streak: NonNegativeInt = 0

    def including(self, run: Run) -> "Best":
        return Best(
            points=max(self.points, run.points),
            level=max(self.level, run.level),
            streak=max(self.streak, run.longest_streak),
        )


NO_BEST = Best()


class Bests(BaseModel):
    format: int = BESTS_FORMAT
    player: str
    boards: dict[str, dict[Way, Best]]

    def on(self, board: str, way: Way) -> Best:
        return self.boards.get(board, {}).get(way, NO_BEST)

    def add(self, board: str, way: Way, run: Run) -> None:
        self.boards.setdefault(board, {})[way] = self.on(board, way).including(run)


def bests_path(player: str) -> Path:
    return player_folder(player) / "bests.json"


def read_bests(path: Path) -> Bests:
    return read_record(path, Bests, BESTS_FORMAT)


class BestKeeper:
    """Serves one sitting. A file that cannot be read raises InputError, and is left as it is."""

    def __init__(self) -> None:
        self._guest = Bests(player="", boards={})

    def bests_of(self, player: str | None) -> Bests:
        if not player:
            return self._guest.model_copy(deep=True)
        path = bests_path(player)
        return read_bests(path) if path.exists() else Bests(player=player, boards={})

    def record(self, player: str | None, board: str, way: Way, run: Run) -> None:
        """Recording a run again, as it grows, does no harm."""
        if not player:
            self._guest.add(board, way, run)
            return
        path = bests_path(player)
        try:
            # Read under the lock, since another game may have saved meanwhile.
            with file_lock(path.with_suffix(".lock"), _WAIT_SECONDS):
                bests = self.bests_of(player)
                bests.add(board, way, run)
                replace_file(path, bests.model_dump_json(indent=1).encode())
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from error
