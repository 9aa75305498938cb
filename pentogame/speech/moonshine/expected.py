"""Which words the game expects next, so that a close call is settled in their favour."""

import math
from itertools import pairwise

from pentogame.speech.moonshine.bigrams import END, START, Bigrams
from pentogame.speech.recogniser import Hints

# The share of each source: this player's earlier words once there are some, and the board's.
_OWN_SHARE, _OWN_WORDS_FOR_HALF_OF_IT = 0.4, 30
_BOARD_SHARE = 0.5
_DOUBT_OF_GENERAL, _DOUBT_OF_OWN, _DOUBT_OF_BOARD = 5.0, 2.0, 0.01
# Any word at all keeps this chance, so that a nickname which is said clearly is still heard.
_UNEXPECTED = 1e-5
# What a typical word scores. It is given back, or the search would save by leaving words out.
_TYPICAL = math.log(0.02)
# People hesitate after any word, and an unknown one is mostly a name.
_END_ANYWHERE, _END_AFTER_UNKNOWN = 0.1, 0.4


class Expected:
    def __init__(self, general: Bigrams, hints: Hints) -> None:
        self._general = general
        self._own = Bigrams.counted((words, 1) for words in hints.said)
        self._board = Bigrams.counted(hints.likely.items())
        words = self._own.words
        self._own_share = _OWN_SHARE * words / (words + _OWN_WORDS_FOR_HALF_OF_IT)

    def score(self, text: str, *, ended: bool = False) -> float:
        """How much likelier than typical words, as a logarithm. A space ends a word."""
        *whole, begun = text.split(" ")
        words = [f"{word} " for word in whole if word] + [begun] * bool(begun)
        total = sum(
            math.log(self._chance(previous.strip(), word) + _UNEXPECTED) - _TYPICAL
            for previous, word in pairwise([START, *words])
        )
        if ended and words:
            last = words[-1].strip()
            ending = _END_ANYWHERE + (1 - _END_ANYWHERE) * self._chance(last, f"{END} ")
            total += math.log(ending if self._general.uses(last) else _END_AFTER_UNKNOWN)
        return total

    def _chance(self, previous: str, begun: str) -> float:
        chance = self._general.chance(previous, begun, _DOUBT_OF_GENERAL)
        chance += self._own_share * (self._own.chance(previous, begun, _DOUBT_OF_OWN) - chance)
        if self._board.uses(previous):
            chance += _BOARD_SHARE * (self._board.chance(previous, begun, _DOUBT_OF_BOARD) - chance)
        return chance
