"""The analyses of Schlangen, Baumann and Atterer (2009), on any sessions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pentogame.evaluate.findings import Finding, Plot, Series, Table
from pentogame.evaluate.incremental import METRICS, METRICS_NOTE, course_of, measure, pooled
from pentogame.evaluate.paper2009.silences import belief_changes, silence_rates
from pentogame.evaluate.parallel import Progress, no_progress
from pentogame.evaluate.results import Result
from pentogame.evaluate.runs import Fold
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
    """`results` are those of `settings`. The other variant, as to hesitations, is run here."""
    flipped = replace(settings, hesitations=not settings.hesitations)
    other = flipped.run(folds, jobs=jobs, progress=progress)
    hearing, deaf = (results, other) if settings.hesitations else (other, results)
    findings = [
        _table_one(hearing, deaf, settings, word_times),
        *_lists(hearing, settings.threshold),
        _one_utterance(hearing),
    ]
    if not word_times:
        return [*findings, Table("Silences", (), [], _NEED_WORD_TIMES)]
    return [*findings, *silence_rates(hearing), *belief_changes(hearing)]


def _table_one(
    hearing: Sequence[Result], deaf: Sequence[Result], settings: Settings, word_times: bool
) -> Table:
    threshold, chance = settings.threshold, np.random.default_rng(0)
    methods: dict[str, deciders.Decider] = {
        "n-best": deciders.decider_named("n-best", threshold),
        "rnd-nb": partial(deciders.random_n_best, chance=chance, threshold=threshold),
        "adapt": deciders.decider_named("adaptive", threshold),
        "max": deciders.arg_max,
        "random": partial(deciders.random_piece, chance=chance),
    }
    columns = {}
    for name, decider in methods.items():
        for label, results in (("w/ h", hearing), ("w/o h", deaf)):
            if results is hearing or name not in ("rnd-nb", "random"):
                courses = (course_of(r, decider, hesitations=results is hearing) for r in results)
                columns[f"{name} {label}"] = pooled(list(map(measure, courses)), results)
    rows = [
        [label, *(column[metric].value for column in columns.values())]
        for metric, label in METRICS.items()
    ]
    note = (
        f"{_setting(hearing, settings)} The threshold is {threshold:g}. “w/ h” observes "
        f"hesitations; “w/o h” repeats its last decision at them. {METRICS_NOTE}"
    )
    if not word_times:
        said = {token for result in hearing for token in result.example.tokens}
        left = "fillers and estimated pauses" if PAUSE in said else "fillers"
        heard = f"only {left}" if said & {PAUSE, *FILLERS} else "absent"
        note += f" These sessions have no word times, so hesitations are {heard}."
    return Table(
        "Table 1: deciders, with and without hesitations", ["Measure", *columns], rows, note
    )


def _setting(results: Sequence[Result], settings: Settings) -> str:
    if not settings.shape_only:
        return f"Not shape only, unlike the paper: {settings.resolver} ranks each board's pieces."
    shapes = {piece.shape for result in results for piece in result.example.scene.pieces}
    return f"Shape only, as in the paper: bayes ranks the {len(shapes)} shapes, not the pieces."


def _lists(results: Sequence[Result], threshold: float) -> list[Finding]:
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
    scene, tokens = result.example.scene, result.example.tokens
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
