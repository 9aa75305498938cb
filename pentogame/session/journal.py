"""The one way in for events: each is stamped, applied to the state and written down."""

from collections.abc import Callable
from pathlib import Path

from pentogame.errors import InputError
from pentogame.game.events import Event, Notice
from pentogame.game.state import GameState, Round, advance
from pentogame.records.log import LogWriter


class Journal:
    def __init__(self, folder: Path | None, now: Callable[[], float]) -> None:
        """With no folder the events only make the state."""
        self.now = now
        self.state = GameState()
        try:
            self._log = LogWriter(folder) if folder else None
        except OSError as error:
            raise InputError(f"{folder}: cannot record there: {error.strerror}") from error

    @property
    def round(self) -> Round:
        assert self.state.round is not None
        return self.state.round

    def emit(self, event: Event) -> None:
        event = event.model_copy(update={"t": max(self.state.time, round(self.now(), 3))})
        self.state = advance(self.state, event)
        if self._log is None:
            return
        try:
            self._log.append(event)
        except OSError as error:
            # Writing on after a hole would damage the log; as it is, it reads up to here.
            self.close()
            message = f"The log cannot be written ({error.strerror}). The rest is not saved."
            self.emit(Notice(kind="log-failed", message=message))

    def close(self) -> None:
        if self._log:
            self._log.close()
        self._log = None
