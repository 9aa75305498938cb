"""Finds the final words of a stretch, leaning to the game's as far as the sound allows."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pentogame.speech.moonshine import lone_replies, word_pairs
from pentogame.speech.moonshine.network import END, START, Network
from pentogame.speech.moonshine.sound import Sound, Tokens
from pentogame.speech.moonshine.word_pairs import WordPairs
from pentogame.speech.recogniser import Hints, Transcription
from pentogame.speech.samples import RATE, Samples, zeros
from pentogame.words.tokens import Token, split_words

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

_WEIGHT_OF_EXPECTED = 0.6
# Talk may be about something else, so unexpected words cost a whole reading no more than this, or
# in a long one no more than this for each word.
_COST_OF_OTHER_TALK = 8.0
_COST_OF_OTHER_WORD = 1.0
# The `Sound.doubt` above which speech is unclear. Babble goes on, so less will do just after it.
_MOST_DOUBT = 1.6
_MOST_DOUBT_AFTER_UNCLEAR = 0.5
# Audio up to this long may be one word. The network hears that better between silences.
_LONGEST_LONE_WORD = round(1.4 * RATE)
_SILENCE_BEFORE = zeros(round(0.15 * RATE))
_SILENCE_AFTER = zeros(round(0.3 * RATE))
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
        self.reply = hints.reply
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
    tokens: Tokens
    letters: str = ""
    fit: float = 0.0
    """The log probability of the tokens, given the sound alone."""
    score: float = 0.0
    """The fit, plus a weighted score for how well the words match what the game expects."""


def transcribe(
    network: Network, expected: Expected, audio: Samples, *, after_unclear: bool
) -> Transcription:
    short = len(audio) <= _LONGEST_LONE_WORD
    if short:
        audio = np.concatenate([_SILENCE_BEFORE, audio, _SILENCE_AFTER])
    sound = Sound(network, audio)
    plain = sound.likeliest()
    plain_words = _words_of(network, plain, short)
    if sound.doubt(plain) > _most_doubt(short, after_unclear):
        return _transcription(plain_words, unclear=True)

    best = _search(sound, expected)
    cost_of_other_talk = max(_COST_OF_OTHER_TALK, _COST_OF_OTHER_WORD * len(plain_words))
    if plain_words and best.score < sound.fit(plain) - cost_of_other_talk:
        return _transcription(plain_words)
    words = _words_of(network, best.tokens, short)
    if not short:
        return _transcription(words)

    if expected.reply != "unexpected":
        reply = lone_replies.better_reply(sound, words, best.fit, due=expected.reply == "due")
        words = [reply] if reply else words
    if lone_replies.is_doubtful_yes(sound, words):
        words = [] if lone_replies.is_doubtful_yes(sound, plain_words) else plain_words
    return _transcription(words, plain_reply=lone_replies.is_plain_reply(sound, words))


def _most_doubt(short: bool, after_unclear: bool) -> float:
    if after_unclear:
        return _MOST_DOUBT_AFTER_UNCLEAR
    # The network is unsure of any lone word, however clearly it is said.
    return math.inf if short else _MOST_DOUBT


def _transcription(
    words: list[str], *, unclear: bool = False, plain_reply: bool = False
) -> Transcription:
    return Transcription([Token(word) for word in words], unclear, plain_reply)


def _words_of(network: Network, tokens: Tokens, short: bool) -> list[str]:
    words = split_words(network.text(tokens))
    # The network fills the silence after a lone word by repeating it.
    return words[:1] if short and len(set(words)) == 1 else words


def _search(sound: Sound, expected: Expected) -> _Reading:
    """A beam search for the words that best fit both the sound and what the game expects."""
    beam = [_Reading((START,))]
    best: _Reading | None = None
    for _ in range(sound.most_tokens + 2):
        longer = [more for reading in beam for more in _continued(reading, sound, expected)]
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
    return best or beam[0]


def _continued(reading: _Reading, sound: Sound, expected: Expected) -> Iterator[_Reading]:
    fits = sound.fits_after(reading.tokens)
    likely = np.flatnonzero(fits > fits.max() - _TOKEN_MARGIN)
    for token in likely[np.argsort(-fits[likely])[:_MOST_TOKENS_TRIED]].tolist():
        letters = _BETWEEN_WORDS.sub(" ", reading.letters + sound.network.text([token]).lower())
        fit = reading.fit + float(fits[token])
        score = fit + _WEIGHT_OF_EXPECTED * expected.score(letters, ended=token == END)
        if token == END and not letters.strip():
            score -= _COST_OF_NO_WORDS
        yield _Reading((*reading.tokens, token), letters, fit, score)
