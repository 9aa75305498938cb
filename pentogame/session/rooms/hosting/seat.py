"""A seat that a guest holds. It outlasts connections and sessions."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pentogame.link.channel import Allowance, Channel, LinkError
from pentogame.session.commands import ListenIn
from pentogame.session.protocol import SPEAKER_OF, Reply, Request, may_send
from pentogame.session.rooms import messages
from pentogame.session.rooms.hosting.briefing import Briefing
from pentogame.session.rooms.hosting.devices import GuestLoudspeaker, GuestRecorder, GuestSource
from pentogame.session.rooms.hosting.register import SeatRegister, Ticket
from pentogame.session.rooms.hosting.takes import Takes
from pentogame.session.rooms.messages import SeatName, packed
from pentogame.speech.clock import SessionClock
from pentogame.speech.samples import RATE, Samples, to_pcm
from pentogame.words.tokens import Speaker

_MOST_VOICE_WAITING = 40


@dataclass(frozen=True)
class _Run:
    """A session, as long as it is open."""

    answer: Callable[[Request], Reply]
    clock: SessionClock
    briefing: Briefing
    name: str = field(default_factory=lambda: secrets.token_hex(16))


@dataclass
class _Visit:
    """One connection."""

    channel: Channel
    request: Request | None = None
    """The latest in this run, without its commands, and with all that has been sent as seen."""
    present: bool = False


class Seat:
    def __init__(self, name: SeatName, register: SeatRegister) -> None:
        self.name = name
        self.status = messages.Status(asked=0.0)
        """The guest's latest."""
        self._register = register
        self._takes = Takes(name, register)
        self._lock = threading.RLock()
        self._visit: _Visit | None = None
        self._run: _Run | None = None
        self._source: GuestSource | None = None
        self._loudspeaker: GuestLoudspeaker | None = None

    @property
    def ticket(self) -> Ticket | None:
        return self._register.seats.tickets.get(self.name)

    @property
    def connected(self) -> bool:
        return self._visit is not None

    @property
    def present(self) -> bool:
        """The guest is connected, and has caught up with the session."""
        visit = self._visit
        return visit is not None and visit.present

    def microphone(self, clock: SessionClock) -> tuple[GuestSource, GuestRecorder]:
        self._source = GuestSource(f"The {self.name}’s computer")
        return self._source, GuestRecorder(self._takes, clock, lambda: self.connected)

    def loudspeaker(self, clock: SessionClock) -> GuestLoudspeaker:
        self._loudspeaker = GuestLoudspeaker(self._post, clock)
        return self._loudspeaker

    def recorded_until(self, folder: Path) -> float:
        """The guest went on recording while the host was down. A resumed clock starts later."""
        return self._takes.close_earlier(folder, self.status.spooled) / RATE

    def enter(
        self, answer: Callable[[Request], Reply], clock: SessionClock, briefing: Briefing
    ) -> None:
        self._change_run(_Run(answer, clock, briefing))

    def leave(self) -> None:
        self.tell()
        self._change_run(None)
        self._source = None
        self._loudspeaker = None

    def tell(self) -> None:
        """Send the guest whatever is new for it."""
        with self._lock:
            if self._visit and self._visit.request:
                self._answer(self._visit, self._visit.request)

    def hear(self, by: Speaker, samples: Samples) -> None:
        """A voice is dropped rather than delayed."""
        visit = self._visit
        if visit and visit.channel.backlog < _MOST_VOICE_WAITING:
            visit.channel.post(packed(messages.Voice(by=by), to_pcm(samples)))

    def dismiss(self, why: str) -> None:
        with self._register.changing() as seats:
            seats.tickets.pop(self.name, None)
        with self._lock:
            visit = self._visit
            self._visit = None
        if visit:
            visit.channel.post(packed(messages.Farewell(why=why)))
            visit.channel.close()

    def serve(self, channel: Channel) -> None:
        """Until the connection ends, with a LinkError unless the guest gave up the seat."""
        visit = _Visit(channel)
        allowance = Allowance(messages.GUEST_FRAMES_PER_SECOND)
        with self._lock:
            if self._visit:
                self._visit.channel.cut()  # the guest noticed the loss first
            self._visit = visit
            if loudspeaker := self._loudspeaker:
                loudspeaker.break_off()
        try:
            while self._visit is visit:
                received = channel.receive(messages.MOST_GUEST_BYTES, allowance)
                if self._visit is visit:
                    self._take(visit, *messages.read_from_guest(received))
        finally:
            with self._lock:
                if self._visit is visit:
                    self._visit = None

    def _take(self, visit: _Visit, message: messages.FromGuest, payload: bytes) -> None:
        match message:
            case messages.Status():
                self._note(visit, message)
            case messages.Ask():
                self._ask(visit, message)
            case messages.Sound() if self.name in SPEAKER_OF:
                self._store(message, payload)
            case messages.Farewell():
                self.dismiss("You have left.")
            case _:
                raise LinkError(f"It sent a “{message.type}”, which the {self.name} may not.")

    def _note(self, visit: _Visit, status: messages.Status) -> None:
        with self._lock:
            run = self._run
            take = self._takes.current
            beat = messages.Beat(
                asked=status.asked,
                run=run.name if run else None,
                clock=run.clock.now() if run else 0.0,
                listens=self._source is not None,
                take=take.name if take and run else None,
                stored=self._takes.stored(status.spooled),
            )
            visit.channel.post(packed(beat))
            self.status = status
            if run and status.run == run.name:
                visit.present = visit.present or status.ready
                if source := self._source:
                    source.follow(status)
                if loudspeaker := self._loudspeaker:
                    loudspeaker.follow(status.played)
                self.tell()  # for the gauges

    def _ask(self, visit: _Visit, ask: messages.Ask) -> None:
        request = ask.request
        for command in request.commands:
            # The output that `ListenIn` names would be one of the host's.
            if not may_send(self.name, command) or isinstance(command, ListenIn):
                raise LinkError(f"It sent a “{command.type}”, which the {self.name} may not.")
        if min(request.seen, request.acknowledged) < 0 or len(request.window) > 64:
            raise LinkError("It sent a request that no window would.")
        with self._lock:
            run = self._run
            if run is None or ask.run != run.name:
                return
            seen = visit.request.seen if visit.request else request.seen
            if visit.request is None and not seen:
                for picture, drawing in run.briefing.pictures():
                    visit.channel.post(packed(picture, drawing))
            commands = tuple(map(run.briefing.unmasked, request.commands))
            window = f"{self.name} {request.window}"
            change = {"window": window, "seen": seen, "commands": commands}
            self._answer(visit, request.model_copy(update=change))

    def _answer(self, visit: _Visit, request: Request) -> None:
        run = self._run
        while run:
            reply = run.answer(request)
            lines, brief = run.briefing.prepare(reply.events, is_first=not request.seen)
            masked = reply.model_copy(update={"events": lines})
            visit.channel.post(packed(messages.Told(run=run.name, reply=masked, brief=brief)))
            request = Request(
                window=request.window,
                seen=request.seen + len(lines),
                acknowledged=reply.acknowledged,
            )
            visit.request = request
            if not lines:  # which tells the guest that it has caught up
                return

    def _store(self, sound: messages.Sound, pcm: bytes) -> None:
        source = self._source
        take = self._takes.current
        try:
            self._takes.store(sound.take, sound.first, pcm)
        except OSError as error:  # the guest keeps it, and sends it again on a new connection
            if source:
                source.report_failure(error)
            raise LinkError(f"Its sound cannot be written: {error.strerror}.") from error
        if source and take and take.name == sound.take:
            source.feed(sound.first, pcm)

    def _change_run(self, run: _Run | None) -> None:
        with self._lock:
            self._run = run
            if self._visit:
                self._visit.request = None
                self._visit.present = False

    def _post(self, message: messages.FromHost, payload: bytes) -> bool:
        visit = self._visit
        if visit:
            visit.channel.post(packed(message, payload))
        return visit is not None
