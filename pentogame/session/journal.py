"""The one way in for events: each is stamped, applied to the state and written down."""

from collections.abc import Callable
from pathlib import Path

from pentogame.errors import InputError
from pentogame.game.events import Event, Notice
from pentogame.game.round import Round
from pentogame.game.state import GameState, advance
from pentogame.records.log import LogWriter


class Journal:
    def __init__(
        self,
        folder: Path | None,
        now: Callable[[], float],
        resume: GameState | None = None,
        on_event: Callable[[Event], None] = lambda event: None,
    ) -> None:
        """With no folder the events only make the state. `resume` is that of the folder's log."""
        self.now = now
        self._on_event = on_event
        self.state = resume or GameState()
        self.failure: str | None = None
        try:
            self._log = LogWriter(folder, resume=resume is not None) if folder else None
        except OSError as error:
            raise InputError(f"{folder}: cannot record there: {error.strerror}") from error

    @property
    def round(self) -> Round:
        assert self.state.round is not None
        return self.state.round

    def emit(self, event: Event) -> None:
        if self.failure and isinstance(event, Notice):
            # Only the latest notice shows, and a full disk brings several. None may hide this.
            unsaved = f"The log cannot be written ({self.failure}). The rest is not saved."
            event = event.model_copy(update={"message": f"{event.message} {unsaved}".lstrip()})
        event = event.model_copy(update={"t": max(self.state.time, round(self.now(), 3))})
        self.state = advance(self.state, event)
        self._on_event(event)
        if self._log is None:
            return
        try:
            self._log.append(event)
        except OSError as error:
            # Writing on after a hole would damage the log; as it is, it reads up to here.
            self.close()
            self.failure = error.strerror or repr(error)
            self.notice("log-failed", "")

    def notice(
        self, kind: str, message: str, start: float | None = None, end: float | None = None
    ) -> None:
        self.emit(Notice(kind=kind, message=message, start=start, end=end))

    def close(self) -> None:
        if self._log:
            self._log.close()
        self._log = None
