"""The stock phrases that are true of a piece, and how readily people say them of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pentogame.describe.parsing import TOPICS, Role
from pentogame.describe.phrasing import Chunk
from pentogame.describe.senses import Senses
from pentogame.resolve.base import Array
from pentogame.words.language import Phrase

# How far a piece's score may lie below that of the pieces of which a phrase is usually said.
_LEEWAY = 1.0
# A phrase tells something if it is at least this much likelier of the piece, as a logarithm.
_TELLING = 0.5
_OFFERED: dict[Role, int] = {"size": 2, "colour": 3, "name": 5, "detail": 3, "place": 12}


@dataclass(frozen=True)
class Part:
    """A phrase that could be said of the target."""

    role: Role
    words: Phrase
    gender: str = ""
    oddness: float = 0.0
    """How much less readily it is said than the readiest in its role, as a logarithm."""


class Repertoire:
    def __init__(self, chunks: Sequence[Chunk], senses: Senses) -> None:
        self.chunks = chunks
        self._weights = np.array([senses.weights(c.words, TOPICS[c.role]) for c in chunks])
        self._usual, self._apt, uses = np.array([(c.usual, c.apt, c.uses) for c in chunks]).T
        self._readiness = np.log(uses)
        self._roles = np.array([chunk.role for chunk in chunks])
        self.blanks = [
            Part("name", chunk.words, chunk.gender)
            for chunk in chunks
            if chunk.role == "name" and not any(map(senses.topics, chunk.words))
        ]
        """Nouns that fit any piece, such as "one", the commonest first."""

    def about(self, features: Array) -> dict[Role, list[Part]]:
        """For a piece with these features, the readiest first."""
        scores = self._weights @ features
        gain = scores - self._usual
        true = (scores >= self._apt - _LEEWAY) & (gain >= _TELLING)
        # A model of few rounds may have nothing but its best guess.
        if not true.any():
            true = gain == gain.max()
        # Bayes' rule. A piece that outdoes those of which a phrase is said makes it no readier.
        readiness = self._readiness + np.minimum(scores, self._apt + _LEEWAY / 2) - self._usual
        parts: dict[Role, list[Part]] = {}
        for role, count in _OFFERED.items():
            found = np.flatnonzero(true & (self._roles == role))
            best = found[np.argsort(-readiness[found], kind="stable")[:count]]
            parts[role] = [
                Part(
                    role,
                    self.chunks[i].words,
                    self.chunks[i].gender,
                    readiness[best[0]] - readiness[i],
                )
                for i in best
            ]
        return parts
