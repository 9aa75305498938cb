"""Decodes Moonshine's tokens: quickly for a guess, and carefully for the final words."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pentogame.speech.moonshine import word_pairs
from pentogame.speech.moonshine.network import END, START, Context, Network
from pentogame.speech.moonshine.word_pairs import WordPairs
from pentogame.speech.recogniser import Hints
from pentogame.speech.samples import RATE, Samples

# The chance of a word mixes three sources: general word pairs, this player's earlier words, and
# phrases that fit the board. The player's share grows with the number of their words.
_OWN_SHARE = 0.4
_OWN_WORDS_FOR_HALF_OF_IT = 30
_BOARD_SHARE = 0.5
# The `doubt` of `WordPairs.chance` for each source.
_DOUBT_OF_GENERAL = 5.0
_DOUBT_OF_OWN = 2.0
_DOUBT_OF_BOARD = 0.01
# Any word at all keeps this chance, so that a nickname which is said clearly is still heard.
_UNEXPECTED = 1e-5
# The log probability of a typical word. It is subtracted for each word, or the search would gain by
# leaving words out.
_TYPICAL = math.log(0.02)
# The chance that speech ends. People hesitate after any word, and an unknown word is mostly a name.
_END_ANYWHERE = 0.1
_END_AFTER_UNKNOWN = 0.4

_TOKENS_PER_SECOND = 6.5  # the makers' limit, against loops
_WEIGHT_OF_EXPECTED = 0.6
# The pause detector has heard speech, and in noise the model too readily hears none.
_COST_OF_NO_WORDS = 5.0
_BEAM_WIDTH = 4
# How far behind the best a token, and a whole reading, may lie, in natural logarithms.
_TOKEN_MARGIN = 10.0
_READING_MARGIN = 5.0
_MOST_TOKENS_TRIED = 24
_BETWEEN_WORDS = re.compile(r"[^\w']+")


class Expected:
    """A language model of what the player is likely to say on this board."""

    def __init__(self, general: WordPairs, hints: Hints) -> None:
        self._general = general
        self._own = WordPairs.counted((words, 1) for words in hints.said)
        self._board = WordPairs.counted(hints.likely.items())
        words = self._own.words
        self._own_share = _OWN_SHARE * words / (words + _OWN_WORDS_FOR_HALF_OF_IT)

    def score(self, text: str, *, ended: bool = False) -> float:
        """The log of how much likelier `text` is than as many typical words.

        The last word counts as only begun, unless a space follows it.
        """
        *whole, prefix = text.split(" ")
        words = [f"{word} " for word in whole if word]
        if prefix:
            words.append(prefix)
        total = sum(
            math.log(self._chance(previous.strip(), word) + _UNEXPECTED) - _TYPICAL
            for previous, word in pairwise([word_pairs.START, *words])
        )
        if ended and words:
            last = words[-1].strip()
            ending = _END_ANYWHERE + (1 - _END_ANYWHERE) * self._chance(last, f"{word_pairs.END} ")
            total += math.log(ending if self._general.uses(last) else _END_AFTER_UNKNOWN)
        return total

    def _chance(self, previous: str, prefix: str) -> float:
        chance = self._general.chance(previous, prefix, _DOUBT_OF_GENERAL)
        chance += self._own_share * (self._own.chance(previous, prefix, _DOUBT_OF_OWN) - chance)
        if self._board.uses(previous):
            chance += _BOARD_SHARE * (
                self._board.chance(previous, prefix, _DOUBT_OF_BOARD) - chance
            )
        return chance


@dataclass(frozen=True)
class _Reading:
    tokens: tuple[int, ...]
    context: Context
    letters: str = ""
    fit: float = 0.0
    """The log probability of the tokens, given the sound alone."""
    score: float = 0.0
    """The fit, plus a weighted score for how well the words match what the game expects."""


def likeliest(network: Network, audio: Samples) -> str:
    """Decode greedily: take the likeliest token at each step, by the sound alone."""
    tokens = [START]
    context = network.encode(audio)
    while tokens[-1] != END and len(tokens) <= _most_tokens(audio):
        logits, context = network.step(context, tokens[-1])
        tokens.append(int(logits.argmax()))
    return network.text(tokens)


def search(network: Network, expected: Expected, audio: Samples) -> str:
    """A beam search for the words that best fit both the sound and what the game expects."""
    beam = [_Reading((START,), network.encode(audio))]
    best: _Reading | None = None
    for _ in range(_most_tokens(audio) + 2):
        longer = [more for reading in beam for more in _continued(reading, network, expected)]
        longer.sort(key=lambda reading: -reading.score)
        # Readings that differ only in case or punctuation would crowd out the real rivals.
        distinct: dict[tuple[str, bool], _Reading] = {}
        for reading in longer:
            distinct.setdefault((reading.letters, reading.tokens[-1] == END), reading)
        beam = []
        for reading in distinct.values():
            if len(beam) == _BEAM_WIDTH or reading.score < longer[0].score - _READING_MARGIN:
                break
            if best and reading.score < best.score:
                break
            if reading.tokens[-1] == END:
                best = reading
            else:
                beam.append(reading)
        if not beam:
            break
    return network.text((best or beam[0]).tokens)


def _most_tokens(audio: Samples) -> int:
    return math.ceil(len(audio) / RATE * _TOKENS_PER_SECOND)


def _continued(reading: _Reading, network: Network, expected: Expected) -> Iterator[_Reading]:
    logits, context = network.step(reading.context, reading.tokens[-1])
    fits = logits - logits.max()
    likely = np.flatnonzero(fits > -_TOKEN_MARGIN)
    fits -= np.log(np.exp(fits).sum())
    for token in likely[np.argsort(-fits[likely])[:_MOST_TOKENS_TRIED]].tolist():
        letters = _BETWEEN_WORDS.sub(" ", reading.letters + network.text([token]).lower())
        fit = reading.fit + float(fits[token])
        score = fit + _WEIGHT_OF_EXPECTED * expected.score(letters, ended=token == END)
        if token == END and not letters.strip():
            score -= _COST_OF_NO_WORDS
        yield _Reading((*reading.tokens, token), context, letters, fit, score)
