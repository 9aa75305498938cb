"""The 2009 paper's metrics: how early a resolver is right, and how often it changes its mind."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pentogame.evaluate.results import Result
from pentogame.evaluate.scores import Contribution, Estimate, estimate
from pentogame.resolve.deciders import UNDECIDED, Decider, Decision
from pentogame.words.tokens import FILLERS, PAUSE

METRICS = {
    "first_correct_applicable": "First correct applicable",
    "first_correct": "First correct",
    "first_final_applicable": "First final applicable",
    "first_final": "First final",
    "edits_per_utterance": "Edits per utterance",
    "all_edits": "All edits per utterance",
    "edit_overhead": "Edit overhead",
    "correctness": "Correctness",
    "silence_correctness": "Correctness in silences",
    "adjusted_error": "Adjusted error",
}
METRICS_NOTE = (
    "First correct and first final are shares of the utterance, so lower is earlier. Edits per "
    "utterance counts those between the two. Edit overhead is unnecessary edits over all edits."
)


@dataclass(frozen=True, slots=True)
class RoundDecisions:
    """One round's decisions, one after each token."""

    decisions: Sequence[Decision]
    target: int
    tokens: Sequence[str]


def decisions_of(result: Result, decider: Decider, *, hesitations: bool = True) -> RoundDecisions:
    """Apply the decider to a round's beliefs.

    Without `hesitations`, the last decision is repeated at each pause and filler, so that there is
    still one decision for each token.
    """
    example = result.example
    # A seeded order settles ties, so that the order of a corpus's pieces can favour none.
    seed = zlib.crc32(f"{result.speaker} {result.number}".encode(errors="replace"))
    order = np.random.default_rng(seed).permutation(len(example.scene.pieces))
    observed = np.array(
        [hesitations or (token != PAUSE and token not in FILLERS) for token in example.tokens]
    )
    shuffled = decider(result.beliefs[observed][:, order])
    columns = order.tolist()
    unshuffled = {
        decision: frozenset(columns[place] for place in decision) for decision in set(shuffled)
    }
    by_observed_count = [UNDECIDED, *(unshuffled[decision] for decision in shuffled)]
    decisions = [by_observed_count[count] for count in observed.cumsum().tolist()]
    return RoundDecisions(decisions, example.scene.index(example.target), example.tokens)


def measure(round_decisions: RoundDecisions) -> dict[str, Contribution]:
    """One round's contribution to each of `METRICS`."""
    decisions = round_decisions.decisions
    target = round_decisions.target
    tokens = round_decisions.tokens
    length = len(decisions)
    right = [target in decision for decision in decisions]
    edits = [now != last for now, last in zip(decisions, [UNDECIDED, *decisions], strict=False)]
    # Positions count from 1, and 0 stands for never.
    first = right.index(True) + 1 if any(right) else 0
    right_at_end = [*reversed(right), False].index(False)
    final = length + 1 - right_at_end if right_at_end else 0
    edits_between = sum(edits[first : final or length])
    in_silence = [hit for hit, token in zip(right, tokens, strict=True) if token == PAUSE]
    # Being undecided costs more as the utterance goes on, and being wrong always costs 1.
    errors = (
        position / length if decision == UNDECIDED else float(target not in decision)
        for position, decision in enumerate(decisions, 1)
    )
    return {
        "first_correct_applicable": Contribution(float(first > 0), 1),
        "first_correct": Contribution(first / length, 1) if first else Contribution(),
        "first_final_applicable": Contribution(float(final > 0), 1),
        "first_final": Contribution(final / length, 1) if final else Contribution(),
        "edits_per_utterance": Contribution(edits_between, 1) if first else Contribution(),
        "all_edits": Contribution(sum(edits), 1),
        "edit_overhead": Contribution(max(sum(edits) - 1, 0), sum(edits)),
        "correctness": Contribution(sum(right), length),
        "silence_correctness": Contribution(sum(in_silence), len(in_silence)),
        "adjusted_error": Contribution(sum(errors), length),
    }


def pooled(
    measures: Sequence[dict[str, Contribution]], results: Sequence[Result]
) -> dict[str, Estimate]:
    """Each of `METRICS` over all rounds. `measures` has one entry for each result."""
    speakers = [result.speaker for result in results]
    return {name: estimate([parts[name] for parts in measures], speakers) for name in METRICS}
