"""The English recogniser that comes with the program."""

import os

import numpy as np

from pentogame.errors import InputError
from pentogame.speech.samples import RATE, Samples, peak
from pentogame.words.tokens import Token, split_words

MODEL = "tiny-en"

_SHORTEST = RATE // 8  # the encoder raises on much less
_OPTIONS = {
    "vad_threshold": "0",  # the listener has found the speech already
    "identify_speakers": "false",
    "return_audio_data": "false",
}
# What the model says to sound that holds no words, learnt from the ends of videos.
_STOCK_PHRASES = {"thank you for watching", "thanks for watching", "thank you very much"}
_LOOP_REPEATS = 4
_MOST_WORDS_PER_SECOND = 7


class Moonshine:
    """Decodes the whole stretch again for each guess, so a guess costs more as the talk goes on."""

    longest_stretch = 5.0

    def __init__(self) -> None:
        self.reload()

    def reload(self) -> None:
        # More threads only spin on a model this small, and starve the window.
        os.environ.setdefault("MOONSHINE_ORT_SINGLE_THREAD", "1")
        try:
            from moonshine_voice import ModelArch, Transcriber, get_model_path

            folder = str(get_model_path(MODEL))
            self._transcriber = Transcriber(folder, ModelArch.TINY, options=_OPTIONS)
            self.transcribe(np.full(_SHORTEST, 0.01, np.float32))  # the first call is slow
        except Exception as error:
            raise InputError(
                f"Moonshine could not be loaded ({error}). Install pentogame again, or use Vosk: "
                "run `pentogame models install en`."
            ) from error

    def interval(self, seconds: float) -> float:
        return max(0.19, 0.15 * seconds)

    def begin(self) -> "_Decoding":
        return _Decoding(self)

    def transcribe(self, audio: Samples) -> list[str]:
        if len(audio) < _SHORTEST or not audio.any():
            return []
        levelled = audio * (0.5 / peak(audio))
        lines = self._transcriber.transcribe_without_streaming(levelled.tolist(), RATE).lines
        return plausible(split_words(" ".join(line.text for line in lines)), len(audio) / RATE)


class _Decoding:
    def __init__(self, model: Moonshine) -> None:
        self._model = model
        self._length = 0
        self._words: list[str] = []

    def partial(self, audio: Samples) -> list[str]:
        # The guess made as the voice stops is the final too, at no further cost.
        if len(audio) != self._length:
            self._length, self._words = len(audio), self._model.transcribe(audio)
        return self._words

    def final(self, audio: Samples) -> list[Token]:
        return [Token(word) for word in self.partial(audio)]


def plausible(words: list[str], seconds: float) -> list[str]:
    """The words without what the decoder makes up: loops, stock phrases and impossible speed."""
    if " ".join(words) in _STOCK_PHRASES:
        return []
    return _without_loops(words)[: 1 + int(seconds * _MOST_WORDS_PER_SECOND)]


def _without_loops(words: list[str]) -> list[str]:
    for start in range(len(words)):
        for size in range(1, (len(words) - start) // 3 + 1):
            phrase, end = words[start : start + size], start + size
            while words[end : end + size] == phrase:
                end += size
            # People do say "no no no", but hardly a whole phrase three times.
            if (end - start) // size >= (_LOOP_REPEATS if size == 1 else _LOOP_REPEATS - 1):
                rest = words[end:]
                cut_short = rest == phrase[: len(rest)]
                return _without_loops(words[: start + size] + ([] if cut_short else rest))
    return words
