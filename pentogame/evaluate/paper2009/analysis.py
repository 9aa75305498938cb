"""The analyses of Schlangen, Baumann and Atterer (2009), on any sessions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pentogame.evaluate.findings import Finding, Plot, Series, Table
from pentogame.evaluate.incremental import METRICS, METRICS_NOTE, decisions_of, measure, pooled
from pentogame.evaluate.paper2009.silences import belief_changes, silence_rates
from pentogame.evaluate.parallel import Progress, no_progress
from pentogame.evaluate.results import Result
from pentogame.evaluate.runs import Fold
from pentogame.evaluate.scores import Estimate
from pentogame.evaluate.settings import Settings
from pentogame.resolve import deciders
from pentogame.words.tokens import FILLERS, PAUSE

_COMMONEST_GROUPS = 10
_LINES_SHOWN = 4
_NEED_WORD_TIMES = (
    "The silence rate per referent, its ANOVA and post-hoc test, and the change in belief over a "
    "silence need word times, which these sessions do not have."
)


def analyse(
    folds: Sequence[Fold],
    settings: Settings,
    results: Sequence[Result],
    *,
    word_times: bool,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> list[Finding]:
    """The paper's tables and figures.

    `results` come from `settings`. The run with hesitations switched the other way is made here.
    """
    flipped = replace(settings, hesitations=not settings.hesitations)
    other = flipped.run(folds, jobs=jobs, progress=progress)
    with_hesitations, without_hesitations = (
        (results, other) if settings.hesitations else (other, results)
    )
    findings = [
        _table_one(with_hesitations, without_hesitations, settings, word_times),
        *_n_best_lists(with_hesitations, settings.threshold),
        _one_utterance(with_hesitations),
    ]
    if not word_times:
        return [*findings, Table("Silences", (), [], _NEED_WORD_TIMES)]
    return [*findings, *silence_rates(with_hesitations), *belief_changes(with_hesitations)]


def _table_one(
    with_hesitations: Sequence[Result],
    without_hesitations: Sequence[Result],
    settings: Settings,
    word_times: bool,
) -> Table:
    threshold = settings.threshold
    rng = np.random.default_rng(0)
    deciders_by_name: dict[str, deciders.Decider] = {
        "n-best": deciders.decider_named("n-best", threshold),
        "rnd-nb": partial(deciders.random_n_best, chance=rng, threshold=threshold),
        "adapt": deciders.decider_named("adaptive", threshold),
        "max": deciders.arg_max,
        "random": partial(deciders.random_piece, chance=rng),
    }
    columns = {}
    for name, decider in deciders_by_name.items():
        columns[f"{name} w/ h"] = _metrics(with_hesitations, decider, hesitations=True)
        if name not in ("rnd-nb", "random"):
            columns[f"{name} w/o h"] = _metrics(without_hesitations, decider, hesitations=False)
    rows = [
        [label, *(column[metric].value for column in columns.values())]
        for metric, label in METRICS.items()
    ]
    note = (
        f"{_task_note(with_hesitations, settings)} The threshold is {threshold:g}. “w/ h” observes "
        f"hesitations; “w/o h” repeats its last decision at them. {METRICS_NOTE}"
    )
    if not word_times:
        said = {token for result in with_hesitations for token in result.example.tokens}
        if PAUSE in said:
            heard = "only fillers and estimated pauses"
        elif said.intersection(FILLERS):
            heard = "only fillers"
        else:
            heard = "absent"
        note += f" These sessions have no word times, so hesitations are {heard}."
    return Table(
        "Table 1: deciders, with and without hesitations", ["Measure", *columns], rows, note
    )


def _metrics(
    results: Sequence[Result], decider: deciders.Decider, *, hesitations: bool
) -> dict[str, Estimate]:
    measures = [
        measure(decisions_of(result, decider, hesitations=hesitations)) for result in results
    ]
    return pooled(measures, results)


def _task_note(results: Sequence[Result], settings: Settings) -> str:
    if not settings.shape_only:
        return f"Not shape only, unlike the paper: {settings.resolver} ranks each board's pieces."
    shapes = {piece.shape for result in results for piece in result.example.scene.pieces}
    return f"Shape only, as in the paper: bayes ranks the {len(shapes)} shapes, not the pieces."


def _n_best_lists(results: Sequence[Result], threshold: float) -> list[Finding]:
    groups = Counter(
        tuple(sorted(result.example.scene.pieces[column].shape for column in decision))
        for result in results
        for decision in deciders.n_best(result.beliefs, threshold)
    )
    sizes = np.repeat([len(group) for group in groups], list(groups.values()))
    shares = (np.bincount(sizes) / len(sizes)).tolist()
    commonest = groups.most_common(_COMMONEST_GROUPS)
    return [
        Table(
            "Sizes of the n-best lists",
            ("Decisions", "Mean size", "SD", "Longest", "Share undecided"),
            [[len(sizes), float(sizes.mean()), float(sizes.std()), int(sizes.max()), shares[0]]],
            "With hesitations. “Undecided” counts as a list of size 0.",
        ),
        Plot(
            "How often each size of n-best list occurs",
            "Size of the list",
            "Share of decisions",
            [Series("n-best", [str(size) for size in range(len(shares))], shares)],
            "bar",
        ),
        Table(
            "Commonest n-best groups",
            ("Shapes", "Decisions", "Share"),
            [[" ".join(group) or "undecided", n, n / len(sizes)] for group, n in commonest],
        ),
    ]


def _one_utterance(results: Sequence[Result]) -> Plot:
    """Figure 5, for a round that is chosen by its length and not by its outcome."""
    result = min(results, key=lambda result: abs(len(result.example.tokens) - 12))
    scene = result.example.scene
    tokens = result.example.tokens
    target = scene.index(result.example.target)
    rivals = [column for column in np.argsort(-result.beliefs.max(axis=0)) if column != target]
    series = [
        Series(
            scene.pieces[column].shape + (" (the target)" if column == target else ""),
            tokens,
            result.beliefs[:, column].tolist(),
        )
        for column in [target, *rivals][:_LINES_SHOWN]
    ]
    note = f"The target and its strongest rivals in round {result.number} of {result.speaker}."
    return Plot("Belief over one utterance (Figure 5)", "Token", "Probability", series, note=note)
