"""An evaluation for other programs: one JSON object, and a CSV row for each round."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict

import numpy as np

from pentogame.cells import csv_bytes
from pentogame.evaluate.findings import Table
from pentogame.evaluate.results import Result
from pentogame.evaluate.scores import Estimate, calibration_error, scores_of
from pentogame.evaluate.summary import EvaluationSummary
from pentogame.version import __version__
from pentogame.words.tokens import spoken

EVALUATION_FORMAT = 1
_ROUND_METRICS = (
    "first_correct",
    "first_final",
    "edits_per_utterance",
    "all_edits",
    "correctness",
    "silence_correctness",
    "adjusted_error",
)


def as_json(summary: EvaluationSummary) -> str:
    findings = [
        {"type": "table" if isinstance(finding, Table) else "plot", **asdict(finding)}
        for finding in summary.findings
    ]
    record = {
        "format": EVALUATION_FORMAT,
        "program": __version__,
        **_scores(summary.results),
        "calibration_error": calibration_error(summary.results),
        "speakers": len(summary.speakers),
        "folds": summary.folds,
        "empty_rounds": summary.empty_rounds,
        "settings": asdict(summary.settings),
        **{name: _scores(part) for name, part in summary.mentions.items()},
        "incremental": _estimates(summary.incremental),
        "by_speaker": [
            {"speaker": speaker, "rounds": len(own), **_values(scores_of(own))}
            for speaker, own in summary.speakers.items()
        ],
        "credits": summary.credits,
        "paper": summary.paper,
        "findings": findings,
    }
    return json.dumps(_json_ready(record), allow_nan=False)


def as_csv(summary: EvaluationSummary) -> bytes:
    rows = list(_rounds(summary))
    return csv_bytes([rows[0].keys(), *(row.values() for row in rows)])


def _values(estimates: Mapping[str, Estimate]) -> dict[str, object]:
    return {name: estimate.value for name, estimate in estimates.items()}


def _estimates(estimates: Mapping[str, Estimate]) -> dict[str, object]:
    intervals = {name: estimate.interval for name, estimate in estimates.items()}
    return {**_values(estimates), "intervals": intervals}


def _scores(results: Sequence[Result]) -> dict[str, object]:
    return {"rounds": len(results), **_estimates(scores_of(results))}


def _json_ready(value: object) -> object:
    """The value with Python's types in place of numpy's, and None for NaN and infinity."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _json_ready(inner) for key, inner in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, str):
        return [_json_ready(inner) for inner in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _rounds(summary: EvaluationSummary) -> Iterator[dict[str, object]]:
    for result, parts in zip(summary.results, summary.measures, strict=True):
        example = result.example
        yield {
            "speaker": result.speaker,
            "round": result.number,
            "mention": result.mention,
            "target": example.target,
            "shape": result.target.shape,
            "pieces": len(example.scene.pieces),
            "words": len(spoken(example.tokens)),
            "correct": result.correct,
            "rank": result.rank,
            "reciprocal_rank": result.reciprocal_rank,
            "probability": result.probability,
            "confidence": result.confidence,
            **{
                name: parts[name].total / parts[name].cases if parts[name].cases else None
                for name in _ROUND_METRICS
            },
            "text": " ".join(example.tokens),
            "format": EVALUATION_FORMAT,
        }
