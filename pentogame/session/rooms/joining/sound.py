"""A guest's own microphone and loudspeaker."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from pentogame.errors import InputError
from pentogame.session.rooms import messages
from pentogame.session.rooms.joining.spool import Spool
from pentogame.speech.clock import SessionClock
from pentogame.speech.loudspeaker import Loudspeaker, Monitor, Playback, in_one_block
from pentogame.speech.placing import AudioBlock
from pentogame.speech.samples import Converter, from_pcm, to_pcm
from pentogame.speech.sources import SoundSource
from pentogame.speech.status import Kind
from pentogame.words.tokens import Speaker

_RETRY_SECONDS = 1.0


class Capture:
    """Listens throughout a session, and keeps only what is spoken during a take."""

    def __init__(
        self, source: SoundSource, clock: SessionClock, spool: Spool, spooled: Callable[[], None]
    ) -> None:
        self.source = source
        self.take: str | None = None
        self.trouble: str | None = None
        self.is_silent = False
        self.has_sound = False
        self._clock = clock
        self._spool = spool
        self._spooled = spooled
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._opens():
            if self._closing.wait(_RETRY_SECONDS):
                return
        try:
            while not self._closing.is_set():
                self._keep(self.source.read())
        except Exception as error:  # the experimenter must not go on without sound
            self.trouble = f"Listening stopped on a fault of its own: {error!r}"
            raise
        finally:
            self._keep(self.source.close())

    def _opens(self) -> bool:
        try:
            self.source.open(self._clock, self._note)
        except InputError as error:
            self.trouble = str(error)
            return False
        return True

    def _keep(self, blocks: list[AudioBlock]) -> None:
        for block in blocks:
            try:
                if take := self.take:
                    self._spool.add(take, block.first, to_pcm(block.samples))
                    self._spooled()
                self.trouble = None
            except OSError as error:
                self.trouble = f"Sound cannot be kept on its disk: {error.strerror}."
            self.has_sound = True

    def _note(self, kind: Kind, message: str) -> None:
        if kind == "microphone-lost":
            self.trouble = message
        elif kind == "digital-silence":
            self.is_silent = True


class Headset:
    """Plays what the host sends. Devices are slow to open, so it has a thread of its own."""

    def __init__(self, output: str | None, clock: SessionClock) -> None:
        self.trouble: str | None = None
        self._output = output
        self._clock = clock
        self._loudspeaker = Loudspeaker(output)
        self._latest: tuple[int, Playback | None] | None = None
        self._monitors: dict[Speaker, Monitor | None] = {}
        self._tried: dict[Speaker, float] = {}
        self._jobs = ThreadPoolExecutor(1, "headset")

    def take(self, message: messages.FromHost, pcm: bytes) -> None:
        match message:
            case messages.Voice():
                self._hear(message.by, pcm)
            case messages.Play():
                self._jobs.submit(self._play, message, pcm)
            case messages.Start():
                self._jobs.submit(self._start, message.at)
            case messages.Stop():
                self._jobs.submit(self._loudspeaker.close)

    def report(self) -> messages.PlayReport | None:
        if self._latest is None:
            return None
        number, playback = self._latest
        if playback is None:
            return messages.PlayReport(number=number, over=True, broke_off=True)
        over = not playback.playing
        onset = playback.onset
        return messages.PlayReport(
            number=number,
            onset=None if onset is None else self._clock.at_counter(onset),
            over=over,
            broke_off=playback.broke_off,
        )

    def close(self) -> None:
        self._jobs.shutdown(cancel_futures=True)
        self._loudspeaker.close()
        for monitor in filter(None, self._monitors.values()):
            monitor.close()

    def _hear(self, by: Speaker, pcm: bytes) -> None:
        if monitor := self._monitors.get(by):
            monitor.feed(from_pcm(pcm))
        elif self._clock.now() > self._tried.get(by, -_RETRY_SECONDS) + _RETRY_SECONDS:
            self._tried[by] = self._clock.now()
            self._jobs.submit(self._open_monitor, by)

    def _open_monitor(self, by: Speaker) -> None:
        try:
            self._monitors[by] = self._monitors.get(by) or Monitor(self._output)
            self.trouble = None
        except InputError as error:
            self.trouble = str(error)

    def _play(self, play: messages.Play, pcm: bytes) -> None:
        frames = from_pcm(pcm)[:, None]
        playback = None
        try:
            playback = self._loudspeaker.stream(
                lambda rate: in_one_block(
                    Converter(messages.PLAYING_RATE, rate).convert(frames, last=True)
                ),
                play.held,
            )
            self.trouble = None
        except InputError as error:
            self.trouble = str(error)
        self._latest = (play.number, playback)

    def _start(self, moment: float) -> None:
        if self._latest and self._latest[1]:
            self._latest[1].start_at(self._clock.counter_at(moment))
