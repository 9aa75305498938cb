"""Ties a running game, which has a thread of its own, to the window's thread."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from pentogame.session.play.commands import Command
from pentogame.session.play.setup import GameSetup
from pentogame.ui.worker import Worker

if TYPE_CHECKING:
    from pentogame.session.play.live import LiveGame


class GameLink:
    """Opens and closes the game on the worker, and merges a burst of changes into one call."""

    def __init__(self, setup: GameSetup, worker: Worker, on_change: Callable[[], None]) -> None:
        self.game: LiveGame | None = None
        self.closing = False
        self._failure: str | None = None
        self._worker, self._on_change, self._announced = worker, on_change, False
        worker.run(lambda: self._open(setup), failed=self._fail)

    @property
    def failure(self) -> str | None:
        return self._failure or (self.game.failure if self.game else None)

    def level(self) -> float:
        return self.game.level if self.game else 0.0

    def send(self, command: Command) -> None:
        if self.game and not self.closing:
            self.game.send(command)

    def close(self, then: Callable[[], object] = lambda: None) -> None:
        def fail(message: str) -> None:
            self._failure = message
            then()

        if not self.closing:
            self.closing = True
            self._worker.run(self._close, lambda _: then(), fail)

    def _open(self, setup: GameSetup) -> None:
        from pentogame.session.play.live import LiveGame  # slow to import, so not before the window

        self.game = LiveGame(setup, self._announce)
        self.game.start()

    def _close(self) -> None:
        if self.game:
            self.game.close()

    def _fail(self, message: str) -> None:
        self._failure = message
        self._deliver()

    def _announce(self) -> None:
        if not self._announced:
            self._announced = True
            self._worker.post(self._deliver)

    def _deliver(self) -> None:
        self._announced = False  # first, so that a change during the call is not lost
        if not self.closing:
            self._on_change()
