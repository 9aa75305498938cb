import pytest

from tests.support.games import HeardGame
from tests.support.virtual_microphone import microphone  # noqa: F401


@pytest.fixture
def start(tmp_path):
    """Starts a game that listens to the default microphone."""
    games = []

    def start():
        games.append(HeardGame(tmp_path / "games"))
        return games[-1]

    yield start
    for game in games:
        game.live.close()
