"""All that passes between a session and a window, as JSON, so that a network could carry it."""

import uuid
from collections.abc import Callable

from pentogame.game.event_base import Frozen
from pentogame.game.events import Event
from pentogame.game.state import GameState, advance
from pentogame.session.study.commands import Command


class Gauges(Frozen):
    """What changes too often to be logged."""

    now: float = 0.0
    """The session's clock."""
    level: float = 0.0
    clipping: bool = False
    dropouts: int = 0
    lag: float | None = None
    """Seconds that the recogniser is behind; none without a recogniser."""
    disk_bytes: int | None = None
    recording: bool = False
    monitor: str | None = None
    """The output on which the wizard hears the microphone."""
    undo: str | None = None
    """What `Undo` would take back."""


class Request(Frozen):
    window: str
    seen: int
    """How many events the window has."""
    acknowledged: int
    """How many of its commands came before `commands`."""
    commands: tuple[Command, ...] = ()


class Reply(Frozen):
    seen: int
    """How many events came before `events`."""
    events: tuple[Event, ...] = ()
    acknowledged: int = 0
    gauges: Gauges = Gauges()
    failure: str | None = None
    """Why the session has stopped, or could not begin."""


class Mirror:
    """A window's copy of the session, built from the events alone.

    Commands are numbered, and sent until acknowledged. So a message that is lost or doubled
    changes nothing.
    """

    def __init__(self, exchange: Callable[[str], str]) -> None:
        self.state = GameState()
        self.events: list[Event] = []
        self.gauges = Gauges()
        self.failure: str | None = None
        self._exchange, self._name = exchange, uuid.uuid4().hex
        self._acknowledged = 0
        self._waiting: list[Command] = []

    def send(self, command: Command) -> None:
        self._waiting.append(command)
        self.refresh()

    def refresh(self) -> None:
        """Never waits for the session, so a window can call it for every frame."""
        request = Request(
            window=self._name,
            seen=len(self.events),
            acknowledged=self._acknowledged,
            commands=tuple(self._waiting),
        )
        reply = Reply.model_validate_json(self._exchange(request.model_dump_json()))
        for event in reply.events[len(self.events) - reply.seen :]:
            self.state = advance(self.state, event)
            self.events.append(event)
        if reply.acknowledged > self._acknowledged:
            del self._waiting[: reply.acknowledged - self._acknowledged]
            self._acknowledged = reply.acknowledged
        self.gauges, self.failure = reply.gauges, reply.failure
