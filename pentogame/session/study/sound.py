"""A study's microphone, recording and outputs."""

from collections.abc import Callable
from pathlib import Path

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.session.journal import Journal
from pentogame.session.study.setup import StudySetup
from pentogame.session.voice import Voice
from pentogame.speech.clock import SessionClock
from pentogame.speech.ear import Ear
from pentogame.speech.engines import choose_engine
from pentogame.speech.loudspeaker import Loudspeaker
from pentogame.speech.monitor import Monitor
from pentogame.speech.status import EarStatus
from pentogame.study.design import Study
from pentogame.words.hearing import Hearing


class StudySound:
    """Raises InputError with no microphone, or with no recogniser where the resolver listens."""

    def __init__(
        self,
        study: Study,
        setup: StudySetup,
        clock: SessionClock,
        report: Callable[[Hearing | EarStatus], None],
    ) -> None:
        self.monitor_output: str | None = None
        self._monitor: Monitor | None = None
        self.recogniser: str | None = None
        self._why_no_words = ""
        recogniser = None
        try:
            engine = choose_engine("auto", study.language, study.speech_model)
            recogniser, self.recogniser = engine.load(), engine.label
        except InputError as error:
            if study.speech_model or any(c.listener == "resolver" for c in study.conditions):
                raise InputError(f"This study needs speech recognition. {error}") from error
            self._why_no_words = str(error)
        self.ear = Ear(setup.microphone, recogniser, clock, report)
        self.ear.start()
        self.loudspeaker = Loudspeaker(setup.prompt_output)

    def enter(self, journal: Journal, folder: Path) -> Voice:
        chosen = ev.InputChosen(source="mic", name=self.ear.source_name, recogniser=self.recogniser)
        journal.emit(chosen)
        if self._why_no_words:
            message = f"Sound and actions are recorded, but no words. {self._why_no_words}"
            journal.emit(ev.Notice(kind="no-recogniser", message=message))
        return Voice(self.ear, journal, folder)

    def deafen(self, prompt: Path | None) -> None:
        self.ear.deafen(prompt)

    def monitor(self, output: str | None) -> None:
        """Raises InputError if the output cannot be opened."""
        self.ear.tap = self.monitor_output = None
        if self._monitor:
            self._monitor.close()
        self._monitor = None
        if output is not None:
            self._monitor = Monitor(output)
            self.ear.tap, self.monitor_output = self._monitor.feed, output

    def close(self) -> None:
        self.monitor(None)
        self.loudspeaker.close()
        self.ear.close()
