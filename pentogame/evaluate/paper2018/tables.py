"""The paper's Tables 2 and 3, and its control condition."""

from collections.abc import Sequence
from statistics import fmean

from pentogame.evaluate.findings import Cell, Table
from pentogame.evaluate.paper2018.conditions import (
    ADAPTED,
    BASELINE,
    CONDITIONS,
    ScoredRound,
    reciprocal_ranks,
    standard_deviation,
    standard_error,
)
from pentogame.resolve.wac.model import WacModel

NO_STRANGER = "The control needs at least 2 speakers to train on, one of whom it sets aside."
_ABLEST = 10
_COMMONEST = 5


def overall(rounds: Sequence[ScoredRound]) -> Table:
    rows: list[list[Cell]] = []
    for condition in CONDITIONS:
        scores = [scored_round.scores[condition] for scored_round in rounds]
        ranks, reciprocals, correct = zip(*scores, strict=True)
        rows.append([condition, *_mean_sd_sem(ranks), *_mean_sd_sem(reciprocals), fmean(correct)])
    return Table(
        "Table 3: results by condition",
        ["Condition", "Rank", "Rank SD", "Rank SEM", "RR", "RR SD", "RR SEM", "Accuracy"],
        rows,
        f"Means over {len(rounds):,} rounds. RR is the reciprocal rank. Adt adapts to the speaker, "
        "and Wgt weights each word by its referring ability.",
    )


def control(with_own: Sequence[ScoredRound], with_stranger: Sequence[ScoredRound]) -> Table:
    title = "Control: adapting on another speaker's rounds"
    columns = ["Condition", "MRR without", "MRR with", "Gain", "Gain SEM"]
    if not with_stranger:
        return Table(title, columns, [], NO_STRANGER)
    rows: list[list[Cell]] = []
    for name, rounds in ((ADAPTED, with_own), ("RndAdt", with_stranger)):
        before = reciprocal_ranks(rounds, BASELINE)
        after = reciprocal_ranks(rounds, ADAPTED)
        gains = [new - old for old, new in zip(before, after, strict=True)]
        rows.append([name, fmean(before), fmean(after), fmean(gains), standard_error(gains)])
    return Table(
        title,
        columns,
        rows,
        "After each round, RndAdt learns a random round of one other speaker, while those last. "
        "That speaker is left out of the background in both rows, so they differ from Table 3.",
    )


def word_list(model: WacModel) -> Table:
    title = "Table 2: words by referring ability"
    columns = ["Word", "Referring ability", "Count"]
    counts = model.vocabulary
    if not counts:
        return Table(title, columns, [], "No word occurs the 3 times that a classifier needs.")
    abilities = {word: model.referring_ability(word) for word in counts}
    ablest = sorted(counts, key=lambda word: (-abilities[word], word))
    commonest = sorted(ablest, key=lambda word: -counts[word])
    shown = {*ablest[:_ABLEST], *commonest[:_COMMONEST]}
    values = list(abilities.values())
    spread = f", SD {standard_deviation(values):.3f}" if len(values) > 1 else ""
    return Table(
        title,
        columns,
        [[word, abilities[word], counts[word]] for word in ablest if word in shown],
        f"The {_ABLEST} ablest and the {_COMMONEST} commonest words, trained on all speakers. "
        f"The vocabulary of {len(counts):,} has a mean of {fmean(values):.3f}{spread}.",
    )


def _mean_sd_sem(values: Sequence[float]) -> tuple[float, float, float]:
    return fmean(values), standard_deviation(values), standard_error(values)
