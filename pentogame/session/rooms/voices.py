"""Lets the people of a session hear each other, for as long as they are recorded."""

from collections.abc import Callable, Mapping
from functools import partial

from pentogame.errors import InputError
from pentogame.game.events import Person
from pentogame.session.journal import Journal
from pentogame.session.microphone import Microphone
from pentogame.session.protocol import SPEAKER_OF
from pentogame.session.study.setup import StudySetup
from pentogame.speech.loudspeaker import Monitor
from pentogame.speech.samples import Samples


class Voices:
    """It runs on the session's thread."""

    def __init__(
        self, setup: StudySetup, microphones: Mapping[Person, Microphone], journal: Journal
    ) -> None:
        self._setup = setup
        self._microphones = microphones
        self._journal = journal
        self._monitors: list[Monitor] = []
        self._connected = False

    def step(self) -> None:
        wanted = all(microphone.recording for microphone in self._microphones.values())
        if wanted and not self._connected:
            self._connect()
        elif self._connected and not wanted:
            self.close()

    def close(self) -> None:
        self._connected = False
        for microphone in self._microphones.values():
            microphone.ear.hearers = ()
        while self._monitors:
            self._monitors.pop().close()

    def _connect(self) -> None:
        self._connected = True
        setup = self._setup
        for person, microphone in self._microphones.items():
            hearers: list[Callable[[Samples], None]] = [
                partial(seat.hear, person)
                for name, seat in setup.guests.items()
                if SPEAKER_OF.get(name) != person
            ]
            for other, output in setup.outputs.items():
                if other != person and (monitor := self._monitor_on(output)):
                    hearers.append(monitor.feed)
            microphone.ear.hearers = tuple(hearers)
            if setup.prompt_output and not setup.outputs and "wizard" not in setup.guests:
                microphone.send_to(setup.prompt_output)  # only the console is at this computer

    def _monitor_on(self, output: str | None) -> Monitor | None:
        try:
            self._monitors.append(Monitor(output))
        except InputError as error:
            self._journal.notice("no-sound", f"The other person cannot be heard here. {error}")
            return None
        return self._monitors[-1]
