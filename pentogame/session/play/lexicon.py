"""Which of a player's words the resolver has learnt, found by asking it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from pentogame.dialogue.lessons import can_be_a_name
from pentogame.dialogue.reader import reader_for
from pentogame.resolve.base import Resolver
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Model
from pentogame.session.protocol import LearntWord
from pentogame.words.tokens import spoken

_LEAST_GAIN = 0.25
# One "thing" or "there" sways the resolver a little, but is nobody's name for a piece.
_USES_OF_AN_EVERYDAY_WORD = 3


class Lexicon:
    """A word is learnt if, said alone, it finds its piece far better than before adaptation."""

    def __init__(self, adapted: Resolver[Any], model: Model, language: str = "") -> None:
        self._reader = reader_for(language)
        self._adapted = adapted
        self._background = model.resolver(adapt=False)
        self._model = model
        self._uses: Counter[str] = Counter()
        self._learnt: dict[str, LearntWord] = {}

    @property
    def words(self) -> tuple[LearntWord, ...]:
        """The latest first."""
        return tuple(reversed(self._learnt.values()))

    def review(self, learnt: Sequence[Example]) -> None:
        """Try each word of these rounds on the scene of its last use. Call it between rounds."""
        last_use = {word: i for i, example in enumerate(learnt) for word in spoken(example.tokens)}
        for index, example in enumerate(learnt):
            words = list(dict.fromkeys(spoken(example.tokens)))
            self._uses.update(words)
            if words := [word for word in words if last_use[word] == index]:
                self._try(words, example)

    def _try(self, words: list[str], example: Example) -> None:
        now = _shares(self._adapted, words, example)
        before = _shares(self._background, words, example)
        piece = example.scene.piece(example.target)
        for word in words:
            self._learnt.pop(word, None)
            if self._uses[word] < _USES_OF_AN_EVERYDAY_WORD and self._model.is_everyday(word):
                continue
            gain = max(new - old for new, old in zip(now[word], before[word], strict=True))
            if gain >= _LEAST_GAIN and self._can_be_a_name(word):
                self._learnt[word] = LearntWord(word, example.scene.family, piece, self._uses[word])

    def _can_be_a_name(self, word: str) -> bool:
        is_slip = self._background.as_meant(word) != (word,)
        return not is_slip and (self._reader is None or can_be_a_name(word, self._reader))


def _shares(
    resolver: Resolver[Any], words: list[str], example: Example
) -> dict[str, tuple[float, float]]:
    """After each word, said alone, the target's share of the belief and that of its shape."""
    shape = example.scene.piece(example.target).shape
    alike = [piece.id for piece in example.scene.pieces if piece.shape == shape]
    resolver.begin(example.scene)
    shares = {}
    for word in words:
        resolver.add(word)
        belief = resolver.belief
        shares[word] = (belief[example.target], sum(belief[piece] for piece in alike))
        resolver.revoke()
    return shares
