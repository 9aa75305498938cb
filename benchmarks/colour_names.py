"""What `wac` would gain from colour names, which the 2018 paper's features do not include.

    python -m benchmarks.colour_names SESSIONS

For corpora such as TAKE, whose few colours each have a name, and TAKE-CV, whose camera guesses it.
"""

import sys
from functools import partial
from pathlib import Path
from statistics import fmean

from pentogame.evaluate.parallel import in_parallel
from pentogame.evaluate.results import Result
from pentogame.evaluate.runs import Fold, folds_of, play_speakers
from pentogame.records.examples import read_examples
from pentogame.scene.pieces import Scene
from tests.support.plain_wac import PlainWac, paper_features

CONDITIONS = {
    "Baseline": (False, False),
    "Adt": (True, False),
    "Wgt": (False, True),
    "Adt, Wgt": (True, True),
}


def with_colour_names(scene: Scene) -> list[dict[str, float]]:
    rows = zip(paper_features(scene), scene.pieces, strict=True)
    return [row | (piece.color_guess or {piece.color: 1}) for row, piece in rows]


def results_of(fold: Fold, adapt: bool, weight: bool) -> list[Result]:
    resolver = PlainWac(fold.training, adapt=adapt, weight=weight, features=with_colour_names)
    return play_speakers(resolver, fold.test)


def main() -> None:
    folds = folds_of(read_examples(map(Path, sys.argv[1:])).examples)
    for name, options in CONDITIONS.items():
        parts = in_parallel([partial(results_of, fold, *options) for fold in folds], name)
        results = [result for part in parts for result in part]
        accuracy = fmean(result.correct for result in results)
        mrr = fmean(result.reciprocal_rank for result in results)
        print(f"{name:9} accuracy {accuracy:.3f}  MRR {mrr:.3f}", flush=True)


if __name__ == "__main__":
    main()
