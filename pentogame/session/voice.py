"""A session's ear, with its recordings and troubles entered in the journal."""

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

    def record(self, on: bool) -> None:
        """Each time that recording is turned on, it goes to a new file."""
        if on == self.recording:
            return
        count = len(self._journal.state.audio)
        name = f"audio-{count + 1}.wav" if count else "audio.wav"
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
            if not news.lost:
                return
            message = f"{news.time - news.start:.1f} s of sound were not heard."
            self._journal.emit(
                ev.Notice(kind="gap", message=message, start=news.start, end=news.time)
            )
            return
        if news.kind == "recording-failed":
            self.recording = False
        self._journal.emit(ev.Notice(kind=news.kind, message=news.message))

    def close(self) -> None:
        self.ear.close()
        self.recording = False
