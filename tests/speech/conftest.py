from importlib.util import find_spec

import pytest

from pentogame.speech.moonshine import Moonshine
from pentogame.speech.vosk_recogniser import Vosk
from pentogame.words.tokens import Token
from tests.support.speech_models import user_home  # noqa: F401
from tests.support.virtual_microphone import microphone  # noqa: F401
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

    def begin(self):
        return self

    def reload(self):
        self.broken = False

    def partial(self, audio):
        self.guesses += 1
        return [token.text for token in self.final(audio)]

    def final(self, audio):
        if self.broken:
            raise RuntimeError("out of memory")
        return [Token(f"word{index}") for index in range(int(len(audio) / RATE / 0.3))]


@pytest.fixture
def counter():
    return Counter()
