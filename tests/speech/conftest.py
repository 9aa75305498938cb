from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
import soundfile

from pentogame.speech.clock import SessionClock
from pentogame.speech.ear import Ear
from pentogame.speech.moonshine.recogniser import Moonshine
from pentogame.speech.recogniser import Transcription
from pentogame.speech.sources import FileSource, MicrophoneSource
from pentogame.speech.status import EarStatus
from pentogame.speech.vosk_recogniser import Vosk
from pentogame.words.tokens import Token
from tests.support.speech_models import user_home  # noqa: F401
from tests.support.virtual_microphone import (
    microphone,  # noqa: F401
    wait_until,
)
from tests.support.voices import RATE, korean_model, require  # noqa: F401


@pytest.fixture(scope="session")
def moonshine():
    require(find_spec("moonshine_voice"), "Moonshine, which has no wheel for this computer")
    return Moonshine()


@pytest.fixture(scope="session")
def vosk(korean_model):  # noqa: F811
    return Vosk(korean_model)


class Counter:
    """A recogniser that costs nothing: it hears one word in each 0.3 s. It can be made to fail."""

    longest_stretch = 5.0

    def __init__(self):
        self.broken, self.guesses = False, 0

    def interval(self, seconds):
        return 0.2

    def expect(self, hints):
        pass

    def begin(self, after_unclear=False):
        return self

    def reload(self):
        self.broken = False

    def partial(self, audio):
        self.guesses += 1
        return [token.text for token in self.final(audio).words]

    at_pause = partial

    def final(self, audio):
        if self.broken:
            raise RuntimeError("out of memory")
        count = int(len(audio) / RATE / 0.3)
        return Transcription([Token(f"word{index}") for index in range(count)])


@pytest.fixture
def counter():
    return Counter()


class Listening:
    def __init__(self, source, recogniser, recording):
        self.clock, self.news, self.recording = SessionClock(), [], recording
        source = FileSource(source) if isinstance(source, Path) else MicrophoneSource(source)
        self.ear = Ear(source, recogniser, self.clock, self.news.append)
        self.ear.start()
        self.first_sample = self.ear.record_to(recording)

    def of(self, *kinds):
        return [item for item in self.news if isinstance(item, kinds)]

    def wait_for(self, kind):
        return wait_until(lambda: [s for s in self.of(EarStatus) if s.kind == kind], kind)[0]

    def recorded_onset(self):
        samples, rate = soundfile.read(self.recording)
        assert rate == RATE
        return self.first_sample + np.flatnonzero(abs(samples) > 0.02)[0] / RATE


@pytest.fixture
def listen(tmp_path):
    opened = []

    def start(source, recogniser):
        opened.append(Listening(source, recogniser, tmp_path / "audio.wav"))
        return opened[-1]

    yield start
    for listening in opened:
        listening.ear.close()
