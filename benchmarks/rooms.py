"""Two partners at other computers: delays, alignment, cuts and kills, and two recognisers.

    python -m benchmarks.rooms [pick] [voice] [alignment] [faults] [recognisers] [--faults N]

The host and each guest are the real commands, as processes with real windows (off screen) and a
PulseAudio server each. They meet through a proxy on loopback that delays and cuts. Only the 30
minutes of `alignment` run in simulated time.
"""

import argparse
import os
import subprocess
import tempfile
import threading
import time
from collections import Counter
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np
import soundfile
from scipy.signal import correlate

from pentogame.game import events as ev
from pentogame.records.log import read_log
from tests.support.computers import PEOPLE, Rooms
from tests.support.drifting import misplacement
from tests.support.pairs import write_pair_study
from tests.support.virtual_microphone import wait_until
from tests.support.voices import JOHN, LJSPEECH, RATE, noise, say, silence

PERIOD = 30011
FAULTS = ("reset", "silence", "reset", "silence", "guest killed", "host killed")
SENTENCES = (
    "it is the red one that looks like a cross near the top",
    "do you mean the long blue piece to the left of it",
    "no a little further down beside the green corner",
    "I think I have it now the one like a staircase",
)


def study_in(folder, **options):
    return write_pair_study(
        Path(tempfile.mkdtemp(dir=folder)), {"tentative_picks": "shown"}, **options
    )


def spread(seconds):
    median, high, most = np.percentile(seconds, [50, 95, 100]) * 1000
    return f"median {median:.1f} ms, p95 {high:.1f} ms, most {most:.1f} ms (n = {len(seconds)})"


def pick(folder, _):
    """From the matcher's click to the end of the describer's painting it."""
    for guests in (PEOPLE, ("partner",)):
        with Rooms(study_in(folder), guests=guests) as rooms:
            rooms.begin_trials()
            describer, matcher = (rooms[seat] for seat in PEOPLE)
            describer.watch_marks()
            pieces = cycle(matcher.trial()["pieces"])
            delays = []
            for _ in range(100):
                piece = next(pieces)
                clicked = matcher.choose(piece)
                time.sleep(0.15)
                delays.append(describer.until("painted", piece) - clicked)
        print(f"A pick, guest to {'guest' if len(guests) > 1 else 'host'}: {spread(delays)}")


class Onsets:
    """When bursts begin in a sink, by none of the program's own audio code."""

    def __init__(self, microphone, sink):
        command = f"parec -d {sink}.monitor --format=float32le --rate={RATE} --channels=1"
        self.process = subprocess.Popen(
            [*command.split(), "--latency-msec=5"],
            stdout=subprocess.PIPE,
            env=os.environ | microphone.environment,
        )
        self.times = []
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        while block := self.process.stdout.read(4 * 80):
            now = time.perf_counter()
            loud = np.abs(np.frombuffer(block, "<f4")).max() > 0.1
            if loud and (not self.times or now > self.times[-1] + 0.5):
                self.times.append(now)


def bursts(count):
    return np.concatenate(
        [part for seed in range(count) for part in (noise(0.05, 0.2, seed), silence(0.7))]
    )


def voice(folder, _):
    """From one guest's room to the other's headphones, less the mean delay of each hop."""
    for guests, delay, jitter in ((PEOPLE, 0, 0), (PEOPLE, 0.04, 0.02), (PEOPLE[:1], 0.04, 0.02)):
        hearer = "partner" if "partner" in guests else "host"
        with Rooms(study_in(folder), delay, jitter, guests) as rooms:
            rooms.begin_trials()
            mouth = Onsets(rooms.microphones["participant"], "room")
            ear = Onsets(rooms.microphones[hearer], "headphones")
            time.sleep(3)
            rooms.microphones["participant"].play(bursts(40))
            for each in (mouth, ear):
                each.process.kill()
        delays = [heard - max(said for said in mouth.times if said < heard) for heard in ear.times]
        network = f"{delay * 1000:.0f} ± {jitter * 1000:.0f} ms a hop"
        beyond = np.array(delays) - len(guests) * delay
        print(f"Mouth to the {hearer}'s ear, beyond {network}: {spread(beyond)} of 40")


def alignment(folder, _):
    ends = []
    worst = []
    for seed in range(3):
        one, _ = misplacement(1800, 100, 100, seed=2 * seed)
        other, _ = misplacement(1800, -100, -100, seed=2 * seed + 1)
        apart = np.abs(
            np.interp(*(np.linspace(0, 1, len(each)) for each in (one, other)), other) - one
        )
        ends.append(apart[-1])
        worst.append(apart[len(apart) // 180 :].max())
    print(
        f"Simulated, two guests at +100 and -100 ppm, worst of 3: {max(ends) * 1000:.1f} ms apart "
        f"after 30 minutes, and at most {max(worst) * 1000:.1f} ms from 10 s on"
    )
    with Rooms(study_in(folder, language="de"), 0.04, 0.02, one_room=True) as rooms:
        rooms.begin_trials()
        time.sleep(5)
        rooms.microphones["participant"].play(bursts(60))
    first, second = recordings = read_log(rooms.folder).state.audio
    one, other = (soundfile.read(rooms.folder / each.file)[0] for each in recordings)
    apart = []
    for start in range(0, min(len(one), len(other)) - RATE, RATE):
        parts = (one[start : start + RATE], other[start : start + RATE])
        if min(np.abs(part).max() for part in parts) > 0.1:
            lag = (correlate(*parts).argmax() - RATE + 1) / RATE
            apart.append(abs(lag + first.start - second.start))
    print(f"Real, two guests who hear one room for 45 s, with no drift: {spread(apart)}")


def breaks(folder, audio):
    """Where a recording of the counting signal skips, and how many seconds of it are missing.

    Steering moves the count by a sample or two. A repeated stretch shows as a long skip.
    """
    samples = soundfile.read(folder / audio.file, dtype="int16")[0].astype(int)
    places = np.flatnonzero(samples)
    steps = np.diff(samples[places]) % PERIOD
    found = [
        (
            audio.start + places[index] / RATE,
            max(steps[index], places[index + 1] - places[index]) / RATE,
        )
        for index in np.flatnonzero(steps > 8)
    ]
    return found, audio.start + (places[-1] + 1) / RATE


def faults(folder, count):
    """A mark is clicked just before each fault, and in a silent cut also during it."""
    chance = Random(1)
    counter = (1 + np.arange(RATE * 12 * count) % PERIOD).astype("f4") / 32768
    suffered = []
    expected = []
    under_way = 0
    with Rooms(study_in(folder, language="de"), 0.01, 0.005) as rooms:
        rooms.begin_trials()
        for seat in PEOPLE:
            rooms.microphones[seat].play(counter, wait=False)
        pieces = cycle(range(15))
        time.sleep(2)

        def mark():
            piece = rooms["partner"].until("trial")["pieces"][next(pieces)]
            rooms["partner"].choose(piece)
            expected.append(piece)

        for kind, _ in zip(cycle(FAULTS), range(count)):
            mark()
            time.sleep(chance.uniform(0, 0.06))
            victim = "host" if kind == "host killed" else chance.choice(PEOPLE)
            suffered.append((kind, victim, rooms.host.now()))
            if kind.endswith("killed"):
                rooms[victim].kill()
                restart(rooms, victim)
            else:
                rooms.wire.cut(silently=kind == "silence")
                if kind == "silence":
                    mark()
                for seat in PEOPLE:
                    wait_until(lambda seat=seat: "Pause" in rooms[seat].text(), "the pause")
                time.sleep(chance.uniform(0, 0.5))
                rooms.wire.mend()
            time.sleep(0.3)
            for seat in PEOPLE:
                rooms[seat].until("trial")
            time.sleep(chance.uniform(0.7, 1.2))
            if kind == "host killed" and marks_in(rooms.folder) == expected[:-1]:
                under_way += bool(expected.pop())
            assert marks_in(rooms.folder) == expected, f"after {kind}"
            assert all(rooms[seat].marks() == expected for seat in PEOPLE), f"after {kind}"
        rooms.host.stop()
        wait_until(lambda: not list(rooms.folder.parents[1].rglob("*.pcm")), "empty spools")
    print(f"Faults: {dict(Counter(kind for kind, _, _ in suffered))}")
    print(f"{len(expected)} marks are in the log and on both screens, each once and in order")
    print(
        f"{under_way} more were clicked within 60 ms before the host was killed, and are in neither"
    )
    report_sound(rooms.folder, suffered)


def restart(rooms, victim):
    if victim != "host":
        rooms.start(victim, "join")
        return
    rooms.start_host("--participant", "P001")
    rooms.host.until("start", *PEOPLE)
    while not rooms.host.end_pause():
        time.sleep(0.3)


def marks_in(folder):
    return [each.piece for each in read_log(folder).events if isinstance(each, ev.Selected)]


def report_sound(folder, suffered):
    log = read_log(folder)
    resumed = [each.t for each in log.events if isinstance(each, ev.Resumed)]
    lost = {kind: [0.0] for kind in FAULTS}
    down = []
    for audio in log.state.audio:
        seat = PEOPLE[audio.by == "listener"]
        found, end = breaks(folder, audio)
        for moment, seconds in found:
            kind, victim, when = max(
                (each for each in suffered if each[2] < moment + 0.5),
                key=lambda each: each[2],
                default=("reset", "", 0),
            )
            if (kind, victim) == ("guest killed", seat) and moment < when + 0.5:
                lost[kind].append(max(when - moment, 0))
                down.append(seconds)
            elif (
                kind != "host killed"
                or not audio.start > when
                or moment > min(t for t in resumed if t > audio.start)
            ):
                lost[kind].append(
                    seconds
                )  # and not the pause of a resumed session, which is private
        kills = [when for kind, _, when in suffered if kind == "host killed" and when > audio.start]
        lost["host killed"].append(max(min(kills, default=0) - end, 0))
    for kind, seconds in lost.items():
        print(f"Sound lost to one fault, {kind}: at most {max(seconds):.3f} s")
    print(f"A killed guest recorded again after {max(down, default=0):.1f} s at most")


def recognisers(folder, _):
    """Both talk at once for a minute, with 0.7 s between sentences."""
    talk = [
        np.concatenate(
            [part for text in order * 12 for part in (say(text, voice=name), silence(0.7))]
        )
        for name, order in ((JOHN, SENTENCES[:2]), (LJSPEECH, SENTENCES[2:]))
    ]
    with Rooms(study_in(folder)) as rooms:
        rooms.begin_trials()
        for seat, sound in zip(PEOPLE, talk, strict=True):
            rooms.microphones[seat].play(sound, wait=False)
        lags = []
        for _ in range(240):
            time.sleep(0.25)
            lags.append(rooms.host.lags())
        log = read_log(rooms.folder)
    troubles = [each.kind for each in log.events if isinstance(each, ev.Notice)]
    for seat, own in zip(PEOPLE, np.transpose(lags), strict=True):
        print(
            f"The {seat}'s recogniser lags: {spread(own)}; last 10 s, most {own[-40:].max():.2f} s"
        )
    print(
        f"Tokens: {dict(Counter(step.by for step in log.state.round.steps))}; notices: {troubles}"
    )


def main():
    parts = {part.__name__: part for part in (pick, voice, alignment, faults, recognisers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--faults", type=int, default=100)
    options = parser.parse_args()
    os.environ["QT_LOGGING_RULES"] = "default.warning=false"
    for name in options.parts or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](folder, options.faults)
        print(f"Load average: {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores", flush=True)


if __name__ == "__main__":
    main()
