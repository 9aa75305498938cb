"""The word error rate of a recogniser's words against corrected ones."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from operator import add


@dataclass(frozen=True)
class WordErrors:
    words: int = 0
    """How many words are in the corrected text, which is the reference."""
    substitutions: int = 0
    deletions: int = 0
    """Words that the recogniser missed."""
    insertions: int = 0
    """Words that the recogniser made up."""

    @property
    def errors(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def rate(self) -> float | None:
        return self.errors / self.words if self.words else None

    def __add__(self, other: "WordErrors") -> "WordErrors":
        return WordErrors(*map(add, astuple(self), astuple(other)))

    def __str__(self) -> str:
        rate = "undefined" if self.rate is None else f"{self.rate:.1%}"
        return (
            f"word error rate {rate} ({self.substitutions:,} wrong, {self.deletions:,} missed "
            f"and {self.insertions:,} extra, against {self.words:,} corrected words)"
        )


def count_errors(raw: Sequence[str], corrected: Sequence[str]) -> WordErrors:
    """Count errors by the alignment with the fewest, and among those the most right words."""
    if raw == corrected:
        return WordErrors(len(corrected))
    # Each cell holds the errors so far, and how many of them are substitutions.
    row = [(extra, 0) for extra in range(len(raw) + 1)]
    for missed, said in enumerate(corrected, 1):
        above = row
        row = [(missed, 0)]
        for index, heard in enumerate(raw):
            wrong = said != heard
            errors, substitutions = above[index]
            paired = (errors + wrong, substitutions + wrong)
            errors, substitutions = min(above[index + 1], row[-1])
            unpaired = (errors + 1, substitutions)
            row.append(min(paired, unpaired))
    errors, substitutions = row[-1]
    deletions = (errors - substitutions + len(corrected) - len(raw)) // 2
    return WordErrors(len(corrected), substitutions, deletions, errors - substitutions - deletions)
