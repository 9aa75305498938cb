"""A guest's microphone and loudspeaker, as a session uses them."""

import queue
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pentogame.errors import InputError
from pentogame.session.rooms import messages
from pentogame.session.rooms.hosting.takes import Takes
from pentogame.speech.clock import SessionClock
from pentogame.speech.loudspeaker import BlocksAt, Loudspeaker, Playback
from pentogame.speech.placing import AudioBlock
from pentogame.speech.samples import RATE, from_pcm, to_pcm
from pentogame.speech.sources import Tell
from pentogame.speech.status import DIGITAL_SILENCE

Post = Callable[[messages.FromHost, bytes], bool]
"""Sends a message to the guest, and says whether one is connected."""

_POLL_SECONDS = 0.1
_STALE_SECONDS = 2.5  # older sound is recorded, but would put the recogniser hopelessly behind
_LAST_SOUND_SECONDS = 2.0


class GuestSource:
    """The sound as it comes, for the recogniser and for those who listen."""

    kind: Literal["mic", "file"] = "mic"

    def __init__(self, name: str) -> None:
        self.name = name
        self.lost = False
        self._arrivals: queue.SimpleQueue[AudioBlock] = queue.SimpleQueue()
        self._tell: Tell | None = None
        self._end = 0
        self._trouble: str | None = None
        self._was_silent = False
        self._was_late = False
        self._is_whole = True
        """No sound is missing since the last that came in time."""
        self._heard = time.monotonic()

    def open(self, clock: SessionClock, tell: Tell) -> None:
        self._clock = clock
        self._tell = tell

    def read(self) -> list[AudioBlock]:
        with suppress(queue.Empty):
            block = self._arrivals.get(timeout=_POLL_SECONDS)
            self._heard = time.monotonic()
            self.lost = False
            return [block]
        self.lost = time.monotonic() - self._heard > _STALE_SECONDS
        return []

    def close(self) -> list[AudioBlock]:
        self._tell = None
        return []

    def feed(self, first: int, pcm: bytes) -> None:
        start = max(first, self._end)  # after a cut, the guest sends some again
        block = AudioBlock(start, from_pcm(pcm)[start - first :])
        tell = self._tell
        if tell is None or not len(block.samples):
            return
        self._is_whole = self._is_whole and self._end in (0, block.first)
        self._end = block.end
        is_late = self._is_late(block)
        if not is_late:
            if self._was_late and self._is_whole:
                tell("late-sound", "")
            self._is_whole = True
            self._arrivals.put(block)
        self._was_late = is_late

    def _is_late(self, block: AudioBlock) -> bool:
        return self._clock.now() - block.first / RATE > _STALE_SECONDS

    def follow(self, status: messages.Status) -> None:
        """Report the troubles of the guest's microphone as those of any other."""
        tell = self._tell
        if tell is None or not status.ready:
            return
        if status.microphone_trouble and not self._trouble:
            tell("microphone-lost", f"{self.name}: {status.microphone_trouble}")
        elif self._trouble and not status.microphone_trouble:
            tell("microphone-back", f"{self.name}: the microphone is back: “{status.microphone}”.")
        if status.microphone_is_silent and not self._was_silent:
            tell("digital-silence", DIGITAL_SILENCE)
        self._trouble = status.microphone_trouble
        self._was_silent = status.microphone_is_silent

    def report_failure(self, error: OSError) -> None:
        if tell := self._tell:
            tell("recording-failed", f"The recording has stopped: {error.strerror}.")


class GuestRecorder:
    """Says when a guest records. The sound itself reaches the file through `Takes`."""

    def __init__(self, takes: Takes, clock: SessionClock, connected: Callable[[], bool]) -> None:
        self._takes = takes
        self._clock = clock
        self._connected = connected
        self._private = False

    @property
    def private(self) -> bool:
        return self._private

    @private.setter
    def private(self, private: bool) -> None:
        self._private = private
        self._takes.set_private(private, self._now())

    def record_to(self, path: Path | None) -> float:
        now = self._now()
        self._takes.finish(now)
        if path:
            self._takes.begin(path, now)
            self._takes.set_private(self._private, now)
        return now / RATE

    def write(self, block: AudioBlock) -> None:
        """It is in the file already."""

    def close(self) -> None:
        """Wait a moment for the sound that is on its way. What comes later is still added."""
        take = self._takes.current
        with suppress(InputError):  # the end is then found when the session is resumed
            self._takes.finish(self._now())
        deadline = time.monotonic() + _LAST_SOUND_SECONDS
        while take and not self._takes.is_whole(take) and self._connected():
            if time.monotonic() > deadline:
                return
            time.sleep(0.02)

    def _now(self) -> int:
        return round(self._clock.now() * RATE)


class GuestPlayback:
    position = 0.0

    def __init__(self, number: int, post: Post, clock: SessionClock) -> None:
        self.report = messages.PlayReport(number=number)
        self._post = post
        self._clock = clock
        self._stopped = False

    @property
    def playing(self) -> bool:
        return not (self._stopped or self.report.over)

    @property
    def onset(self) -> float | None:
        onset = self.report.onset
        return None if onset is None else self._clock.counter_at(onset)

    @property
    def broke_off(self) -> bool:
        return self.report.broke_off

    def start_at(self, moment: float) -> None:
        self._post(messages.Start(at=self._clock.at_counter(moment)), b"")

    def stop(self) -> None:
        if self.playing:
            self._post(messages.Stop(), b"")
        self._stopped = True

    def close(self) -> None:
        self.stop()


class GuestLoudspeaker(Loudspeaker):
    """Sends bare samples, and only when they are due: no file's name, and no prompt in advance."""

    def __init__(self, post: Post, clock: SessionClock) -> None:
        super().__init__(None)
        self._post = post
        self._clock = clock
        self._latest = GuestPlayback(0, post, clock)

    def stream(self, blocks_at: BlocksAt, held: bool = False) -> Playback:
        self.close()
        pcm = bytearray()
        for block in blocks_at(messages.PLAYING_RATE):
            pcm += to_pcm(block)
            if len(pcm) > messages.MOST_HOST_BYTES - 1000:
                raise InputError("The sound is too long to send to another computer.")
        number = self._latest.report.number + 1
        self._latest = GuestPlayback(number, self._post, self._clock)
        if not self._post(messages.Play(number=number, held=held), bytes(pcm)):
            raise InputError("The other computer is not connected.")
        self._playback = self._latest
        return self._latest

    def follow(self, report: messages.PlayReport | None) -> None:
        if report and report.number == self._latest.report.number:
            self._latest.report = report

    def break_off(self) -> None:
        """For a new connection. A guest stops playing when it loses one."""
        report = self._latest.report
        if not report.over:
            self._latest.report = report.model_copy(update={"over": True, "broke_off": True})
