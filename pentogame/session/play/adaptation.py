"""The resolver and the describer as they stand for one player, with the rounds learnt on top."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from pentogame.resolve.examples import Example
from pentogame.resolve.lexicon import LearntWord, Lexicon
from pentogame.resolve.model import Model

if TYPE_CHECKING:
    from pentogame.describe.describer import Describer


def without_word(rounds: list[Example], word: str | None) -> list[Example]:
    """As if the word had never been said; with no word, as if nothing had."""
    kept = rounds if word else []
    return [replace(e, tokens=tuple(t for t in e.tokens if t != word)) for e in kept]


class Adaptation:
    def __init__(
        self,
        model: Model,
        rounds: Iterable[Example] = (),
        *,
        on: bool = True,
        describer: "Describer | None" = None,
    ) -> None:
        """Only a game with swapped roles has a `describer`."""
        self.describer = describer
        self._pupil = describer if on else None
        self.resolver = model.resolver(adapt=on)
        self._model = model
        self._relearn(list(rounds))

    @property
    def words(self) -> tuple[LearntWord, ...]:
        return self._lexicon.words

    def learn(self, example: Example) -> None:
        self.rounds.append(example)
        self.resolver.learn(example)
        self._lexicon.review([example])
        if self._pupil:
            self._pupil.learn(example)

    def forget(self, word: str | None) -> None:
        self._relearn(without_word(self.rounds, word))

    def _relearn(self, rounds: list[Example]) -> None:
        self.rounds = rounds
        self.resolver.forget()
        for example in rounds:
            self.resolver.learn(example)
        self._lexicon = Lexicon(self.resolver, self._model)
        self._lexicon.review(rounds)
        if self._pupil:
            self._pupil.forget()
            for example in rounds:
                self._pupil.learn(example)
