"""Opening and seeking in long sessions, through the real window.

python -m benchmarks.replay

The sessions repeat the demo's rounds and sound. The ten hours take 1.2 GB of temporary files.
"""

import os
import random
import resource
import statistics
import sys
import tempfile
import time
import wave
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from math import ceil
from multiprocessing import get_context
from pathlib import Path

from pentogame.game import events as ev
from pentogame.game.events import RoundEvent
from pentogame.locations import demo_session
from pentogame.records.log import read_log, write_log

SEEKS = 200


def shifted(event, seconds, rounds):
    def later(token):
        return replace(token, start=token.start + seconds, end=token.end + seconds)

    changes = {"t": round(event.t + seconds, 3), "round": event.round + rounds}
    if isinstance(event, ev.TokenAdded):
        changes["token"] = later(event.token)
    elif isinstance(event, ev.TokensCommitted):
        changes["tokens"] = tuple(map(later, event.tokens))
    return event.model_copy(update=changes)


def write_session(folder, hours, with_audio):
    demo = read_log(demo_session())
    with wave.open(str(demo.folder / "audio.wav")) as file:
        wav_format = file.getparams()
        seconds = ceil(demo.state.time)
        sound = file.readframes(wav_format.nframes).ljust(seconds * 32000, b"\0")[: seconds * 32000]
    repeats = round(hours * 3600 / seconds)
    rounds = len(demo.state.rounds)
    played = [event for event in demo.events if isinstance(event, RoundEvent)]

    def events():
        yield demo.header
        yield from demo.state.audio if with_audio else ()
        for repeat in range(repeats):
            yield from (shifted(event, repeat * seconds, repeat * rounds) for event in played)

    folder.mkdir()
    write_log(folder, events())
    if with_audio:
        with wave.open(str(folder / "audio.wav"), "wb") as file:
            file.setparams(wav_format)
            for _ in range(repeats):
                file.writeframesraw(sound)


def measure(folder):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from pentogame.ui.replay.window import ReplayWindow
    from pentogame.ui.widgets.theme import follow_system_theme

    def timed(action):
        start = time.process_time()
        action()
        app.processEvents()  # which paints
        return time.process_time() - start

    def open_window():
        window = ReplayWindow(folder)
        windows.append(window)
        window.resize(1350, 700)
        window.show()
        while window.currentWidget() is not window.page:
            app.processEvents()
            time.sleep(0.02)

    def seek():
        stage.seek(rng.uniform(0, stage.playhead.duration))

    app = QApplication([])
    windows = []
    rng = random.Random(0)
    follow_system_theme(app)
    opening = timed(open_window)
    stage = windows[0].page.stage
    seeks = sorted(1000 * timed(seek) for _ in range(SEEKS))
    overview = timed(lambda: stage.timeline.zoom(1e-9))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    seekable_log = stage.playhead.seekable_log
    windows[0].close()
    sizes = len(seekable_log.times), len(seekable_log.rounds)
    return (*sizes, opening, statistics.median(seeks), seeks[-1], 1000 * overview, megabytes)


def main():
    names = ("events", "rounds", "open s", "seek ms", "worst ms", "whole ms", "peak MB")
    print(f"{'':16}", *(f"{name:>9}" for name in names))
    results = {}
    cases = {"1 h, no audio": (1, False), "1 h": (1, True), "10 h": (10, True)}
    for name, case in cases.items():
        with (
            tempfile.TemporaryDirectory() as scratch,
            ProcessPoolExecutor(1, get_context("spawn")) as fresh,
        ):
            folder = Path(scratch) / "session"
            write_session(folder, *case)
            results[name] = fresh.submit(measure, folder).result()
        events, rounds, *costs = results[name]
        print(f"{name:16} {events:9,} {rounds:9,}", *(f"{cost:9.2f}" for cost in costs), flush=True)
    ratios = (ten / one for one, ten in zip(results["1 h"], results["10 h"], strict=True))
    print(f"{'10 h / 1 h':16}", *(f"{ratio:9.1f}" for ratio in ratios))


if __name__ == "__main__":
    main()
