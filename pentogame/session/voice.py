"""A session's ear, with its recordings and troubles entered in the journal."""

from itertools import count
from pathlib import Path

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.session.journal import Journal
from pentogame.speech.ear import Ear
from pentogame.speech.status import EarStatus
from pentogame.words.hearing import Gap


class Voice:
    def __init__(self, ear: Ear, journal: Journal, folder: Path) -> None:
        self.ear = ear
        self.recording = False
        self._journal, self._folder = journal, folder
        self._cause_of_gap = ""

    def record(self, on: bool) -> None:
        """Each time that recording is turned on, it goes to a new file."""
        if on == self.recording:
            return
        name = self._unused_name()
        try:
            start = self.ear.record_to(self._folder / name if on else None)
        except InputError as error:
            self._journal.emit(ev.Notice(kind="recording-failed", message=str(error)))
            return
        self.recording = on
        if on:
            self._journal.emit(ev.AudioStarted(file=name, start=start))

    def note(self, news: EarStatus | Gap) -> None:
        if isinstance(news, Gap):
            if news.voice:
                start, end = news.voice
                message = "The participant spoke during a prompt. Those words were not heard."
                self._journal.emit(
                    ev.Notice(kind="muted-speech", message=message, start=start, end=end)
                )
            if not news.lost:
                return
            # Its notice replaces the one that gave the cause, a moment after it.
            cause, self._cause_of_gap = self._cause_of_gap, ""
            message = f"{cause} {news.time - news.start:.1f} s of sound were not heard.".lstrip()
            self._journal.emit(
                ev.Notice(kind="gap", message=message, start=news.start, end=news.time)
            )
            return
        if news.kind == "recording-failed":
            self.recording = False
        elif news.kind in ("microphone-back", "recogniser-behind"):
            self._cause_of_gap = news.message
        self._journal.emit(ev.Notice(kind=news.kind, message=news.message))

    def close(self) -> None:
        self.ear.close()
        self.recording = False

    def _unused_name(self) -> str:
        """A crash can leave a file that the log does not name yet."""
        numbers = count(len(self._journal.state.audio) + 1)
        names = (f"audio-{number}.wav" if number > 1 else "audio.wav" for number in numbers)
        return next(name for name in names if not (self._folder / name).exists())
