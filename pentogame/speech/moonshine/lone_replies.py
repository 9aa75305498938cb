"""Hears a reply of one word, which gives the network too little context to be sure of it."""

import math

import numpy as np

from pentogame.speech.moonshine.network import START
from pentogame.speech.moonshine.sound import Sound
from pentogame.words.tokens import FILLERS

# How much worse than another reading a reply may fit the sound and still be taken, in natural
# logarithms. The network expects a sentence, and few begin with "down" or "up". A wrong yes costs
# the player points, so it gets no such help.
_HEAD_STARTS = {"yes": 0.0, "no": 1.2, "right": 0.8, "left": 2.5, "down": 3.0, "up": 3.4}
_EXTRA_WHEN_DUE = 0.5
# The full head start holds against other replies, and against these, which the network writes for
# a short sound that it cannot place. Any other word may be a name, and is seldom overruled.
_EMPTY_WORDS = {*FILLERS, "the", "a", "and", "that", "this", "you", "i", "oh", "ah", "huh", "now"}
_HEAD_START_OVER_A_NAME = 1.2
_LEAST_FIT_OF_PLAIN_REPLY = math.log(0.15)
_YES_WORDS = {"yes", "yeah", "yep", "yup", "yea", "yah", "okay", "ok", "sure"}
_LEAST_FIT_OF_YES = math.log(0.35)


def better_reply(sound: Sound, words: list[str], fit: float, *, due: bool) -> str | None:
    """A reply that should replace `words`, whose log probability given the sound is `fit`."""
    head_starts = _head_starts_over(words, due)
    score_to_beat = fit + head_starts.get(" ".join(words), 0.0)
    best = None
    for reply, head_start in head_starts.items():
        if _fit_as_first_word(sound, reply) + head_start <= score_to_beat:
            continue  # which saves a step of the network
        score = _fit_alone(sound, reply) + head_start
        if score > score_to_beat:
            best = reply
            score_to_beat = score
    return best


def is_plain_reply(sound: Sound, words: list[str]) -> bool:
    """Whether `words` are a reply that needs no head start."""
    reply = " ".join(words)
    return reply in _HEAD_STARTS and _fit_alone(sound, reply) > _LEAST_FIT_OF_PLAIN_REPLY


def is_doubtful_yes(sound: Sound, words: list[str]) -> bool:
    """Whether `words` are a lone yes that the sound itself does not bear out."""
    if len(words) != 1 or words[0] not in _YES_WORDS:
        return False
    fits = [_fit_as_first_word(sound, word) for word in _YES_WORDS]
    return bool(np.logaddexp.reduce(fits) < _LEAST_FIT_OF_YES)


def _head_starts_over(words: list[str], due: bool) -> dict[str, float]:
    if all(word in _EMPTY_WORDS or word in _HEAD_STARTS for word in words):
        most = math.inf
    else:
        most = _HEAD_START_OVER_A_NAME if len(words) == 1 else 0.0
    extra = _EXTRA_WHEN_DUE if due else 0.0
    return {
        reply: min(head_start + extra, most) if head_start else 0.0
        for reply, head_start in _HEAD_STARTS.items()
    }


def _fit_as_first_word(sound: Sound, word: str) -> float:
    return float(np.logaddexp.reduce(sound.fits_after((START,))[sound.network.spellings(word)]))


def _fit_alone(sound: Sound, word: str) -> float:
    """The log probability that the sound is this word and no other."""
    spellings = sound.network.spellings(word)
    first = max(spellings, key=sound.fits_after((START,)).__getitem__)
    # The network often repeats a word that was said once.
    endings = sound.fits_after((START, first))[[*sound.network.endings, *spellings]]
    return _fit_as_first_word(sound, word) + float(np.logaddexp.reduce(endings))
