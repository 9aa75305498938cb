"""A stored `wac` model's adaptation against a full refit.

python -m benchmarks.stored_wac SESSIONS
"""

import sys
from functools import partial
from pathlib import Path
from statistics import fmean

from pentogame.evaluate.runs import folds_of, run_folds
from pentogame.records.examples import read_examples
from pentogame.resolve.wac.model import WacModel
from pentogame.resolve.wac.resolver import WacResolver


def main() -> None:
    found = read_examples(map(Path, sys.argv[1:]))
    language = found.languages[0]

    def stored(model: WacModel) -> WacResolver:
        return WacModel.from_arrays(model.to_arrays(), language).resolver()

    fit = partial(WacModel.fit, language=language, calibrate=False)
    runs = run_folds(folds_of(found.examples), fit, [WacModel.resolver, stored])
    for name, results in zip(("Full refit", "Stored"), runs, strict=True):
        print(f"{name:10} MRR {fmean(result.reciprocal_rank for result in results):.3f}")


if __name__ == "__main__":
    main()
