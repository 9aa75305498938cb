"""Plans the paper's runs, and gathers its tables and figures."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from statistics import fmean, median_high

import numpy as np

from pentogame.evaluate.findings import Finding, Plot, Series
from pentogame.evaluate.paper2018 import mixed, tables
from pentogame.evaluate.paper2018.conditions import (
    CONDITIONS,
    ScoredRound,
    reciprocal_ranks,
    score_fold,
    standard_error,
)
from pentogame.evaluate.parallel import Progress, in_parallel, no_progress
from pentogame.evaluate.runs import Fold, folds_of
from pentogame.resolve.examples import Example
from pentogame.resolve.splits import by_speaker
from pentogame.resolve.wac.model import WacModel

_BACKGROUND_SIZES = 5
_MOST_POINTS = 12
_MAIN = "main"
_OWN = "control: own rounds"
_STRANGER = "control: a stranger's rounds"
_Run = tuple[str | int, Callable[[], list[ScoredRound]]]
"""An experiment's name, or its number of background speakers, and the task for one fold."""


def analyse(
    examples: Sequence[Example],
    language: str,
    test: Sequence[Example] | None = None,
    *,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> list[Finding]:
    """The paper's tables and figures, from folds by speaker or else from testing on `test`."""
    folds = folds_of(examples, test)
    backgrounds = [_shuffled_speakers(fold.training, seed) for seed, fold in enumerate(folds)]
    most = min(map(len, backgrounds))
    sizes = sorted({round(size) for size in np.geomspace(1, most, _BACKGROUND_SIZES)} - {most})
    runs: list[_Run] = []
    for fold, speakers in zip(folds, backgrounds, strict=True):
        runs.append((_MAIN, partial(score_fold, fold, language)))
        if most > 1:
            # The stranger leaves the background, so that their rounds are new data too.
            without = Fold(_joined(speakers[:-1]), fold.test)
            runs.append((_OWN, partial(score_fold, without, language)))
            runs.append((_STRANGER, partial(score_fold, without, language, speakers[-1])))
        for size in sizes:
            smaller = Fold(_joined(speakers[:size]), fold.test)
            runs.append((size, partial(score_fold, smaller, language)))
    work = [task for _, task in runs]
    done = in_parallel(work, "Running the 2018 experiments", jobs=jobs, progress=progress)
    rounds: dict[str | int, list[ScoredRound]] = defaultdict(list)
    for (experiment, _), part in zip(runs, done, strict=True):
        rounds[experiment] += part

    main = rounds[_MAIN]
    return [
        tables.overall(main),
        tables.control(rounds[_OWN], rounds[_STRANGER]),
        tables.word_list(WacModel.fit(examples, language, calibrate=False)),
        mixed.effects(main),
        mixed.control_test(rounds[_STRANGER]),
        *by_round(main),
        by_background({size: rounds[size] for size in sizes} | {most: main}),
    ]


def _shuffled_speakers(examples: Sequence[Example], seed: int) -> list[list[Example]]:
    speakers = [[examples[index] for index in own] for own in by_speaker(examples).values()]
    Random(seed).shuffle(speakers)
    return speakers


def _joined(speakers: Sequence[Sequence[Example]]) -> list[Example]:
    return [example for own in speakers for example in own]


def by_round(rounds: Sequence[ScoredRound]) -> list[Plot]:
    """The paper's Figures 3 to 6: how play changes as the rounds go on."""
    # Beyond this round, a curve would show who played longest rather than what play changes.
    last = median_high(Counter(scored_round.speaker for scored_round in rounds).values())
    width = math.ceil(last / _MOST_POINTS)
    last -= last % width  # a shorter last span would be mostly noise
    spans: list[list[ScoredRound]] = [[] for _ in range(last // width)]
    for scored_round in rounds:
        if scored_round.number <= last:
            spans[(scored_round.number - 1) // width].append(scored_round)
    middles = [fmean({scored_round.number for scored_round in span}) for span in spans]
    ranks = []
    for condition in CONDITIONS:
        samples = [reciprocal_ranks(span, condition) for span in spans]
        ranks.append(_series(condition, middles, samples))
    abilities = []
    lengths = []
    for span in spans:
        abilities.append([each.ability for each in span if not math.isnan(each.ability)])
        lengths.append([float(each.tokens) for each in span])
    pooling = f" over {width} rounds at a time" if width > 1 else ""
    note = (
        f"Means and standard errors{pooling}, "
        f"up to round {last}, which at least half of the speakers reach."
    )
    curves = [
        ("Figures 3 and 4", "Reciprocal rank", ranks),
        ("Figure 5", "Referring ability", [_series("Mean of known words", middles, abilities)]),
        ("Figure 6", "Token count", [_series("Words in the round", middles, lengths)]),
    ]
    return [
        Plot(f"{figure}: {measure.lower()} by round", "Round", measure, series, note=note)
        for figure, measure, series in curves
    ]


def by_background(rounds: Mapping[int, Sequence[ScoredRound]]) -> Plot:
    """The paper's Figure 7. `rounds` is keyed by the number of background speakers."""
    series = []
    for condition in CONDITIONS:
        samples = [reciprocal_ranks(part, condition) for part in rounds.values()]
        series.append(_series(condition, list(rounds), samples))
    return Plot(
        "Figure 7: MRR by amount of background data",
        "Speakers in the background",
        "Mean reciprocal rank",
        series,
        note="Means and standard errors. Each fold draws its speakers once, at random, and the "
        "last point has all of them.",
    )


def _series(label: str, places: Sequence[float], samples: Sequence[Sequence[float]]) -> Series:
    points = [(x, sample) for x, sample in zip(places, samples, strict=True) if sample]
    return Series(
        label,
        [x for x, _ in points],
        [fmean(sample) for _, sample in points],
        [standard_error(sample) if len(sample) > 1 else 0.0 for _, sample in points],
    )
