"""What the network makes of one sound, with no expectation of what was said."""

import math

import numpy as np
from numpy.typing import NDArray

from pentogame.speech.moonshine.network import END, START, Context, Network
from pentogame.speech.samples import RATE, Samples

Tokens = tuple[int, ...]

_TOKENS_PER_SECOND = 6.5  # the makers' limit, against loops
_SHORTEST_USEFUL_DRAFT = 3
# Even clear speech leaves this much entropy, in nats: mostly over case and punctuation.
_HARMLESS_ENTROPY = 3.0


class Sound:
    """An encoded sound. Each step of the decoder is kept, so that all searches share it."""

    def __init__(self, network: Network, audio: Samples) -> None:
        self.network = network
        self.most_tokens = _most_tokens(audio)
        self._contexts: dict[Tokens, Context] = {(): network.encode(audio)}
        self._fits: dict[Tokens, NDArray[np.float32]] = {}

    def fits_after(self, tokens: Tokens) -> NDArray[np.float32]:
        """The log probability of each next token. The step before must have been asked for."""
        if tokens not in self._fits:
            logits, context = self.network.step(self._contexts[tokens[:-1]], tokens[-1])
            fits = logits - logits.max()
            self._fits[tokens] = fits - np.log(np.exp(fits).sum())
            self._contexts[tokens] = context
        return self._fits[tokens]

    def likeliest(self) -> Tokens:
        """Decode greedily: take the likeliest token at each step."""
        tokens: Tokens = (START,)
        while tokens[-1] != END and len(tokens) <= self.most_tokens:
            tokens += (int(self.fits_after(tokens).argmax()),)
        return tokens

    def fit(self, tokens: Tokens) -> float:
        """The log probability of the tokens."""
        return sum(float(self.fits_after(tokens[:i])[tokens[i]]) for i in range(1, len(tokens)))

    def doubt(self, tokens: Tokens) -> float:
        """How unsure the network was along these tokens: its entropy for each, in nats."""
        # Once it has lost its way it repeats itself with confidence, so repeats do not count.
        first_places: dict[Tokens, int] = {}
        for place in range(1, len(tokens)):
            first_places.setdefault(tokens[max(place - 2, 0) : place + 1], place)
        steps = [self.fits_after(tokens[:place]) for place in first_places.values()]
        entropy = -sum(float(np.exp(fits) @ fits) for fits in steps)
        return (entropy - _HARMLESS_ENTROPY) / len(steps)


def guess(network: Network, audio: Samples, draft: Tokens) -> Tokens:
    """Decode greedily and quickly, given the guess at a shorter part of the same sound.

    The decoder checks a whole draft in little more time than it takes for one token.
    """
    encoded = network.encode(audio)
    tokens: Tokens = (START,)
    unchecked = tuple(token for token in draft[1:] if token != END)
    context = encoded
    while tokens[-1] != END and len(tokens) <= _most_tokens(audio):
        if len(unchecked) < _SHORTEST_USEFUL_DRAFT and (context.begun or not unchecked):
            logits, context = network.step(context, tokens[-1])
            tokens += (int(logits.argmax()),)
            continue
        choices, context = network.read(encoded, tokens + unchecked)
        choices = choices[len(tokens) - 1 :]
        agreed = 0
        while agreed < len(unchecked) and choices[agreed] == unchecked[agreed]:
            agreed += 1
        context = context.of_first(len(tokens) + agreed)
        tokens += tuple(choices[: agreed + 1])
        # One changed token often leaves the rest as it was.
        unchecked = unchecked[agreed + 1 :]
    return tokens


def _most_tokens(audio: Samples) -> int:
    return math.ceil(len(audio) / RATE * _TOKENS_PER_SECOND)
