from functools import partial
from pathlib import Path

import pytest

from pentogame.errors import InputError
from pentogame.speech import microphones


@pytest.fixture(autouse=True)
def desk(monkeypatch, tmp_path):
    """Stands in for the computer's microphones, and hides any speech models that it has."""

    class Desk:
        def __init__(self):
            self.plugged, self.open = ["Headset", "Webcam"], []

    class Meter:
        level = 0.5

        def __init__(self, name):
            if not desk.plugged:
                raise InputError("No microphone was found.")
            self.close = partial(desk.open.remove, name)
            desk.open.append(name)

    desk = Desk()
    monkeypatch.setattr(microphones, "list_microphones", lambda: desk.plugged)
    monkeypatch.setattr(microphones, "LevelMeter", Meter)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.delenv("VOSK_MODEL_PATH", raising=False)
    return desk
