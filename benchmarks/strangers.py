"""How well `default` understands people from another lab, and figures that it has never seen.

python -m benchmarks.strangers CORPORA [--model DIR] [--eliav-training]

Without `--model` it trains en-tangram without Boyce's two-player games, which takes minutes.
A model that was trained on those games, as the shipped one is, flatters itself here.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import fmean

from rich.console import Console
from rich.table import Table
from threadpoolctl import threadpool_limits

from pentogame.evaluate.results import Result
from pentogame.evaluate.runs import play_speakers
from pentogame.evaluate.scores import calibration_error, grouped
from pentogame.records.corpora.catalogue import read_corpus
from pentogame.records.examples import gather_examples, speaker_of
from pentogame.records.log import Log
from pentogame.resolve.default.model import DefaultModel
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Model
from pentogame.resolve.splits import held_out_parts, interleaved
from pentogame.resolve.stored import load_model
from pentogame.scene.boards import TANGRAM_LETTERS
from pentogame.training_data.looks import on_classic_board
from pentogame.training_data.recipes import BOYCE, boyce_pairs, training_examples

ELIAV = "refbank/eliav2023_semantic"
ELIAV_FOLDS = 4
"""One part of Eliav's speakers in this many is tested, and the others can be trained on."""
MENTIONS = (1, 2, 3)
"""The last stands for all later mentions too."""

Scores = dict[int, list[float]]
"""For each of the `MENTIONS`, whether each round was resolved."""


def model_scores(results: Sequence[Result]) -> Scores:
    groups = grouped(results, lambda result: min(result.mention, MENTIONS[-1]))
    return {mention: [result.correct for result in group] for mention, group in groups.items()}


def human_scores(logs: Sequence[Log], unknown_only: bool = False) -> Scores:
    """The partners' results on the same rounds. Running out of time counts as a miss."""
    scores: Scores = {mention: [] for mention in MENTIONS}
    for log in logs:
        targets = []
        for played in log.state.rounds:
            targets.append(played.target)
            mention = min(targets.count(played.target), MENTIONS[-1])
            if not unknown_only or is_unknown(played.target):
                scores[mention].append(played.outcome == "found")
    return scores


def is_unknown(figure: str) -> bool:
    return figure not in set(TANGRAM_LETTERS)


def new_table(title: str) -> Table:
    return Table("", "Rounds", "All", "First", "Second", "Later", "Calibration error", title=title)


def score_cells(scores: Scores) -> list[str]:
    by_mention = [scores[mention] for mention in MENTIONS]
    every = [score for group in by_mention for score in group]
    return [f"{len(every):,}", *(f"{fmean(group):.3f}" for group in (every, *by_mention))]


def model_cells(model: Model, examples: Sequence[Example], adapt: bool = True) -> list[str]:
    results = play_speakers(model.resolver(adapt=adapt), interleaved(examples, seed=1))
    return [*score_cells(model_scores(results)), f"{calibration_error(results):.3f}"]


def boyce_table(model: Model, corpora: Path) -> Table:
    pairs = boyce_pairs(corpora)
    logs = [log for log in read_corpus("refbank", corpora / BOYCE).logs if speaker_of(log) in pairs]
    unplaced = gather_examples(logs).examples
    placed = list(on_classic_board(unplaced, Random(0)))
    table = new_table("Boyce's two-player games, interleaved: accuracy by mention")
    table.add_row("Unplaced", *model_cells(model, unplaced))
    table.add_row("On the classic board", *model_cells(model, placed))
    table.add_row("The same, not adapted", *model_cells(model, placed, adapt=False))
    table.add_row("The human partners", *score_cells(human_scores(logs)))
    return table


def eliav_table(model: Model, corpora: Path, with_training: bool) -> Table:
    logs = read_corpus("refbank", corpora / ELIAV).logs
    examples = [e for e in gather_examples(logs).examples if is_unknown(e.target)]
    table = new_table("Eliav's unknown figures, ten to a scene, interleaved: accuracy by mention")
    table.add_row("en-tangram", *model_cells(model, examples))
    table.add_row("The human partners", *score_cells(human_scores(logs, unknown_only=True)))
    if with_training:
        others, held_out = held_out_parts(examples, ELIAV_FOLDS)[0]
        test = [examples[index] for index in held_out]
        trained = DefaultModel.fit([examples[index] for index in others], "en")
        table.add_row("Some speakers: en-tangram", *model_cells(model, test))
        table.add_row("Trained on the other speakers", *model_cells(trained, test))
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", type=Path, help="a model's folder, in place of training")
    parser.add_argument(
        "--eliav-training", action="store_true", help="also train on most of Eliav's speakers"
    )
    arguments = parser.parse_args()
    corpora = arguments.corpora
    if arguments.model:
        model = load_model("default", "tangram", "en", arguments.model).model
    else:
        pairs = boyce_pairs(corpora)
        examples = training_examples("en", "tangram", corpora, without_speakers=pairs)
        model = DefaultModel.fit(examples, "en")
    console = Console(width=100)
    console.print(boyce_table(model, corpora))
    console.print(eliav_table(model, corpora, arguments.eliav_training))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
