"""How fast the shipped models follow words and learn: `python -m benchmarks.resolvers`.

Every ratio compares timings from this one run. It exits with 1 if a target is missed.
Times are processor time, which Windows counts too coarsely for this.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from statistics import fmean, median
from time import process_time
from typing import Any

from rich.console import Console
from rich.table import Table
from threadpoolctl import threadpool_limits

from pentogame.resolve.base import Resolver
from pentogame.resolve.examples import Example
from pentogame.resolve.manifest import model_folder
from pentogame.resolve.model import Model
from pentogame.resolve.registry import RESOLVER_NAMES
from pentogame.resolve.stored import load_model
from pentogame.scene.pieces import Scene
from pentogame.training_data.games import simulated_rounds
from pentogame.training_data.recipes import CREDITS
from pentogame.training_data.speakers import SpeakerLanguage
from tests.support.plain_wac import PlainWac, regression

PIECE_COUNTS = (20, 200, 2000)
EARLY, LATE = 50, 500
PROBES, REFITTED_PROBES, REPEATS = 30, 10, 3

MOST_SECONDS_A_WORD = 0.001
LEAST_SPEED_UP = 50
NOISE = 1.25
"""By how much a ratio may exceed its ideal."""


def seconds(work: Callable[[], object]) -> float:
    start = process_time()
    work()
    return process_time() - start


def crowded(scene: Scene, count: int) -> Scene:
    random = Random(count)
    pieces = (
        replace(random.choice(scene.pieces), id=f"p{n}", x=random.random(), y=random.random())
        for n in range(count)
    )
    return replace(scene, pieces=tuple(pieces))


def hear(resolver: Resolver[Any], token: str) -> object:
    resolver.add(token)
    return resolver.belief


def word_seconds(resolver: Resolver[Any], scene: Scene, rounds: Sequence[Example]) -> list[float]:
    """For each word, the best of a few tries at adding it and reading the belief."""

    def once() -> list[float]:
        times = []
        for example in rounds:
            resolver.begin(scene)
            times += [seconds(partial(hear, resolver, token)) for token in example.tokens]
        return times

    return [min(tries) for tries in zip(*(once() for _ in range(REPEATS)), strict=True)]


def taught(model: Model, rounds: Sequence[Example]) -> Resolver[Any]:
    resolver = model.resolver()
    for example in rounds:
        resolver.learn(example)
    return resolver


def learning_seconds(resolver: Resolver[Any], example: Example) -> float:
    """As in the game, the round has been heard before it is learnt."""
    resolver.begin(example.scene)
    for token in example.tokens:
        resolver.add(token)
    return seconds(partial(resolver.learn, example))


def refit_seconds(plain: PlainWac, example: Example) -> float:
    """The regressions alone, without the time that it takes to gather their rows."""
    plain.learn(example)
    tables = (plain.rows(word) for word in set(example.tokens))
    return sum(seconds(partial(regression, *rows[:3])) for rows in tables if rows)


def judged(text: str, met: bool) -> str:
    return text if met else f"{text} MISSED"


def word_row(model: Model, history: Sequence[Example], probes: Sequence[Example]) -> list[str]:
    resolver = taught(model, history[:EARLY])
    few, more, most = (
        word_seconds(resolver, crowded(probes[0].scene, count), probes[:10])
        for count in PIECE_COUNTS
    )
    growth = fmean(most) / fmean(more)
    return [
        f"{1000 * fmean(few):.3f}",
        judged(f"{1000 * max(few):.3f}", max(few) < MOST_SECONDS_A_WORD),
        f"{1000 * fmean(more):.3f}",
        f"{1000 * fmean(most):.3f}",
        judged(f"{growth:.1f}", growth <= NOISE * PIECE_COUNTS[2] / PIECE_COUNTS[1]),
    ]


def learning_row(
    model: Model, history: Sequence[Example], probes: Sequence[Example], refits: Sequence[float]
) -> list[str]:
    """Both resolvers learn the same rounds, by turns, so that other load slows them alike."""
    young, old = taught(model, history[:EARLY]), taught(model, history[:LATE])
    times = [(learning_seconds(young, probe), learning_seconds(old, probe)) for probe in probes]
    ageing = median(late / early for early, late in times)
    ours = [early for early, _ in times[: len(refits)]]
    speed_up = sum(refits) / sum(ours)
    return [
        f"{1000 * fmean(ours):.2f}",
        f"{1000 * fmean(refits):.0f}",
        judged(f"{speed_up:.0f}", speed_up >= LEAST_SPEED_UP),
        judged(f"{ageing:.2f}", ageing <= NOISE),
    ]


def main() -> int:
    words = Table(
        *("Model", "Resolver", "20 pieces", "Slowest word", "200", "2,000", "2,000 / 200"),
        title="Milliseconds for a word",
    )
    learning = Table(
        *("Model", "Resolver", "Learning", "scikit-learn", "Speed-up", f"Round {LATE} / {EARLY}"),
        title="Milliseconds to learn a round (bayes does not learn)",
    )
    missed = False
    for language, family in CREDITS:
        speakers = SpeakerLanguage(language, family, Random(0))
        # A shipped model keeps no rounds, so scikit-learn gets as many simulated ones.
        _, manifest = model_folder(family, language, None)
        plain = PlainWac(simulated_rounds(speakers, manifest.rounds))
        history = simulated_rounds(speakers, LATE)
        probes = Random(0).sample(simulated_rounds(speakers, 10 * PROBES), PROBES)
        refits = [refit_seconds(plain, probe) for probe in probes[:REFITTED_PROBES]]
        for name in RESOLVER_NAMES:
            model = load_model(name, family, language).model
            rows = [(words, word_row(model, history, probes))]
            if name != "bayes":
                rows.append((learning, learning_row(model, history, probes, refits)))
            for table, cells in rows:
                table.add_row(f"{language}-{family}", name, *cells)
                missed |= "MISSED" in "".join(cells)
    Console(width=100).print(words, learning)
    return int(missed)


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
