"""Keeps a player's bests up to date through a challenge, off the window's thread."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from pentogame.game.challenge import Run
from pentogame.game.state import GameState
from pentogame.session.play.bests import NO_BEST, Best, BestKeeper, Bests, Way
from pentogame.ui.worker import Worker


class BestWatcher(QObject):
    failed = Signal(str)

    def __init__(self, keeper: BestKeeper, worker: Worker) -> None:
        super().__init__()
        self._keeper = keeper
        self._worker = worker
        self._before: Bests | None = None
        self._recorded = Run()
        self._has_failed = False

    def begin(self, player: str | None) -> None:
        self._before = None
        self._recorded = Run()
        self._has_failed = False
        self._worker.run(partial(self._keeper.bests_of, player), self._remember, self._fail)

    def best_before(self, state: GameState) -> Best:
        """The best that this run is up against."""
        if self._before and state.session and state.session.board:
            return self._before.on(state.session.board, _way(state))
        return NO_BEST

    def follow(self, state: GameState) -> None:
        """Save after every round, so that quitting or a crash loses no best."""
        header = state.session
        if not (header and header.challenge and header.board):
            return
        run = Run.of(state)
        if run.points and run != self._recorded:
            self._recorded = run
            record = partial(self._keeper.record, header.speaker, header.board, _way(state), run)
            self._worker.run(record, failed=self._fail)

    def _remember(self, bests: Bests) -> None:
        self._before = bests

    def _fail(self, cause: str) -> None:
        if not self._has_failed:
            self._has_failed = True
            self.failed.emit(f"Your bests cannot be kept. {cause}")


def _way(state: GameState) -> Way:
    return "typed" if state.input and state.input.source == "typed" else "spoken"
