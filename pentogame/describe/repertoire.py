"""The stock phrases that are true of a piece, and how readily people say them of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pentogame.describe.parsing import TOPICS, PartRole, Role
from pentogame.describe.phrasing import Chunk
from pentogame.describe.senses import Senses
from pentogame.resolve.base import Array, softmax
from pentogame.words.language import Phrase

# How far a piece's score may lie below that of the pieces of which a phrase is usually said.
_LEEWAY: dict[Role, float] = {"size": 0.7, "colour": 1.0, "name": 1.0, "place": 0.5}
_OFFERED: dict[Role, int] = {"size": 2, "colour": 3, "name": 8, "place": 8}
# The readiest places are mostly ways to say one thing, which may be true of the twin too.
_PLACES_OFFERED_FOR_A_TWIN = 40
# A phrase tells something if it is this much likelier of the piece than of others, as a logarithm.
_TELLING = 0.5
_TELLING_ON_THIS_BOARD = 0.15
# The same for the last word of a colour, or "dark lavender" would do for anything dark.
_TELLING_AS_A_HUE = 0.2
# Below 1, plain words such as "blue" gain on exact ones such as "azure". Anyone knows them.
_TASTE_FOR_THE_EXACT = 0.7


@dataclass(frozen=True)
class Part:
    """A phrase that could be said of the target."""

    role: PartRole
    words: Phrase
    gender: str = ""
    detail: Phrase = ()
    oddness: float = 0.0
    """How much less readily it is said than the readiest in its role, as a logarithm."""
    worth_at_first: float = 0.0
    """What it is worth in a first mention, even if the resolver could do without it."""


class Repertoire:
    def __init__(self, chunks: Sequence[Chunk], senses: Senses) -> None:
        self.chunks = chunks
        self._weights = np.array(
            [senses.weights(chunk.words + chunk.detail, TOPICS[chunk.role]) for chunk in chunks]
        )
        self._usual = np.array([chunk.usual for chunk in chunks])
        self._apt = np.array([chunk.apt for chunk in chunks])
        self._leeway = np.array([_LEEWAY[chunk.role] for chunk in chunks])
        self._currency = np.array([chunk.currency for chunk in chunks])
        self._roles = np.array([chunk.role for chunk in chunks])
        colours = {chunk.words: row for row, chunk in enumerate(chunks) if chunk.role == "colour"}
        self._hue_rows = np.arange(len(chunks))
        """The row of each phrase's hue: that of "blue" for "dark blue", and otherwise its own."""
        for words, row in colours.items():
            self._hue_rows[row] = colours.get(words[-1:], row)
        self._parts = [
            Part(chunk.role, chunk.words, chunk.gender, chunk.detail) for chunk in chunks
        ]
        blanks = [
            part
            for part in self._parts
            if part.role == "name" and not any(map(senses.topics, part.words))
        ]
        self.blank = next((part for part in blanks if not part.detail), None)
        """The commonest noun that fits any piece, such as "one". It stands in for the others."""
        if self.blank:
            plainer = {
                part: replace(self.blank, detail=part.detail) for part in blanks if part.detail
            }
            self._parts = [plainer.get(part, part) for part in self._parts]

    def about(
        self, features: Array, target: int, *, has_twin: bool = False
    ) -> dict[PartRole, list[Part]]:
        """The phrases that are true of the piece in row `target`, by role, the readiest first."""
        board_scores = self._weights @ features.T
        scores = board_scores[:, target]
        gain = scores - self._usual
        odds_on_board = softmax(board_scores)[:, target] * len(features)
        is_true = (scores >= self._apt - self._leeway) & (gain >= _TELLING)
        is_true &= gain[self._hue_rows] >= _TELLING_AS_A_HUE
        # Among grey pieces nobody says "grey", but among crosses they still say "cross".
        is_true &= (odds_on_board >= np.exp(_TELLING_ON_THIS_BOARD)) | (self._roles == "name")
        if not is_true.any():  # a model of few rounds may have nothing but its best guess
            is_true = odds_on_board == odds_on_board.max()
        # By Bayes' rule. A piece that outdoes those of which a phrase is said makes it no readier.
        fit = np.minimum(scores, self._apt + self._leeway / 2) - self._usual
        readiness = self._currency + _TASTE_FOR_THE_EXACT * fit
        parts: dict[PartRole, list[Part]] = {}
        for role, count in _OFFERED.items():
            found = np.flatnonzero(is_true & (self._roles == role))
            best = found[np.argsort(-readiness[found], kind="stable")]
            if has_twin and role == "place":
                best = best[:_PLACES_OFFERED_FOR_A_TWIN]
            else:
                best = best[:count]
            parts[role] = [
                replace(self._parts[row], oddness=readiness[best[0]] - readiness[row])
                for row in best
            ]
        return parts
