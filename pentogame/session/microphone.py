"""One speaker's ear in a session, with its recordings and troubles entered in the journal."""

from itertools import count
from pathlib import Path

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.session.journal import Journal
from pentogame.session.protocol import Gauges
from pentogame.speech.ear import Ear
from pentogame.speech.loudspeaker import Monitor
from pentogame.speech.status import EarStatus
from pentogame.words.hearing import Gap, Hearing, Silence

# Long enough for the game to act on the last words of a sound file.
_AFTER_FILE_SECONDS = 4.0
_CAUGHT_UP_SECONDS = 0.3


class Microphone:
    def __init__(self, ear: Ear, journal: Journal, folder: Path) -> None:
        """The ear has been started."""
        self.ear = ear
        self.recording = False
        self.recording_failed = False
        self.lost = False
        self.file_is_over = False
        """The sound came from a file, and the last of it has been heard."""
        self.closed = False
        self._journal = journal
        self._folder = folder
        self._monitor: Monitor | None = None
        self._monitor_output: str | None = None
        self._file_ended: float | None = None
        self._cause_of_gap = ""
        self._gap_is_recorded = False
        # The log does not say whose the earlier ones were, and the console shows the sum.
        earlier = journal.state.deaf if ear.speaker == "speaker" else ()
        self._dropouts = sum(spell.cause == "lost" for spell in earlier)
        header = journal.state.session
        self._whose = f"{header.id_of(ear.speaker)}: " if header and header.second_speaker else ""
        source = ear.source
        recogniser = ear.recogniser.label if ear.recogniser else None
        journal.emit(
            ev.InputChosen(
                source=source.kind, name=source.name, recogniser=recogniser, by=ear.speaker
            )
        )

    def record(self, on: bool) -> None:
        """Each time that recording is turned on, it goes to a new file."""
        if on == self.recording or self.closed:
            return
        name = self._unused_name()
        try:
            start = self.ear.record_to(self._folder / name if on else None)
        except InputError as error:
            self.recording_failed = True
            self._journal.notice("recording-failed", str(error))
            return
        self.recording = on
        if on:
            self._journal.emit(ev.AudioStarted(file=name, start=start, by=self.ear.speaker))

    def send_to(self, output: str | None) -> None:
        """Let someone listen in on the named output, or with None stop."""
        self.ear.tap = None
        if self._monitor:
            self._monitor.close()
        self._monitor = None
        self._monitor_output = None
        if output is None:
            return
        try:
            self._monitor = Monitor(output)
        except InputError as error:
            self._journal.notice("no-sound", str(error))
            return
        self.ear.tap = self._monitor.feed
        self._monitor_output = output

    def note(self, news: Hearing | EarStatus) -> None:
        """Keep track of what the ear reports, and log its troubles."""
        match news:
            case EarStatus():
                self._note_status(news)
            case Gap():
                self._note_gap(news)
            case Silence() if self._file_ended is not None:
                # By recognition's own time, or a busy computer would drop the file's last words.
                caught_up = self._journal.now() - news.time <= _CAUGHT_UP_SECONDS
                self.file_is_over = caught_up and news.time > self._file_ended + _AFTER_FILE_SECONDS

    def gauges(self) -> Gauges:
        return Gauges(
            level=self.ear.level,
            clipping=self.ear.clipping,
            dropouts=self._dropouts,
            lag=self.ear.lag if self.ear.recogniser else None,
            recording=self.recording,
            monitor=self._monitor_output,
        )

    def close(self) -> None:
        self.send_to(None)
        self.ear.close()
        self.closed = True
        self.recording = False
        self.lost = False

    def _note_status(self, status: EarStatus) -> None:
        match status.kind:
            case "late-sound":  # the gap that follows says when
                self._gap_is_recorded = True
                return
            case "microphone-lost":
                self.lost = True
            case "microphone-back":
                self.lost = False
                self._cause_of_gap = status.message
            case "recogniser-behind":
                self._cause_of_gap = status.message
            case "recording-failed":
                self.recording = False
                self.recording_failed = True
            case "file-ended":
                self._file_ended = status.time
        self._journal.notice(status.kind, self._whose + status.message)

    def _note_gap(self, gap: Gap) -> None:
        if gap.voice:
            message = "The participant spoke during a prompt. Those words were not heard."
            self._journal.notice("muted-speech", message, *gap.voice)
        if gap.lost and self._gap_is_recorded:
            self._gap_is_recorded = False
            seconds = gap.time - gap.start
            message = f"{seconds:.1f} s of sound came late. They are recorded, but have no words."
            self._journal.notice("late-sound", self._whose + message, gap.start, gap.time)
        elif gap.lost:
            self._dropouts += 1
            # This notice replaces the one that gave the cause, a moment after it.
            message = f"{self._cause_of_gap} {gap.time - gap.start:.1f} s of sound were not heard."
            self._cause_of_gap = ""
            self._journal.notice("gap", self._whose + message.lstrip(), gap.start, gap.time)

    def _unused_name(self) -> str:
        """A crash can leave a file that the log does not name yet."""
        numbers = count(len(self._journal.state.audio) + 1)
        names = (f"audio-{number}.wav" if number > 1 else "audio.wav" for number in numbers)
        return next(name for name in names if not (self._folder / name).exists())
