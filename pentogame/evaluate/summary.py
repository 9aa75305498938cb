"""Everything that one evaluation found, ready to be shown or stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pentogame.evaluate.findings import Finding
from pentogame.evaluate.incremental import decisions_of, measure, pooled
from pentogame.evaluate.results import Result
from pentogame.evaluate.scores import Contribution, Estimate, grouped
from pentogame.evaluate.settings import Settings
from pentogame.resolve.deciders import decider_named


@dataclass(frozen=True)
class EvaluationSummary:
    settings: Settings
    results: Sequence[Result]
    folds: int
    """1 means that a test set was given."""
    empty_rounds: int = 0
    credits: Sequence[str] = ()
    paper: str | None = None
    findings: Sequence[Finding] = field(default_factory=list)
    """The tables and plots of the paper's analyses, if a paper was asked for."""

    @cached_property
    def speakers(self) -> dict[str, list[Result]]:
        groups = grouped(self.results, lambda result: result.speaker)
        return dict(sorted(groups.items()))

    @cached_property
    def mentions(self) -> dict[str, list[Result]]:
        return {
            "first_mentions": [result for result in self.results if result.mention == 1],
            "later_mentions": [result for result in self.results if result.mention > 1],
        }

    @cached_property
    def measures(self) -> list[dict[str, Contribution]]:
        """Each round's contribution to the incremental metrics."""
        decider = decider_named(self.settings.decider, self.settings.threshold)
        hesitations = self.settings.hesitations
        return [
            measure(decisions_of(result, decider, hesitations=hesitations))
            for result in self.results
        ]

    @cached_property
    def incremental(self) -> dict[str, Estimate]:
        return pooled(self.measures, self.results)
