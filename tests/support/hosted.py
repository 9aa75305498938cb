"""A hosted session and its guests in one process, with no windows and no sound devices."""

import time

import numpy as np
import soundfile

from pentogame.link.addresses import Address
from pentogame.records.log import read_log
from pentogame.session import commands
from pentogame.session.host import Host
from pentogame.session.protocol import Mirror
from pentogame.session.rooms import messages
from pentogame.session.rooms.hosting.lobby import Lobby
from pentogame.session.rooms.joining.guest import Guest, Invitation
from pentogame.session.rooms.joining.locker import Locker
from pentogame.session.study.setup import StudySetup
from pentogame.speech.placing import AudioBlock
from pentogame.speech.samples import RATE
from pentogame.study.file.reading import read_study
from tests.support.connected import Connected
from tests.support.virtual_microphone import wait_until
from tests.support.wire import Wire


def counted(first, count):
    """16-bit samples that are never zero, and that say where they belong."""
    return 1 + np.arange(first, first + count) % 30011


class CountingSource:
    kind = "mic"
    name = "counter"
    lost = False

    def open(self, clock, tell):
        self._clock = clock
        self._position = round(clock.now() * RATE)

    def read(self):
        block = AudioBlock(self._position, (counted(self._position, 256) / 32768).astype("f4"))
        self._position = block.end
        time.sleep(max(block.end / RATE - self._clock.now(), 0))
        return [block]

    def close(self):
        return []


def holes(folder, audio):
    """The silent spans of a `CountingSource`'s recording. All else must be in its place."""
    samples, _ = soundfile.read(folder / audio.file, dtype="int16")
    first = round(audio.start * RATE)
    assert ((samples == counted(first, len(samples))) | (samples == 0)).all()
    edges = np.flatnonzero(np.diff(samples == 0, prepend=False, append=False))
    return ((edges.reshape(-1, 2) + first) / RATE).tolist(), (first + len(samples)) / RATE


class Visitor(Guest):
    """Notes all that it is sent, and plays nothing."""

    def __init__(self, seat, address, code=None):
        super().__init__(Locker(seat), Invitation(address, code), make_source=CountingSource)
        self.received = []
        self._mirror = (None, None)
        self.start()

    def _take(self, message, payload):
        self.received.append((message, payload))
        if not isinstance(message, messages.Voice | messages.Play):
            super()._take(message, payload)

    def sent(self, kind):
        return [(each, payload) for each, payload in list(self.received) if isinstance(each, kind)]

    @property
    def mirror(self):
        relay = wait_until(lambda: self.relay, "a session")
        if self._mirror[0] is not relay:
            self._mirror = (relay, Mirror(relay.exchange))
        self._mirror[1].refresh()
        return self._mirror[1]

    @property
    def state(self):
        return self.mirror.state


class Hosted:
    def __init__(self, study):
        self.file = read_study(study)
        self.lobby = Lobby(self.file, Address("127.0.0.1", 0))
        self.wire = Wire(self.lobby.door.address)
        self.guests = {}
        self.wizard = None

    def knock(self, seat):
        self.guests[seat] = Visitor(seat, self.wire.address, self.lobby.door.guard.code)
        return self.guests[seat]

    def admit(self, seat):
        guest = self.knock(seat)
        wait_until(lambda: self.lobby.applicants, "a knock")[0].admitted = True
        wait_until(lambda: guest.phase == "seated" and self.lobby.seats[seat].connected, "a seat")
        return guest

    def start(self, hear=False):
        partner = "P2" if self.file.study.has_partners else None
        setup = StudySetup(
            self.file.path, "P1", partner=partner, guests=self.lobby.guests, hear=hear
        )
        self.wizard = Connected(host=Host(setup), role="wizard")
        self.wizard.start()
        wait_until(lambda: self.all_present or self.wizard.failure, "the guests to catch up", 60)
        assert not self.wizard.failure

    @property
    def all_present(self):
        return all(seat.present for seat in self.lobby.guests.values())

    @property
    def stage(self):
        return self.wizard.state.study.stage

    @property
    def log(self):
        return read_log(self.wizard.folder)

    def leave(self):
        stage = wait_until(lambda: self.stage, "a stage")
        self.wizard.send(commands.Leave(stage=stage))
        wait_until(lambda: self.stage != stage, f"the end of {stage}")

    def consent(self):
        self.leave()
        for seat, guest in self.guests.items():
            if seat != "wizard":
                guest.mirror.send(commands.Consent(research=True, share_audio=False))
        wait_until(lambda: self.stage == "after-consent", "consent")

    def go_to_trials(self):
        while self.stage != "trials":
            self.leave()
        for guest in self.guests.values():
            wait_until(lambda guest=guest: guest.state.round, "the first trial")

    def close(self):
        if self.wizard:
            self.wizard.close()
        self.lobby.close()
        for guest in self.guests.values():
            guest.close()
        self.wire.close()
