"""A running session, reached as a window reaches it."""

from pentogame.session.host import Host
from pentogame.session.protocol import Mirror


class Connected:
    def __init__(self, setup=None, role="player", host=None):
        self.host = host or Host(setup)
        self.mirror = Mirror(self.host.connect(role))
        self.start = self.host.start
        self.close = self.host.close
        self.send = self.mirror.send
        self.now = self.host.clock.now

    def _fresh(self):
        self.mirror.refresh()
        return self.mirror

    @property
    def state(self):
        return self._fresh().state

    @property
    def failure(self):
        return self._fresh().failure

    @property
    def learnt(self):
        return self._fresh().learnt

    @property
    def recording(self):
        return self._fresh().gauges.recording

    @property
    def folder(self):
        return self.host.folder


def game_in(window):
    """The game that a window is playing, or last played."""
    return Connected(host=window.host)


def committed(played):
    """How many of a round's tokens are final."""
    return sum(step.final for step in played.steps)
