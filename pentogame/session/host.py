"""Runs a game or a study: one thread, one inbox, one journal, and an ear for each speaker."""

import logging
import queue
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.state import GameState, advance
from pentogame.records.log import Log, event_line
from pentogame.session.commands import Command, RoundCommand
from pentogame.session.journal import Journal
from pentogame.session.protocol import (
    SPEAKER_OF,
    Exchange,
    Gauges,
    LearntWord,
    Reply,
    Request,
    Role,
    may_send,
    visible_to,
)
from pentogame.speech.clock import SessionClock
from pentogame.speech.status import EarStatus
from pentogame.words.hearing import Hearing
from pentogame.words.tokens import Speaker

if TYPE_CHECKING:
    from pentogame.session.base import Session
    from pentogame.session.microphone import Microphone
    from pentogame.session.prompter import Prompter
    from pentogame.session.rooms.hosting.seat import Seat
    from pentogame.speech.recogniser import Recogniser
    from pentogame.speech.recorder import SoundKeeper
    from pentogame.speech.sources import SoundSource

_TICK_SECONDS = 0.03
_IDLE_TICK_SECONDS = 0.1  # each waking costs processor time, and any message wakes it anyway
_EVENTS_PER_REPLY = 500
_MOST_HELD = 1000  # far more than a person can do before their screen says that it is paused

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Sent:
    """A command, with the role of the connection that it came by."""

    command: Command
    role: Role
    from_guest: bool


class Setup(Protocol):
    """The choices that a game or a study starts from."""

    @property
    def roles(self) -> Sequence[Role]:
        """Those for which a window can connect."""

    def open(self, host: "Host") -> "Session":
        """Load all that the session needs, and begin its journal. Raises InputError."""

    def fault_message(self, error: Exception) -> str: ...


class Host:
    """Windows reach it through `connect`. It calls `on_change` from its own thread."""

    def __init__(self, setup: Setup, on_change: Callable[[], None] = lambda: None) -> None:
        self.clock = SessionClock()
        self.folder: Path | None = None
        self.closing = ExitStack()
        """What is entered here is closed when the session ends, the latest first."""
        self.steps: list[Callable[[], None]] = []
        """What is entered here is done on the session's thread, before each of its ticks."""
        self.guests: list[Seat] = []
        """The seats at other computers. They are told of each change at once."""
        self._setup = setup
        self._on_change = on_change
        self._thread = threading.Thread(target=self._run, name="session", daemon=True)
        self._inbox: queue.SimpleQueue[_Sent | Hearing | EarStatus | None] = queue.SimpleQueue()
        self._microphones: dict[Speaker, Microphone] = {}
        self._unpublished: list[tuple[ev.Event, GameState]] = []
        self._prompter: Prompter | None = None
        self._held: deque[_Sent] = deque()
        """What guests did in a trial just as it was paused for a lost connection."""
        # Windows' threads read the rest.
        self._lines: dict[Role, list[str]] = {role: [] for role in setup.roles}
        self._gauges = Gauges()
        self._learnt: tuple[int, tuple[LearntWord, ...]] = (0, ())
        self._is_open = False
        self._failure: str | None = None
        self._acknowledged: dict[str, int] = {}

    def start(self) -> None:
        """Returns at once; the models load behind it."""
        self._thread.start()

    def connect(self, role: Role) -> Exchange:
        return partial(self._exchange, role)

    def close(self) -> None:
        self._inbox.put(None)
        if self._thread.is_alive():
            self._thread.join()

    def open_journal(self, folder: Path, earlier: Log | None = None) -> Journal:
        """For `Setup.open`. With an `earlier` log, the journal goes on from its end."""
        self.folder = folder
        state = GameState()
        for event in earlier.events if earlier else ():
            state = advance(state, event)
            self._unpublished.append((event, state))
            self._publish_events()
        resume = state if earlier else None
        self._journal = Journal(folder, self.clock.now, resume, self._pass_on)
        self.closing.callback(self._journal.close)
        return self._journal

    def listen(
        self,
        source: "SoundSource",
        recogniser: "Recogniser | None",
        speaker: Speaker = "speaker",
        recorder: "SoundKeeper | None" = None,
    ) -> "Microphone":
        """For `Setup.open`. With no recogniser, sound is only recorded. Raises InputError."""
        from pentogame.session.microphone import Microphone
        from pentogame.speech.ear import Ear

        assert self.folder
        ear = Ear(source, recogniser, self.clock, self._inbox.put, speaker, recorder)
        ear.start()
        microphone = Microphone(ear, self._journal, self.folder)
        self.closing.callback(microphone.close)
        self._microphones[speaker] = microphone
        return microphone

    def speak_through(self, prompter: "Prompter") -> None:
        """For `Setup.open`. The prompter is given each event from now on."""
        self._prompter = prompter
        self.closing.callback(prompter.close)

    def _run(self) -> None:
        try:
            with self.closing:
                session = self._setup.open(self)
                self.closing.callback(session.stop)
                self._serve(session)
        except InputError as error:
            failure: str | None = str(error)
        except Exception as error:
            _log.exception("The session stopped")
            failure = self._setup.fault_message(error)
        else:
            failure = None
        self._publish_events()
        # A file's name can hold bytes that are no text, and so no JSON.
        self._failure = failure and failure.encode(errors="replace").decode()
        for guest in self.guests:
            guest.leave()
        self._on_change()

    def _serve(self, session: "Session") -> None:
        """Runs until closed, since the end screen can still have words forgotten."""
        while True:
            for step in self.steps:
                step()
            while self._held and not self._journal.state.waits_for_connection:
                self._deliver(self._held.popleft(), session)
            if any(microphone.lost for microphone in self._microphones.values()):
                session.pause_for_microphone()
            session.tick()
            for microphone in self._microphones.values():
                microphone.ear.private = self._journal.state.is_off_record
            self._publish(session)
            with suppress(queue.Empty):
                message = self._inbox.get(timeout=self._tick_seconds())
                if message is None:
                    return
                self._deliver(message, session)

    def _tick_seconds(self) -> float:
        """A study's scripted delays, the voice and the computer's words need exact times."""
        if "player" not in self._setup.roles or (self._prompter and self._prompter.busy):
            return _TICK_SECONDS
        return _TICK_SECONDS if self._journal.round.seats.player_picks else _IDLE_TICK_SECONDS

    def _deliver(self, message: _Sent | Hearing | EarStatus, session: "Session") -> None:
        if isinstance(message, _Sent):
            must_wait = message.from_guest and self._journal.state.waits_for_connection
            if must_wait and isinstance(message.command, RoundCommand):
                if len(self._held) < _MOST_HELD:
                    self._held.append(message)
            else:
                session.command(message.command, message.role)
            return
        microphone = self._microphones[message.by]
        if microphone.closed:
            return
        microphone.note(message)
        if not isinstance(message, EarStatus):
            session.hear(message)

    def _pass_on(self, event: ev.Event) -> None:
        self._unpublished.append((event, self._journal.state))
        if self._prompter:
            self._prompter.follow(event)

    def _publish(self, session: "Session") -> None:
        """Only between steps, so that no window sees a right pick without its result."""
        gauges = session.gauges()
        version, learnt = self._learnt
        changed = bool(self._unpublished) or gauges.recording != self._gauges.recording
        if session.learnt != learnt:
            self._learnt = (version + 1, session.learnt)
            changed = True
        self._gauges = gauges
        self._publish_events()
        self._is_open = True
        if changed:
            for guest in self.guests:
                guest.tell()
            self._on_change()

    def _publish_events(self) -> None:
        for role, lines in self._lines.items():
            visible = [visible_to(role, event, state) for event, state in self._unpublished]
            lines.extend([event_line(event).decode() for event in visible if event])
        self._unpublished.clear()

    def _exchange(self, role: Role, request_json: str) -> str:
        request = Request.model_validate_json(request_json)
        return self.answer(role, request, from_guest=False).model_dump_json(exclude_none=True)

    def answer(self, role: Role, request: Request, from_guest: bool = True) -> Reply:
        """An exchange, before it is put into JSON."""
        done = self._acknowledged.get(request.window, 0)
        for command in request.commands[done - request.acknowledged :]:
            if may_send(role, command):
                self._inbox.put(_Sent(command, role, from_guest))
            done += 1
        self._acknowledged[request.window] = done
        # Read before the events, so that a window never has these without the events before them.
        is_open = self._is_open
        failure = self._failure
        version, learnt = self._learnt
        told_all = role not in SPEAKER_OF
        return Reply(
            seen=request.seen,
            events=tuple(self._lines[role][request.seen : request.seen + _EVENTS_PER_REPLY]),
            acknowledged=done,
            clock=self.clock.now(),
            gauges=self._gauges if told_all else Gauges(),
            learnt_version=version,
            learnt=learnt if version > request.learnt_version else (),
            is_open=is_open,
            failure=failure if told_all else None,
        )
