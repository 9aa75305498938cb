"""How a resolver did on one round."""

from dataclasses import dataclass

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.examples import Example
from pentogame.scene.pieces import Piece

# Rounding can give slightly different beliefs to pieces that a resolver cannot tell apart.
_TIE_TOLERANCE = 1e-9


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Result:
    """One round's beliefs and scores.

    Tied pieces count as if put in random order, and each score is then its expected value.
    """

    example: Example
    number: int
    """The round's number among its speaker's rounds, from 1."""
    mention: int
    """1 the first time that this speaker describes this piece, 2 the second time, and so on."""
    beliefs: Array
    """A row after each token, with a column for each piece of the scene."""
    rank: float
    reciprocal_rank: float
    correct: float
    probability: float
    """The final belief in the target."""
    confidence: float
    """The final belief in the likeliest piece."""

    @property
    def speaker(self) -> str:
        return self.example.speaker

    @property
    def target(self) -> Piece:
        return self.example.scene.piece(self.example.target)


def scored(example: Example, beliefs: Array, number: int = 1, mention: int = 1) -> Result:
    final = beliefs[-1]
    probability = float(final[example.scene.index(example.target)])
    margin = probability * _TIE_TOLERANCE
    ahead = int(np.count_nonzero(final > probability + margin))
    ahead_or_tied = int(np.count_nonzero(final >= probability - margin))
    tied_ranks = range(ahead + 1, ahead_or_tied + 1)
    return Result(
        example=example,
        number=number,
        mention=mention,
        beliefs=beliefs,
        rank=sum(tied_ranks) / len(tied_ranks),
        reciprocal_rank=sum(1 / rank for rank in tied_ranks) / len(tied_ranks),
        correct=0.0 if ahead else 1 / len(tied_ranks),
        probability=probability,
        confidence=float(final.max()),
    )
