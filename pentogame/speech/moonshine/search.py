"""Decodes Moonshine's tokens: quickly for a guess, and with care for the final words."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pentogame.speech.moonshine.expected import Expected
from pentogame.speech.moonshine.network import END, START, Context, Network
from pentogame.speech.samples import RATE, Samples

_TOKENS_PER_SECOND = 6.5  # the makers' limit, against loops
_WEIGHT_OF_EXPECTED = 0.6
# The pause detector has heard speech, and in noise the model too readily hears none.
_COST_OF_NO_WORDS = 5.0
_WIDTH = 4
# In natural logarithms: how far behind the best a token, and then a whole reading, may lie.
_TOKEN_MARGIN, _READING_MARGIN = 10.0, 5.0
_MOST_TOKENS_TRIED = 24
_BETWEEN_WORDS = re.compile(r"[^\w']+")


@dataclass(frozen=True)
class _Reading:
    tokens: tuple[int, ...]
    context: Context
    letters: str = ""
    fit: float = 0.0
    """To the sound alone."""
    score: float = 0.0


def likeliest(network: Network, audio: Samples) -> str:
    """The likeliest token at each step, by the sound alone."""
    tokens, context = [START], network.encode(audio)
    while tokens[-1] != END and len(tokens) <= _most_tokens(audio):
        logits, context = network.step(context, tokens[-1])
        tokens.append(int(logits.argmax()))
    return network.text(tokens)


def search(network: Network, expected: Expected, audio: Samples) -> str:
    """A beam search for the words that best fit both the sound and what the game expects."""
    open_, best = [_Reading((START,), network.encode(audio))], None
    for _ in range(_most_tokens(audio) + 2):
        longer = [more for reading in open_ for more in _continued(reading, network, expected)]
        longer.sort(key=lambda reading: -reading.score)
        # Readings that differ only in case or punctuation would crowd out the real rivals.
        distinct: dict[tuple[str, bool], _Reading] = {}
        for reading in longer:
            distinct.setdefault((reading.letters, reading.tokens[-1] == END), reading)
        open_ = []
        for reading in distinct.values():
            if len(open_) == _WIDTH or reading.score < longer[0].score - _READING_MARGIN:
                break
            if best and reading.score < best.score:
                break
            if reading.tokens[-1] == END:
                best = reading
            else:
                open_.append(reading)
        if not open_:
            break
    return network.text((best or open_[0]).tokens)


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
