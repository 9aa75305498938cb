"""Time and peak memory of `pentogame evaluate --test`, on Linux or macOS.

    python benchmarks/evaluation.py sessions/take sessions/takecv sessions/hawkins

Each folder holds one imported corpus. Every fourth speaker is tested and the rest are trained
on. The goal is under 30 s and 1 GB. On a busy machine, go by the processor's time.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from pentogame.records.examples import speaker_of
from pentogame.records.folders import find_sessions
from pentogame.records.log import read_log
from pentogame.resolve.registry import RESOLVER_NAMES

RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def split(corpus: Path) -> list[str]:
    """The arguments that name the training and the test sessions."""
    speakers = {folder: speaker_of(read_log(folder)) for folder in find_sessions([corpus])}
    tested = sorted(set(speakers.values()))[::4]
    return [f"--test={f}" if speaker in tested else str(f) for f, speaker in speakers.items()]


def measure(arguments: list[str]) -> tuple[int, float, float, float]:
    """Rounds tested, seconds by the clock, seconds of processor time, and megabytes."""
    command = [sys.executable, "-m", "pentogame", "evaluate", "--json", *arguments]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)  # a single fold runs in this one process
    seconds = time.perf_counter() - start
    if status:
        sys.exit("pentogame evaluate failed")
    megabytes = usage.ru_maxrss * RSS_UNIT / 1e6
    return json.loads(output)["rounds"], seconds, usage.ru_utime + usage.ru_stime, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--resolver", action="append", choices=RESOLVER_NAMES)
    given = parser.parse_args()
    print(f"{'corpus':12}{'resolver':10}{'tested':>8}{'clock s':>9}{'cpu s':>8}{'peak MB':>9}")
    for corpus in given.corpora:
        sessions = split(corpus)
        for resolver in given.resolver or RESOLVER_NAMES:
            rounds, clock, cpu, peak = measure([*sessions, "--resolver", resolver])
            figures = f"{rounds:8,}{clock:9.1f}{cpu:8.1f}{peak:9.0f}"
            print(f"{corpus.name:12}{resolver:10}{figures}", flush=True)


if __name__ == "__main__":
    main()
