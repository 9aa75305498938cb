"""How far a listening trial's logged sound onset lies from a loopback recording of it.

    python -m benchmarks.onset [--trials N] [--alone]

Real listening rounds play a burst of noise through a private PulseAudio server. The burst is
found by cross-correlation in two recordings of the server's output. `parec` makes one, in small
blocks that are timed as they arrive. The other is a session's own, through its microphone.
`parec` makes the server work in small blocks too, so `--alone` measures without it.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

import numpy as np
import soundfile
from scipy.signal import correlate

from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.scene.boards import BOARDS
from pentogame.session.commands import ReportShown
from pentogame.session.journal import Journal
from pentogame.session.rounds.listening import ListeningRound
from pentogame.speech.clock import SessionClock
from pentogame.speech.ear import Ear
from pentogame.speech.loudspeaker import Loudspeaker
from pentogame.speech.samples import RATE
from pentogame.speech.sound_files import check_stimulus
from pentogame.speech.sources import MicrophoneSource
from tests.support.virtual_microphone import VirtualMicrophone

PREVIEW = 0.5


class Loopback:
    """Records the server's output with none of the program's own audio code."""

    def __init__(self, clock: SessionClock) -> None:
        command = f"parec -d room.monitor --format=float32le --rate={RATE} --channels=1"
        self._process = subprocess.Popen(
            [*command.split(), "--latency-msec=5"], stdout=subprocess.PIPE, bufsize=0
        )
        self._clock = clock
        self._bytes = bytearray()
        self._origins: list[tuple[float, float]] = []
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def samples(self) -> np.ndarray:
        return np.frombuffer(self._bytes, "<f4", len(self._bytes) // 4)

    def start_as_seen_at(self, moment: float) -> float:
        """The time of the first sample, by the blocks that arrived around this moment."""
        return np.median([start for arrived, start in self._origins if abs(arrived - moment) < 0.2])

    def close(self) -> None:
        self._process.kill()
        self._process.wait()

    def _read(self) -> None:
        while block := self._process.stdout.read(65536):
            arrived = self._clock.now()
            self._bytes += block
            self._origins.append((arrived, arrived - len(self._bytes) / 4 / RATE))


def play_trial(journal: Journal, loudspeaker: Loudspeaker, sound: Path) -> Round:
    number = len(journal.state.rounds) + 1
    scene = BOARDS["pentomino"].deal(Random(number))
    stimulus = ev.Stimulus(sound=sound.name, sound_sha256=check_stimulus(sound), preview=PREVIEW)
    trial = ev.Trial(number=number, condition="", stimulus=stimulus, time_limit=0.4)
    journal.emit(
        ev.RoundStarted(
            round=number, scene=scene, target=scene.ids[0], describer="computer", trial=trial
        )
    )
    runner = ListeningRound(journal, loudspeaker, sound)
    runner.command(ReportShown(round=number, what="board", at=journal.now()))
    while not journal.round.outcome:
        time.sleep(0.03)
        runner.tick()
    return journal.round


def measure(folder: Path, trials: int, alone: bool) -> dict[str, list[float]]:
    """For each trial, the logged onset less the onset by each other account."""
    burst = np.random.default_rng(0).uniform(-0.3, 0.3, RATE // 10)
    soundfile.write(folder / "burst.wav", burst, RATE)
    clock = SessionClock()
    journal = Journal(None, clock.now)
    journal.emit(ev.SessionStarted(kind="study", language="en"))
    ear = Ear(MicrophoneSource(None), None, clock, lambda news: None, "speaker")
    ear.start()
    with closing(ear), closing(Loudspeaker(None)) as loudspeaker, ExitStack() as stack:
        loopback = None if alone else stack.enter_context(closing(Loopback(clock)))
        time.sleep(2.5)  # an idle server takes up to two seconds to answer
        start = ear.record_to(folder / "loopback.wav")
        rounds = [play_trial(journal, loudspeaker, folder / "burst.wav") for _ in range(trials)]
        time.sleep(0.5)
    recording, _ = soundfile.read(folder / "loopback.wav")
    errors = defaultdict(list)
    for played in rounds:
        logged = played.onset("sound")
        if loopback:
            looped = found_at(burst, loopback.samples, loopback.start_as_seen_at(logged), logged)
            errors["loopback"].append(logged - looped)
        errors["session's recording"].append(logged - found_at(burst, recording, start, logged))
        errors["planned"].append(logged - played.onset("board") - PREVIEW)
    return errors


def found_at(burst: np.ndarray, recording: np.ndarray, start: float, near: float) -> float:
    first = max(round((near - start - 0.4) * RATE), 0)
    match = correlate(recording[first : first + RATE], burst, mode="valid")
    if match.max() < 0.3 * burst @ burst:
        sys.exit(f"The burst at {near:.1f} s is not in the recording.")
    return start + (first + match.argmax()) / RATE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=40)
    parser.add_argument("--alone", action="store_true")
    options = parser.parse_args()
    with closing(VirtualMicrophone()) as server, tempfile.TemporaryDirectory() as folder:
        os.environ.update(server.environment)
        server.start()
        errors = measure(Path(folder), options.trials, options.alone)
    for name, seconds in errors.items():
        ms = 1000 * np.array(seconds)
        print(
            f"logged - {name}: median {np.median(ms):+.1f} ms, SD {ms.std():.1f}, "
            f"from {ms.min():+.1f} to {ms.max():+.1f}, in {len(ms)} trials"
        )


if __name__ == "__main__":
    main()
