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
from pentogame.evaluate.paper2018.trials import (
    CONDITIONS,
    ScoredRound,
    reciprocal_ranks,
    standard_error,
    trials_of,
)
from pentogame.evaluate.parallel import Progress, in_parallel, no_progress
from pentogame.evaluate.runs import Fold, folds_of
from pentogame.resolve.examples import Example
from pentogame.resolve.splits import by_speaker
from pentogame.resolve.wac.model import WacModel

_BACKGROUND_SIZES = 5
_MAIN, _OWN, _STRANGER = "main", "control: own rounds", "control: a stranger's rounds"
Run = tuple[str | int, Callable[[], list[ScoredRound]]]
"""The experiment, or the number of background speakers, and the work of one fold for it."""

_MOST_POINTS = 12


def analyse(
    examples: Sequence[Example],
    language: str,
    test: Sequence[Example] | None = None,
    *,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> list[Finding]:
    """Over folds by speaker, or else trained on `examples` and tested on `test`."""
    folds = folds_of(examples, test)
    backgrounds = [_shuffled_speakers(fold.training, seed) for seed, fold in enumerate(folds)]
    most = min(map(len, backgrounds))
    sizes = sorted({round(size) for size in np.geomspace(1, most, _BACKGROUND_SIZES)} - {most})
    runs: list[Run] = []
    for fold, speakers in zip(folds, backgrounds, strict=True):
        runs.append((_MAIN, partial(trials_of, fold, language)))
        if most > 1:
            # The stranger leaves the background, so that their rounds are new data too.
            without = Fold(_joined(speakers[:-1]), fold.test)
            runs.append((_OWN, partial(trials_of, without, language)))
            runs.append((_STRANGER, partial(trials_of, without, language, speakers[-1])))
        for size in sizes:
            runs.append(
                (size, partial(trials_of, Fold(_joined(speakers[:size]), fold.test), language))
            )
    work = [task for _, task in runs]
    done = in_parallel(work, "Running the 2018 experiments", jobs=jobs, progress=progress)
    trials: dict[str | int, list[ScoredRound]] = defaultdict(list)
    for (experiment, _), part in zip(runs, done, strict=True):
        trials[experiment] += part

    main = trials[_MAIN]
    return [
        tables.overall(main),
        tables.control(trials[_OWN], trials[_STRANGER]),
        tables.word_list(WacModel.fit(examples, language, calibrate=False)),
        mixed.effects(main),
        mixed.control_test(trials[_STRANGER]),
        *by_round(main),
        by_background({size: trials[size] for size in sizes} | {most: main}),
    ]


def _shuffled_speakers(examples: Sequence[Example], seed: int) -> list[list[Example]]:
    speakers = [[examples[index] for index in own] for own in by_speaker(examples).values()]
    Random(seed).shuffle(speakers)
    return speakers


def _joined(speakers: Sequence[Sequence[Example]]) -> list[Example]:
    return [example for own in speakers for example in own]


def by_round(trials: Sequence[ScoredRound]) -> list[Plot]:
    # Beyond this round, a curve would show who played longest rather than what play changes.
    last = median_high(Counter(trial.speaker for trial in trials).values())
    width = math.ceil(last / _MOST_POINTS)
    last -= last % width  # a shorter last span would be mostly noise
    spans: list[list[ScoredRound]] = [[] for _ in range(last // width)]
    for trial in trials:
        if trial.number <= last:
            spans[(trial.number - 1) // width].append(trial)
    middles = [fmean({trial.number for trial in span}) for span in spans]
    ranks = [_series(c, middles, [reciprocal_ranks(s, c) for s in spans]) for c in CONDITIONS]
    abilities = [[t.ability for t in span if not math.isnan(t.ability)] for span in spans]
    lengths = [[float(trial.tokens) for trial in span] for span in spans]
    note = (
        f"Means and standard errors{f' over {width} rounds at a time' if width > 1 else ''}, "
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


def by_background(trials: Mapping[int, Sequence[ScoredRound]]) -> Plot:
    return Plot(
        "Figure 7: MRR by amount of background data",
        "Speakers in the background",
        "Mean reciprocal rank",
        [
            _series(
                condition, list(trials), [reciprocal_ranks(t, condition) for t in trials.values()]
            )
            for condition in CONDITIONS
        ],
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
