"""Has the real game, window and all, hear a programme in real time."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.live.programmes import Programme
from benchmarks.live.trace import Trace
from pentogame.speech.samples import RATE


@dataclass(frozen=True)
class Played:
    trace: Trace
    launch_seconds: float
    stalls: list[tuple[float, str]]
    """Long gaps between the ticks of a 5 ms timer, each with what the window was doing."""
    megabytes: list[tuple[float, float]]
    peak_megabytes: float


def play(programme: Programme) -> Played:
    with tempfile.TemporaryDirectory() as name:
        sound = Path(name) / "programme.wav"
        with soundfile.SoundFile(sound, "w", RATE, 1) as file:
            for samples in programme.sound():
                file.write(samples)
        launched = time.time()
        notes = _run_probe(programme, sound)
        ((recorded_from, folder, peak),) = notes["ended"]
        origin = recorded_from + _onset(Path(folder) / "audio.wav") - _onset(sound)
    painted, cpu, memory = (
        [(moment - origin, value) for moment, value in notes[kind]]
        for kind in ("painted", "cpu", "memory")
    )
    launch = notes["responds"][0][0] - launched
    return Played(Trace(programme, painted, cpu), launch, notes["stall"], memory, peak)


def _run_probe(programme: Programme, sound: Path) -> dict[str, list]:
    command = [sys.executable, "-m", "benchmarks.live.probe", "--input", str(sound), "--seed", "1"]
    command += ["--board", programme.board, "--rounds", "10000", "--engine", "moonshine"]
    environment = os.environ | {"PENTOGAME_HOME": str(sound.parent)}
    environment.pop("OPENBLAS_NUM_THREADS", None)  # a player has not set it
    if not environment.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        environment.setdefault("QT_QPA_PLATFORM", "offscreen")
    silent = (start for start, passage in programme.timed() if not passage.words)
    plan = {"seconds": programme.seconds, "silent_from": next(silent, programme.seconds)}
    done = subprocess.run(
        [*command, "--out", str(sound.parent)],
        input=json.dumps(plan | {"skips": programme.skips}),
        capture_output=True,
        text=True,
        cwd=Path(__file__).parents[2],
        env=environment,
        check=False,
    )
    notes = defaultdict(list)
    for kind, *fields in map(json.loads, done.stdout.splitlines()):
        notes[kind].append(tuple(fields))
    if not notes["ended"]:
        raise RuntimeError(f"The game stopped before the end of its sound.\n{done.stderr}")
    return notes


def _onset(path: Path) -> float:
    """The first sound, by which the recording tells where the file lay on the game's clock."""
    samples, _ = soundfile.read(path, 10 * RATE)
    return float(np.flatnonzero(samples)[0] / RATE)
