"""Plans the paper's runs, and gathers its tables and figures."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import numpy as np

from pentogame.evaluate.findings import Finding
from pentogame.evaluate.folds import Fold, folds_of
from pentogame.evaluate.paper2018 import mixed, plots, tables
from pentogame.evaluate.paper2018.trials import Trial, trials_of
from pentogame.evaluate.parallel import Progress, in_parallel, no_progress
from pentogame.resolve.examples import Example
from pentogame.resolve.splits import by_speaker
from pentogame.resolve.wac.model import WacModel

_BACKGROUND_SIZES = 5
_MAIN, _OWN, _STRANGER = "main", "control: own rounds", "control: a stranger's rounds"
Run = tuple[str | int, Callable[[], list[Trial]]]
"""The experiment, or the number of background speakers, and the work of one fold for it."""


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
    trials: dict[str | int, list[Trial]] = defaultdict(list)
    for (experiment, _), part in zip(runs, done, strict=True):
        trials[experiment] += part

    main = trials[_MAIN]
    return [
        tables.overall(main),
        tables.control(trials[_OWN], trials[_STRANGER]),
        tables.word_list(WacModel.fit(examples, language, calibrate=False)),
        mixed.effects(main),
        mixed.control_test(trials[_STRANGER]),
        *plots.by_round(main),
        plots.by_background({size: trials[size] for size in sizes} | {most: main}),
    ]


def _shuffled_speakers(examples: Sequence[Example], seed: int) -> list[list[Example]]:
    speakers = [[examples[index] for index in own] for own in by_speaker(examples).values()]
    Random(seed).shuffle(speakers)
    return speakers


def _joined(speakers: Sequence[Sequence[Example]]) -> list[Example]:
    return [example for own in speakers for example in own]
