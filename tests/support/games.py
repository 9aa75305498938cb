"""A live game that listens to the virtual microphone with the real recogniser."""

import soundfile

from pentogame.game import events as ev
from pentogame.records.log import read_log
from pentogame.session.play.setup import GameSetup
from tests.support.connected import Connected
from tests.support.virtual_microphone import wait_for_sound, wait_until


class HeardGame:
    def __init__(self, out, **choices):
        self.live = Connected(GameSetup(seed=4, out=out, **choices))
        self.live.start()
        self.until(lambda state: state.round)
        assert self.state.input.source == "mic", self.state.notice
        wait_for_sound(self.live.folder)

    @property
    def state(self):
        return self.live.state

    def until(self, condition):
        wait_until(lambda: self.live.failure or condition(self.state), "the game", 60)
        assert not self.live.failure
        return self.state

    def until_heard(self, word):
        return self.until(lambda state: word in state.round.tokens)

    def until_told(self, words):
        """The latest notice is the one that the window shows."""
        return self.until(lambda state: state.notice and words in state.notice.message)

    def recorded(self):
        return soundfile.read(self.live.folder / "audio.wav", dtype="float32")

    def gaps(self):
        events = read_log(self.live.folder).events
        return [event for event in events if isinstance(event, ev.Notice) and event.kind == "gap"]
