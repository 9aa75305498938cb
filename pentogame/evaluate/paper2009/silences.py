"""The 2009 paper's questions about silence: which shapes draw it, and what it does to belief."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, groupby

import numpy as np
from scipy import stats

from pentogame.evaluate.findings import Cell, Finding, Plot, Series, Table
from pentogame.evaluate.results import Result
from pentogame.evaluate.scores import grouped
from pentogame.words.tokens import PAUSE

_SILENCE_TOKENS = 4
"""The number of pause tokens in 1333 ms, the length of silence in the paper's Figure 6."""
_SIGNIFICANT = 0.05
_LEAST_PAIRS_SHOWN = 5
_WHISKERS = "Whiskers show one standard error."

Samples = Mapping[str, Sequence[float]]


def silence_rates(results: Sequence[Result]) -> list[Finding]:
    """The paper's Figure 3, silences per word for each shape, with its significance tests."""
    by_shape = grouped(results, lambda result: result.target.shape)
    rates = {
        shape: [_silences_per_word(result.example.tokens) for result in by_shape[shape]]
        for shape in sorted(by_shape)
    }
    title = "Silence rate per referent"
    unit = "Silences per word"
    return [
        Table(title, ("Shape", "Rounds", unit, "SEM"), _summary_rows(rates)),
        Plot(f"{title} (Figure 3)", "Shape", unit, [_bars(unit, rates)], "bar", _WHISKERS),
        *_anova_and_post_hoc({shape: values for shape, values in rates.items() if len(values) > 1}),
    ]


def belief_changes(results: Sequence[Result]) -> list[Finding]:
    """The paper's Figure 6: how the belief in each shape changes during a long silence."""
    changes = defaultdict(list)
    of_target = []
    for result in results:
        scene = result.example.scene
        for onset in _long_silences(result.example.tokens):
            change = result.beliefs[onset + _SILENCE_TOKENS - 1] - result.beliefs[onset - 1]
            of_target.append(float(change[scene.index(result.example.target)]))
            by_shape: dict[str, float] = defaultdict(float)
            for piece, value in zip(scene.pieces, change.tolist(), strict=True):
                by_shape[piece.shape] += value
            for shape, value in by_shape.items():
                changes[shape].append(value)
    title = "Change in belief over a silence"
    unit = "Change in probability"
    if not changes:
        return [Table(title, (), [], "No silence between words lasts 1333 ms.")]
    ordered = dict(sorted(changes.items()))
    rows = [*_summary_rows(ordered), *_summary_rows({"The target": of_target})]
    note = "From the last word before a silence to 1333 ms into it."
    return [
        Table(title, ("Shape", "Silences", unit, "SEM"), rows, note),
        Plot(f"{title} (Figure 6)", "Shape", unit, [_bars(unit, ordered)], "bar", _WHISKERS),
    ]


def _silences_per_word(tokens: Sequence[str]) -> float:
    silences = tokens.count(PAUSE)
    return silences / max(len(tokens) - silences, 1)


def _long_silences(tokens: Sequence[str]) -> Iterator[int]:
    """The position at which each long silence starts, if a word comes before it."""
    position = 0
    for token, run in groupby(tokens):
        length = len(list(run))
        if token == PAUSE and length >= _SILENCE_TOKENS and position:
            yield position
        position += length


def _standard_error(values: Sequence[float]) -> float:
    return float(np.std(values, ddof=1) / len(values) ** 0.5) if len(values) > 1 else np.nan


def _summary_rows(samples: Samples) -> list[list[Cell]]:
    return [
        [name, len(values), float(np.mean(values)), _standard_error(values)]
        for name, values in samples.items()
    ]


def _bars(label: str, samples: Samples) -> Series:
    means = [float(np.mean(values)) for values in samples.values()]
    return Series(
        label, list(samples), means, [_standard_error(values) for values in samples.values()]
    )


def _anova_and_post_hoc(rates: Samples) -> list[Finding]:
    title = "Silence rate by referent: ANOVA"
    if len(rates) < 2 or not any(np.ptp(values) for values in rates.values()):
        why = "It needs two shapes with two rounds each, and rates that vary within a shape."
        return [Table(title, (), [], why)]
    anova = stats.f_oneway(*rates.values())
    freedom = sum(len(values) - 1 for values in rates.values())
    row: list[Cell] = [float(anova.statistic), len(rates) - 1, freedom, float(anova.pvalue)]
    note = "As in the paper, rounds count as independent, although speakers differ."
    return [Table(title, ("F", "df between", "df within", "p"), [row], note), _post_hoc(rates)]


def _post_hoc(rates: Samples) -> Table:
    """Pairwise t-tests with a pooled variance and Holm's correction."""
    freedom = sum(len(values) - 1 for values in rates.values())
    variance = sum(float(np.var(values)) * len(values) for values in rates.values()) / freedom
    means = {shape: float(np.mean(values)) for shape, values in rates.items()}
    pairs = []
    for high, low in combinations(sorted(means, key=means.__getitem__, reverse=True), 2):
        gap = means[high] - means[low]
        error = (variance / len(rates[high]) + variance / len(rates[low])) ** 0.5
        pairs.append((gap / error, high, low, gap))
    rows: list[list[Cell]] = []
    adjusted_p = 0.0
    differing = 0
    for place, (t, high, low, gap) in enumerate(sorted(pairs, reverse=True)):
        p = 2 * float(stats.t.sf(t, freedom))
        adjusted_p = min(max(adjusted_p, p * (len(pairs) - place)), 1.0)
        if adjusted_p >= _SIGNIFICANT and place >= _LEAST_PAIRS_SHOWN:
            break
        if adjusted_p < _SIGNIFICANT:
            differing += 1
        rows.append([high, low, gap, t, adjusted_p])
    return Table(
        "Silence rate by referent: post-hoc t-tests",
        ("More silence", "Less silence", "Difference", "t", "p"),
        rows,
        f"With a pooled variance and Holm's correction, {differing} of {len(pairs)} pairs differ "
        f"at p < {_SIGNIFICANT}. The clearest come first.",
    )
