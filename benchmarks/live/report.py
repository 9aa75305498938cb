"""Measures the game beside the bare recogniser, and prints the table."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.live import programmes
from benchmarks.live.bare import hear_bare
from benchmarks.live.game import Played, play
from benchmarks.live.trace import Trace
from benchmarks.voice.material import TUNING_VOICES
from tests.support.voices import HELD_OUT

Row = tuple[str, str, str, str, str]

_PHASES = {"play": "in play", "loading": "while models load", "screens": "on other screens"}


def print_report(corpora: Path, soak_minutes: float) -> None:
    """Takes about six minutes, and then the soak's, if that is not 0."""
    _print([("Measure", "Ours", "Bare", "Ratio", "Goal")])
    games = []
    bare = []
    for programme in (*programmes.descriptions(corpora), programmes.talk_then_silence()):
        games.append(play(programme))
        bare.append(hear_bare(programme))
    ours = [game.trace for game in games]
    _print(delay_rows("tuning voices", ours, bare, TUNING_VOICES))
    _print(delay_rows("held-out voice", ours, bare, [HELD_OUT]))
    _print(delay_rows("unbroken talk", ours, bare, ["both"], goals=("", "")))
    _print(_cpu_rows(ours, bare))
    _print(_window_rows(games))
    if soak_minutes:
        print_soak(soak_minutes)


def print_soak(minutes: float) -> None:
    game = play(programmes.soak(minutes))
    first = minutes / 12
    early, late = np.interp([first * 60, minutes * 60], *np.transpose(game.megabytes))
    growth = f"{late / early:.2f}"
    used, seconds = game.trace.cpu_while_speaking()
    _print(
        [
            (f"Soak: memory at minute {first:.2g}", f"{early:.0f} MB", "", "", ""),
            (f"Soak: memory at minute {minutes:g}", f"{late:.0f} MB", "", growth, "0.90 to 1.10"),
            ("Soak: most memory", f"{game.peak_megabytes:.0f} MB", "", "", "< 500 MB"),
            ("Soak: CPU during speech", f"{used / seconds:.3f}", "", "", "<= 0.3"),
            ("Soak: longest stall in play", _longest_stall([game], "play"), "", "", "< 30 ms"),
        ]
    )


def delay_rows(
    name: str,
    ours: list[Trace],
    bare: list[Trace],
    voices: Sequence[str],
    goals: tuple[str, str] = ("<= 1.15", "<= 1.25"),
) -> Iterator[Row]:
    """Compare only the words that both recognisers showed, so that both are timed on the same."""
    delays = np.array(
        [
            [delay for trace in traces for voice, delay in trace.delays() if voice in voices]
            for traces in (ours, bare)
        ]
    )
    shown = ~np.isnan(delays)
    common = delays[:, shown.all(axis=0)] * 1000
    for label, percent, goal in zip(("median", "p90"), (50, 90), goals, strict=True):
        figures = np.percentile(common, percent, axis=1)
        yield _compared(f"Word end to paint, {name}: {label}", *figures, "{:.0f} ms", goal)
    share = f"  of {shown.shape[1]} words, ever shown ({common.shape[1]} by both)"
    yield _compared(share, *shown.mean(axis=1), "{:.0%}", "")


def _cpu_rows(ours: list[Trace], bare: list[Trace]) -> Iterator[Row]:
    def cores(traces: list[Trace], measure: Callable[[Trace], tuple[float, float]]) -> float:
        used, seconds = np.sum([measure(trace) for trace in traces], axis=0)
        return float(used / seconds)

    for name, part, measure, goal in (
        ("during descriptions", slice(-1), Trace.cpu_while_speaking, "<= 0.3"),
        ("over 60 s of unbroken talk", slice(-1, None), Trace.cpu_while_speaking, "<= 0.3"),
        ("while nobody speaks", slice(-1, None), Trace.cpu_while_silent, "<= 0.03"),
    ):
        figures = cores(ours[part], measure), cores(bare[part], measure)
        yield _compared(f"Cores of CPU {name}", *figures, "{:.3f}", goal)


def _window_rows(games: list[Played]) -> Iterator[Row]:
    for phase, name in _PHASES.items():
        yield f"Longest stall {name}", _longest_stall(games, phase), "", "", "< 30 ms"
    launch = max(game.launch_seconds for game in games)
    yield (
        f"Launch to a window that responds, worst of {len(games)}",
        f"{launch:.2f} s",
        "",
        "",
        "< 1.5 s",
    )
    yield "Most memory", f"{max(game.peak_megabytes for game in games):.0f} MB", "", "", "< 500 MB"


def _longest_stall(games: list[Played], phase: str) -> str:
    gaps = [gap for game in games for gap, during in game.stalls if during == phase]
    return f"{max(gaps) * 1000:.0f} ms" if gaps else "< 12 ms"


def _compared(name: str, ours: float, bare: float, form: str, goal: str) -> Row:
    return name, form.format(ours), form.format(bare), f"{ours / bare:.2f}", goal


def _print(rows: Iterator[Row] | list[Row]) -> None:
    for row in rows:
        print("{:48} {:>8} {:>8} {:>6}  {}".format(*row).rstrip(), flush=True)
