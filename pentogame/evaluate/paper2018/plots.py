"""The paper's Figures 3 to 7."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean, median_high

from pentogame.evaluate.findings import Plot, Series
from pentogame.evaluate.paper2018.trials import CONDITIONS, Trial, reciprocal_ranks, standard_error

_MOST_POINTS = 12


def by_round(trials: Sequence[Trial]) -> list[Plot]:
    # Beyond this round, a curve would show who played longest rather than what play changes.
    last = median_high(Counter(trial.speaker for trial in trials).values())
    width = math.ceil(last / _MOST_POINTS)
    last -= last % width  # a shorter last span would be mostly noise
    spans: list[list[Trial]] = [[] for _ in range(last // width)]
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


def by_background(trials: Mapping[int, Sequence[Trial]]) -> Plot:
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
