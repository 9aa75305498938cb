"""Moonshine as a recogniser: guesses while the voice goes on, and final words after it."""

from dataclasses import replace
from functools import cache

from pentogame.errors import InputError
from pentogame.locations import COMMAND
from pentogame.speech import packages
from pentogame.speech.moonshine.network import SHORTEST
from pentogame.speech.moonshine.process import Expectation, NetworkProcess
from pentogame.speech.moonshine.sound import Tokens
from pentogame.speech.moonshine.word_pairs import WordPairs
from pentogame.speech.recogniser import Hints, Transcription
from pentogame.speech.samples import RATE, Samples, peak
from pentogame.words.tokens import Token, split_words

# What the model says to sound that holds no words, learnt from the ends of videos.
_STOCK_PHRASES = {"thank you for watching", "thanks for watching", "thank you very much"}
_LOOP_REPEATS = 4
_MOST_WORDS_PER_SECOND = 7


class Moonshine:
    """The built-in English recogniser.

    Each guess encodes the whole stretch again, and so takes time in proportion to its length.
    """

    longest_stretch = 5.0
    takes_hints = True

    def __init__(self, general: WordPairs | None = None, label: str = "Moonshine") -> None:
        self.label = label
        self._general = general
        self._network = _shared_process()
        self.expect(Hints())

    def expect(self, hints: Hints) -> None:
        self.expectation = Expectation(hints, self._general)

    def reload(self) -> None:
        self._network = _shared_process()

    def interval(self, seconds: float) -> float:
        return min(max(0.17, 0.15 * seconds), 0.45)

    def begin(self, after_unclear: bool = False) -> "_MoonshineDecoding":
        return _MoonshineDecoding(self, after_unclear)

    def guess(self, audio: Samples, draft: Tokens = ()) -> tuple[list[str], Tokens]:
        """The words by the sound alone, and a draft that speeds up the next guess."""
        if not _holds_sound(audio):
            return [], ()
        text, tokens = self._network.guess(_levelled(audio), draft)
        return plausible(split_words(text), len(audio) / RATE), tokens

    def transcribe(self, audio: Samples, after_unclear: bool = False) -> Transcription:
        if not _holds_sound(audio):
            return Transcription([])
        heard = self._network.transcribe(_levelled(audio), self.expectation, after_unclear)
        words = plausible([word.text for word in heard.words], len(audio) / RATE)
        return replace(heard, words=[Token(word) for word in words])


def _holds_sound(audio: Samples) -> bool:
    return len(audio) >= SHORTEST and bool(audio.any())


def _levelled(audio: Samples) -> Samples:
    return audio * (0.5 / peak(audio))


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

    def __init__(self, model: Moonshine, after_unclear: bool) -> None:
        self._model = model
        self._after_unclear = after_unclear
        self._draft: Tokens = ()
        self._prepared: tuple[int, Expectation, Transcription] | None = None

    def partial(self, audio: Samples) -> list[str]:
        words, self._draft = self._model.guess(audio, self._draft)
        return words

    def at_pause(self, audio: Samples) -> list[str]:
        expectation = self._model.expectation
        heard = self._model.transcribe(audio, self._after_unclear)
        self._prepared = (len(audio), expectation, heard)
        return [word.text for word in heard.words]

    def final(self, audio: Samples) -> Transcription:
        if self._prepared:
            length, expectation, heard = self._prepared
            if length == len(audio) and expectation is self._model.expectation:
                return heard
        return self._model.transcribe(audio, self._after_unclear)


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
