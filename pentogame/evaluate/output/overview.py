"""The tables and plots that every evaluation has, whatever the resolver or the paper."""

from collections.abc import Sequence

from pentogame.evaluate.findings import Cell, Finding, Plot, Series, Table
from pentogame.evaluate.incremental import METRICS, METRICS_NOTE
from pentogame.evaluate.results import Result
from pentogame.evaluate.scores import (
    SCORES,
    Estimate,
    calibration_error,
    confidence_bins,
    scores_of,
)
from pentogame.evaluate.summary import EvaluationSummary

_FEW_SPEAKERS = 10


def headline(summary: EvaluationSummary) -> str:
    speakers = len(summary.speakers)
    noun = "speakers" if speakers > 1 else "speaker"
    return f"{summary.settings.resolver} on {len(summary.results):,} rounds by {speakers:,} {noun}"


def method(summary: EvaluationSummary) -> str:
    """One sentence that says how the evaluation was run."""
    settings = summary.settings
    phrases = []
    if summary.folds > 1:
        phrases.append(f"{summary.folds} folds by speaker")
    else:
        phrases.append("Tested on a separate set")
    phrases.append("adapted to each speaker" if settings.adapt else "not adapted")
    if settings.resolver == "wac":
        weighted = "weighted" if settings.weight else "not weighted"
        phrases.append(f"{weighted} by referring ability")
    phrases.append("with hesitations" if settings.hesitations else "without hesitations")
    if settings.words == "corrected":
        phrases.append("on corrected words where there are any")
    if settings.shape_only:
        phrases.append("shape only (it ranks the shapes, not the pieces)")
    if settings.prior:
        weights = ", ".join(f"{shape}={weight:g}" for shape, weight in settings.prior.items())
        phrases.append(f"prior {weights}")
    if settings.interleave is not None:
        phrases.append(f"rounds interleaved with seed {settings.interleave}")
    if summary.empty_rounds:
        phrases.append(f"{summary.empty_rounds:,} empty rounds left out")
    return ", ".join(phrases) + "."


def overview(summary: EvaluationSummary, *, brief: bool = False) -> list[Finding]:
    """`brief` leaves out a table of speakers that would fill a terminal."""
    findings = [_ranking(summary), *_calibration(summary.results), _incremental(summary)]
    if len(summary.speakers) > 1 and not (brief and len(summary.speakers) > _FEW_SPEAKERS):
        rows: list[list[Cell]] = [
            [speaker, len(own), *(score.value for score in scores_of(own).values())]
            for speaker, own in summary.speakers.items()
        ]
        findings.append(Table("By speaker", ("Speaker", "Rounds", *SCORES.values()), rows))
    return findings


def _with_interval(estimate: Estimate, digits: int = 3) -> str | None:
    if estimate.value is None:
        return None
    if estimate.interval is None:
        return f"{estimate.value:.3f}"
    low, high = estimate.interval
    return f"{estimate.value:.3f} [{low:.{digits}f}, {high:.{digits}f}]"


def _ranking(summary: EvaluationSummary) -> Table:
    parts = {"All": summary.results, **summary.mentions}
    rows: list[list[Cell]] = [
        [
            name.replace("_", " ").capitalize(),
            len(part),
            *(_with_interval(score, 2) for score in scores_of(part).values()),
        ]
        for name, part in parts.items()
    ]
    note = "In brackets: 95 % intervals from a bootstrap over speakers."
    if len(summary.speakers) == 1:
        note = "One speaker gives no intervals."
    elif len(summary.speakers) < _FEW_SPEAKERS:
        note += " With so few speakers they tend to be too narrow."
    return Table("After the last word", ("", "Rounds", *SCORES.values()), rows, note)


def _calibration(results: Sequence[Result]) -> list[Finding]:
    bins = confidence_bins(results)
    confidence = sum(result.confidence for result in results) / len(results)
    row = [calibration_error(results), confidence, scores_of(results)["accuracy"].value]
    observed = Series(
        "Observed",
        [part.confidence for part in bins],
        [part.accuracy for part in bins],
        [(part.accuracy * (1 - part.accuracy) / part.rounds) ** 0.5 for part in bins],
    )
    return [
        Table("Calibration", ("Expected calibration error", "Mean confidence", "Accuracy"), [row]),
        Plot(
            "Accuracy by confidence",
            "Belief in the likeliest piece",
            "Accuracy",
            [observed, Series("Perfectly calibrated", [0, 1], [0, 1])],
            note="The band shows one standard error over rounds.",
        ),
    ]


def _incremental(summary: EvaluationSummary) -> Table:
    settings = summary.settings
    title = f"Word by word, with the decider “{settings.decider}”"
    if settings.decider in ("adaptive", "n-best"):
        title += f" at {settings.threshold:g}"
    rows = [[METRICS[name], _with_interval(found)] for name, found in summary.incremental.items()]
    return Table(title, ("", "Value"), rows, METRICS_NOTE)
