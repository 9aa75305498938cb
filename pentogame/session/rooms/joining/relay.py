"""Stands in for the session at a guest's computer, so that no window waits for the network."""

import secrets
import threading
import time
from collections.abc import Callable

from pentogame.game.events import Stage
from pentogame.link.clocks import ClockFit
from pentogame.session.commands import Command
from pentogame.session.protocol import Reply, Request
from pentogame.session.rooms import messages
from pentogame.session.rooms.brief import Brief
from pentogame.session.rooms.joining.locker import Locker, Unsent
from pentogame.speech.clock import SessionClock


class HostsClock(SessionClock):
    """The session's clock, as well as a guest can tell."""

    def __init__(self) -> None:
        super().__init__()
        self.fit = ClockFit()

    def now(self) -> float:
        return self.at_counter(time.perf_counter())

    def at_counter(self, reading: float) -> float:
        return self.fit.theirs(reading)

    def counter_at(self, moment: float) -> float:
        return self.fit.ours(moment)


class Relay:
    """Serves one window in one run of a session."""

    def __init__(self, run: str, post: Callable[[messages.Ask], object], locker: Locker) -> None:
        """After a kill it goes on under its old name, so that the host takes no command twice."""
        left = locker.unsent_in(run) or Unsent(run=run, window=secrets.token_hex(16))
        self.run = run
        self.clock = HostsClock()
        self.pictures: dict[str, dict[str, bytes]] = {}
        """Drawings by family and name."""
        self.caught_up = False
        self._briefs: dict[Stage | None, Brief] = {}
        self._post = post
        self._locker = locker
        self._name = left.window
        self._inherited = left.acknowledged + len(left.commands)
        """How many commands came before the first of this window's."""
        self._lock = threading.Lock()
        self._lines: list[str] = []
        self._latest = Reply(seen=0, acknowledged=left.acknowledged)
        self._commands: list[Command] = list(left.commands)
        """Those that the host has yet to acknowledge."""
        self._asked_up_to: int | None = None
        """How many commands have gone out on this connection; none before the first request."""

    def exchange(self, request_json: str) -> str:
        request = Request.model_validate_json(request_json)
        with self._lock:
            known = self._latest.acknowledged + len(self._commands) - self._inherited
            if new := request.commands[known - request.acknowledged :]:
                self._commands += map(self._timed, new)
                self._keep_unsent()
            self._ask_if_due()
            change = {
                "seen": request.seen,
                "events": tuple(self._lines[request.seen :]),
                "acknowledged": max(self._latest.acknowledged - self._inherited, 0),
                "clock": self.clock.now(),
            }
            return self._latest.model_copy(update=change).model_dump_json(exclude_none=True)

    def brief_for(self, stage: Stage | None) -> Brief:
        """A window can be a stage behind the events. Any brief has what all stages share."""
        with self._lock:
            return self._briefs.get(stage) or next(iter(self._briefs.values()), Brief())

    def connect(self) -> None:
        """Ask for the events, unless that has been done on this connection."""
        with self._lock:
            if self._asked_up_to is None:
                self._ask()

    def disconnect(self) -> None:
        with self._lock:
            self._asked_up_to = None
            self.caught_up = False

    def take(self, told: messages.Told) -> bool:
        """Returns whether the window has something new to show."""
        reply = told.reply
        with self._lock:
            was_caught_up = self.caught_up
            if told.brief:
                self._briefs[told.brief.stage] = told.brief
            self._lines += reply.events[len(self._lines) - reply.seen :]
            arrived = reply.acknowledged - self._latest.acknowledged
            self._latest = reply
            if arrived:
                del self._commands[:arrived]
                self._keep_unsent()
            self.caught_up = reply.is_open and (self.caught_up or not reply.events)
            self._ask_if_due()
        return bool(reply.events) or self.caught_up != was_caught_up

    def _timed(self, command: Command) -> Command:
        """The log then says when it was done, and not only when it arrived."""
        if getattr(command, "at", 0.0) is None:
            return command.model_copy(update={"at": self.clock.now()})
        return command

    def _keep_unsent(self) -> None:
        unsent = Unsent(
            run=self.run,
            window=self._name,
            acknowledged=self._latest.acknowledged,
            commands=tuple(self._commands),
        )
        self._locker.keep_unsent(unsent)

    def _ask_if_due(self) -> None:
        batch = min(len(self._commands), messages.MOST_COMMANDS)
        if self._asked_up_to is not None and self._asked_up_to < self._latest.acknowledged + batch:
            self._ask()

    def _ask(self) -> None:
        request = Request(
            window=self._name,
            seen=len(self._lines),
            acknowledged=self._latest.acknowledged,
            commands=tuple(self._commands[: messages.MOST_COMMANDS]),
        )
        self._asked_up_to = request.acknowledged + len(request.commands)
        self._post(messages.Ask(run=self.run, request=request))
