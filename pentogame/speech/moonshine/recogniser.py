"""Moonshine as a recogniser: guesses while the voice goes on, and final words after it."""

from difflib import SequenceMatcher
from functools import cache

import numpy as np

from pentogame.errors import InputError
from pentogame.locations import COMMAND
from pentogame.speech import packages
from pentogame.speech.moonshine.network import SHORTEST
from pentogame.speech.moonshine.process import Expectation, NetworkProcess
from pentogame.speech.moonshine.word_pairs import WordPairs
from pentogame.speech.recogniser import Hints
from pentogame.speech.samples import RATE, Samples, peak
from pentogame.words.tokens import Token, split_words

# To guess at long audio, only its tail is decoded. The tail begins at the quietest step between
# these two lengths from the end.
_STEP = 512
_LONGEST_TAIL = 52 * _STEP
_SHORTEST_TAIL = 36 * _STEP
_WORTH_SAVING = RATE // 4
_FEWEST_SHARED_LETTERS = 4  # "the" or "a" could be any of several
# What the model says to sound that holds no words, learnt from the ends of videos.
_STOCK_PHRASES = {"thank you for watching", "thanks for watching", "thank you very much"}
_LOOP_REPEATS = 4
_MOST_WORDS_PER_SECOND = 7


class Moonshine:
    """The built-in English recogniser.

    It cannot carry on from its last guess, and each decoding takes time in proportion to its words.
    """

    longest_stretch = 5.0
    takes_hints = True

    def __init__(self, general: WordPairs | None = None, label: str = "Moonshine") -> None:
        self.label = label
        self._general = general
        self._network = _shared_process()
        self.expect(Hints())

    def expect(self, hints: Hints) -> None:
        self._expectation = Expectation(hints, self._general)

    def reload(self) -> None:
        self._network = _shared_process()

    def interval(self, seconds: float) -> float:
        return min(max(0.17, 0.15 * seconds), 0.33)

    def begin(self) -> "_MoonshineDecoding":
        return _MoonshineDecoding(self)

    def transcribe(self, audio: Samples, *, quickly: bool = False) -> list[str]:
        if len(audio) < SHORTEST or not audio.any():
            return []
        text = self._network.text(
            audio * (0.5 / peak(audio)), None if quickly else self._expectation
        )
        return plausible(split_words(text), len(audio) / RATE)


def _shared_process() -> NetworkProcess:
    """The network's process. All games share one, since each would take 150 MB."""
    if not _started_process().alive:
        _started_process.cache_clear()
    return _started_process()


@cache
def _started_process() -> NetworkProcess:
    try:
        return NetworkProcess()
    except Exception as error:
        raise InputError(
            f"Moonshine could not be loaded ({error}). {packages.repair_advice()} Or use Vosk: "
            f"run `{COMMAND} models install en`."
        ) from error


class _MoonshineDecoding:
    """The final words always come from the whole stretch, whatever the guesses were."""

    def __init__(self, model: Moonshine) -> None:
        self._model = model
        self._guess: list[str] = []

    def partial(self, audio: Samples) -> list[str]:
        joined = None
        if len(audio) > _LONGEST_TAIL + _WORTH_SAVING:
            joined = continued(self._guess, self._model.transcribe(_tail(audio), quickly=True))
        self._guess = joined or self._model.transcribe(audio, quickly=True)
        return self._guess

    def final(self, audio: Samples) -> list[Token]:
        return [Token(word) for word in self._model.transcribe(audio)]


def _tail(audio: Samples) -> Samples:
    steps = audio[-_LONGEST_TAIL:-_SHORTEST_TAIL].reshape(-1, _STEP)
    return audio[int(np.square(steps).sum(axis=1).argmin()) * _STEP - _LONGEST_TAIL :]


def continued(guess: list[str], tail: list[str]) -> list[str] | None:
    """The guess, carried on by the tail from where they agree. None if that place is not clear."""
    earliest = max(len(guess) - len(tail) - 1, 0)
    shared = SequenceMatcher(None, guess, tail).find_longest_match(earliest)
    if len(" ".join(tail[shared.b : shared.b + shared.size])) < _FEWEST_SHARED_LETTERS:
        return None
    return guess[: shared.a] + tail[shared.b :]


def plausible(words: list[str], seconds: float) -> list[str]:
    """The words without what the decoder makes up: loops, stock phrases and impossible speed."""
    if " ".join(words) in _STOCK_PHRASES:
        return []
    return _without_loops(words)[: 1 + int(seconds * _MOST_WORDS_PER_SECOND)]


def _without_loops(words: list[str]) -> list[str]:
    for start in range(len(words)):
        for size in range(1, (len(words) - start) // 3 + 1):
            phrase = words[start : start + size]
            end = start + size
            while words[end : end + size] == phrase:
                end += size
            # People do say "no no no", but hardly a whole phrase three times.
            if (end - start) // size >= (_LOOP_REPEATS if size == 1 else _LOOP_REPEATS - 1):
                rest = words[end:]
                cut_short = rest == phrase[: len(rest)]
                return _without_loops(words[: start + size] + ([] if cut_short else rest))
    return words
