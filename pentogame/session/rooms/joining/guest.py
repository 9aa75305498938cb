"""Takes a seat at a host, and comes back to it whenever the connection is lost."""

import platform
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from pentogame.link.addresses import Address
from pentogame.link.channel import Channel, LinkError
from pentogame.link.handshake import Refused, dial
from pentogame.session.rooms import messages
from pentogame.session.rooms.joining.locker import KeptSeat, Locker
from pentogame.session.rooms.joining.relay import Relay
from pentogame.session.rooms.joining.sound import Capture, Headset
from pentogame.session.rooms.messages import packed
from pentogame.speech.sources import MicrophoneSource, SoundSource

Phase = Literal["calling", "knocking", "seated", "away", "over"]

_STATUS_SECONDS = 0.1
_REDIAL_SECONDS = 0.3
_CAUGHT_UP_SECONDS = 0.5
_LAST_SOUND_SECONDS = 2.0
_MOST_PIECES_AT_ONCE = 2  # which keeps a backlog within the host's limit on the rate


@dataclass(frozen=True)
class Invitation:
    address: Address
    code: str | None
    """With none, the guest goes back to the seat that it has kept."""
    microphone: str | None = None
    output: str | None = None


class Guest:
    """It closes the locker in the end, and calls `on_change` from its own threads."""

    def __init__(
        self,
        locker: Locker,
        invitation: Invitation,
        on_change: Callable[[], None] = lambda: None,
        make_source: Callable[[], SoundSource] | None = None,
    ) -> None:
        self.seat = locker.seat
        self.phase: Phase = "calling" if invitation.code else "away"
        self.why_over = ""
        self.relay: Relay | None = None
        """For the session that the host is running, if any."""
        self._locker = locker
        self._spool = locker.spool
        self._invitation = invitation
        self._on_change = on_change
        self._make_source = make_source or (
            lambda: MicrophoneSource(invitation.microphone, shared=True)
        )
        self._channel: Channel | None = None
        self._capture: Capture | None = None
        self._headset: Headset | None = None
        self._beat: messages.Beat | None = None
        """The latest on this connection."""
        self._heard = time.monotonic()
        self._sending = threading.Lock()
        self._closing = threading.Event()
        self._threads = [
            threading.Thread(target=self._stay_connected, name="guest", daemon=True),
            threading.Thread(target=self._keep_time, name="guest's status", daemon=True),
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def close(self, give_up: bool = False) -> None:
        """Within a session, or with sound still to deliver, the seat is kept unless given up."""
        if capture := self._capture:
            capture.take = None
        self._closing.set()
        deadline = time.monotonic() + _LAST_SOUND_SECONDS
        while self._channel and self._spool.seconds and time.monotonic() < deadline:
            self._report()
            time.sleep(_STATUS_SECONDS)
        if give_up or (self.phase == "seated" and not self.relay and not self._spool.seconds):
            self._post(messages.Farewell())
            self._locker.forget()
        if channel := self._channel:
            channel.close()
        if self._threads[0].is_alive():
            self._threads[0].join(_LAST_SOUND_SECONDS)  # a call that nobody answers takes longer
        self._locker.close()

    def _stay_connected(self) -> None:
        try:
            if code := self._invitation.code:
                self._visit(dial(self._invitation.address, code), knock=True)
            while not self._closing.is_set() and (kept := self._locker.kept):
                try:
                    self._visit(dial(self._invitation.address, kept.secret, kept.ticket))
                except Refused:
                    raise
                except LinkError:
                    pass
                self._closing.wait(_REDIAL_SECONDS)
        except LinkError as error:
            self.why_over = str(error)
        finally:
            self._closing.set()
            self._begin_run(None)
            self._enter("over")

    def _visit(self, channel: Channel, knock: bool = False) -> None:
        """Returns if the connection is lost, unless there is no seat yet to come back to."""
        if knock:
            channel.post(packed(messages.Knock(seat=self.seat, computer=platform.node()[:60])))
        if self._closing.is_set():
            channel.cut()
            return
        self._channel = channel
        self._enter("knocking" if knock else "seated")
        try:
            self._report()
            while True:
                self._take(*messages.read_from_host(channel.receive(messages.MOST_HOST_BYTES)))
        except LinkError as error:
            if isinstance(error, Refused) or self.phase == "knocking":
                raise
        finally:
            with self._sending:
                self._channel = None
                self._spool.rewind()
            channel.cut()
            self._beat = None
            if self.relay:
                self.relay.disconnect()
            if self._headset:
                self._headset.take(messages.Stop(), b"")
        self._enter("away")

    def _take(self, message: messages.FromHost, payload: bytes) -> None:
        relay = self.relay
        match message:
            case messages.Beat():
                self._follow(message, time.perf_counter())
            case messages.Told() if relay and message.run == relay.run:
                if relay.take(message):
                    self._on_change()
            case messages.Picture() if relay:
                relay.pictures.setdefault(message.family, {})[message.name] = payload
            case messages.Admitted():
                self._keep_seat(message)
            case messages.Farewell():
                self._locker.forget()
                raise Refused(message.why)
            case _ if self._headset:
                self._headset.take(message, payload)

    def _keep_seat(self, admitted: messages.Admitted) -> None:
        invitation = self._invitation
        kept = KeptSeat(
            address=str(invitation.address),
            ticket=admitted.ticket,
            secret=admitted.secret,
            microphone=invitation.microphone,
            output=invitation.output,
        )
        self._locker.keep(kept)
        self._enter("seated")

    def _follow(self, beat: messages.Beat, arrived: float) -> None:
        self._heard = time.monotonic()
        if beat.run != (self.relay.run if self.relay else None):
            self._begin_run(beat.run)
        if beat.run is None and self._beat is None:  # the session ended while we were away
            self._locker.keep_unsent(None)
        take = None if self._closing.is_set() else beat.take
        if relay := self.relay:
            relay.clock.fit.add(beat.asked, beat.clock, arrived)
            if not relay.clock.fit.settled:
                self._report()  # at once, to be ready sooner
            else:
                relay.connect()
                if beat.listens and not self._capture:
                    source = self._make_source()
                    self._capture = Capture(source, relay.clock, self._spool, self._send_sound)
        if self._capture:
            self._capture.take = take
        self._spool.confirm(beat.stored, take)
        self._beat = beat
        self._send_sound()

    def _begin_run(self, run: str | None) -> None:
        if self._capture:
            self._capture.close()
        if self._headset:
            self._headset.close()
        relay = Relay(run, self._post, self._locker) if run else None
        self._capture = None
        self._headset = Headset(self._invitation.output, relay.clock) if relay else None
        self.relay = relay
        self._on_change()

    def _keep_time(self) -> None:
        while not self._closing.wait(_STATUS_SECONDS):
            self._report()
            capture = self._capture
            if capture and time.monotonic() - self._heard > messages.UNATTENDED_SECONDS:
                capture.take = None

    def _report(self) -> None:
        relay = self.relay
        capture = self._capture
        headset = self._headset
        clock = None
        if relay and relay.clock.fit.settled:
            line = relay.clock.fit.line
            now = time.perf_counter()
            offset = relay.clock.at_counter(now) - now
            clock = messages.ClockReport(
                offset=offset, drift=line.drift, round_trip=line.round_trip
            )
        status = messages.Status(
            run=relay.run if relay else None,
            ready=self._is_ready(),
            clock=clock,
            microphone=_short(capture.source.name if capture else None) or "",
            microphone_trouble=_short(capture.trouble if capture else None),
            microphone_is_silent=capture is not None and capture.is_silent,
            output_trouble=_short(headset.trouble if headset else None),
            played=headset.report() if headset else None,
            spooled=self._spool.ends(),
            asked=time.perf_counter(),
        )
        self._post(status)

    def _is_ready(self) -> bool:
        beat = self._beat
        relay = self.relay
        capture = self._capture
        if not (beat and relay and relay.caught_up):
            return False
        if beat.listens and not (capture and (capture.has_sound or capture.trouble)):
            return False
        return self._spool.unsent_seconds < _CAUGHT_UP_SECONDS

    def _send_sound(self) -> None:
        with self._sending:
            for _ in range(_MOST_PIECES_AT_ONCE):
                if self._channel and (piece := self._spool.next_to_send()):
                    self._channel.post(packed(*piece))

    def _post(self, message: messages.FromGuest) -> None:
        if channel := self._channel:
            channel.post(packed(message))

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self._on_change()


def _short(text: str | None) -> str | None:
    return text and text.encode(errors="replace").decode()[:1000]
