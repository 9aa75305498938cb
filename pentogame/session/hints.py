"""Tells the recogniser what is likely to be said: of any piece on the board, and by this player."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pentogame.describe.repertoire import Part
from pentogame.describe.stored import load_vocabulary
from pentogame.describe.vocabulary import Vocabulary
from pentogame.errors import InputError
from pentogame.resolve.examples import Example
from pentogame.scene.figures import Figures
from pentogame.scene.pieces import Scene
from pentogame.speech.recogniser import Hints, Recogniser
from pentogame.words.language import Phrase
from pentogame.words.tokens import split_words, spoken

_ROUNDS_RECALLED = 100
_MOST_PIECES = 60  # a fuller board has every colour and shape, and tells nothing
_SHARE_WITH_ARTICLE = 0.6
# Players are less predictable than the computer is in its own turn.
_TASTE_FOR_THE_USUAL = 0.5


class Hinter:
    def __init__(
        self, recogniser: Recogniser, vocabulary: Vocabulary | None, figures: Figures | None = None
    ) -> None:
        self._figures = figures
        self._recogniser = recogniser
        self._vocabulary = vocabulary
        self._hints = Hints()

    def prepare(self, scene: Scene, earlier: Sequence[Example]) -> None:
        """Tell the recogniser of this board, and of the player's earlier rounds.

        No reply is due on a new board.
        """
        if self._recogniser.takes_hints:
            self._tell(hints_for(self._vocabulary, scene, earlier, self._figures))

    def expect_reply(self, due: bool) -> None:
        """Say whether a question is open or a pick was just wrong. Repeating it costs nothing."""
        if self._recogniser.takes_hints and due != (self._hints.reply == "due"):
            self._tell(replace(self._hints, reply="due" if due else "possible"))

    def _tell(self, hints: Hints) -> None:
        self._hints = hints
        self._recogniser.expect(hints)


def vocabulary_for_hints(family: str, language: str, model: Path | None) -> Vocabulary | None:
    """None for a model that knows no phrases. It is then heard without hints from the board."""
    try:
        return load_vocabulary(family, language, model)
    except InputError:
        return None


def hints_for(
    vocabulary: Vocabulary | None,
    scene: Scene,
    earlier: Sequence[Example],
    figures: Figures | None = None,
) -> Hints:
    """Every piece counts alike, since the recogniser must not know the target either."""
    likely: dict[Phrase, float] = defaultdict(float)
    if vocabulary and len(scene.pieces) <= _MOST_PIECES:
        features = vocabulary.model.background.space.of(scene)
        for index in range(len(scene.pieces)):
            parts = vocabulary.repertoire.about(features, index)
            for colour, colour_share in _shares(parts["colour"]):
                for name, name_share in _shares(parts["name"]):
                    words = colour.words + name.words + name.detail
                    share = colour_share * name_share
                    likely[(*name.gender.split(), *words)] += share * _SHARE_WITH_ARTICLE
                    likely[words] += share * (1 - _SHARE_WITH_ARTICLE)
    if figures and figures.family == scene.family:
        for piece in scene.pieces:
            aliases = figures.aliases.get(piece.shape, ())
            for alias in filter(None, map(split_words, aliases)):
                likely[tuple(alias)] += 1 / len(aliases)
    said = [spoken(example.tokens) for example in earlier[-_ROUNDS_RECALLED:]]
    return Hints(likely, said, reply="possible")


def _shares(parts: Sequence[Part]) -> list[tuple[Part, float]]:
    weights = [math.exp(-_TASTE_FOR_THE_USUAL * part.oddness) for part in parts]
    shares = [(part, weight / sum(weights)) for part, weight in zip(parts, weights, strict=True)]
    return shares or [(Part("name", ()), 1.0)]
