"""The recogniser for any language that has a Vosk model."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from pentogame.errors import InputError
from pentogame.speech.recogniser import Hints, Transcription
from pentogame.speech.samples import RATE, Samples, peak, to_pcm
from pentogame.words.tokens import Token, split_words

_MOST_GAIN = 30.0
# Vosk writes numbers in the C library's locale, which Qt sets to the user's: `"end" : 1,230000`.
_LOCAL_NUMBER = re.compile(r'(" : -?[0-9]+)[^0-9\s]([0-9]+)')


class Vosk:
    """Holds one Vosk model.

    Each stretch gets a fresh Kaldi recogniser, since one that is only reset leaks old audio.
    """

    longest_stretch = 15.0
    takes_hints = False

    def __init__(self, folder: Path, label: str = "Vosk") -> None:
        self.label = label
        self._folder = folder
        self.reload()

    def reload(self) -> None:
        try:
            import vosk
        except (ImportError, OSError) as error:
            raise InputError(
                f"Vosk could not be loaded ({error}). Install pentogame again."
            ) from error
        vosk.SetLogLevel(-2)
        try:
            self._model = vosk.Model(str(self._folder))
            self.begin()
        except Exception as error:  # Vosk raises nothing more exact
            raise InputError(f"{self._folder}: {_likely_cause(self._folder)}") from error

    def interval(self, seconds: float) -> float:
        return 0.09

    def expect(self, hints: Hints) -> None:
        """Ignore the hints, since Vosk's word list and grammar are fixed."""

    def begin(self, after_unclear: bool = False) -> "_VoskDecoding":
        import vosk

        kaldi = vosk.KaldiRecognizer(self._model, RATE)
        kaldi.SetWords(True)  # for finals only: times in partial results delay the words
        return _VoskDecoding(kaldi)


class _VoskDecoding:
    def __init__(self, kaldi: Any) -> None:
        self._kaldi = kaldi
        self._fed = 0
        self._gain = _MOST_GAIN
        self._settled: list[Token] = []

    def partial(self, audio: Samples) -> list[str]:
        self._feed(audio)
        guess = json.loads(self._kaldi.PartialResult()).get("partial", "")
        return [token.text for token in self._settled] + _words(guess)

    def at_pause(self, audio: Samples) -> list[str]:
        return self.partial(audio)

    def final(self, audio: Samples) -> Transcription:
        self._feed(audio)
        self._settle(self._kaldi.FinalResult())
        seconds = len(audio) / RATE
        # After a cut, keep only the words whose middle lies before it.
        kept = [word for word in self._settled if (word.start or 0) + (word.end or 0) < 2 * seconds]
        return Transcription(kept)

    def _feed(self, audio: Samples) -> None:
        new = audio[self._fed :]
        if not len(new):
            return
        self._fed = len(audio)
        self._gain = max(1.0, min(self._gain, 0.5 / max(peak(new), 1e-6)))
        if self._kaldi.AcceptWaveform(to_pcm(new * self._gain)):
            self._settle(self._kaldi.Result())

    def _settle(self, result: str) -> None:
        for entry in json.loads(_LOCAL_NUMBER.sub(r"\1.\2", result)).get("result", []):
            parts = _words(entry["word"])
            step = (entry["end"] - entry["start"]) / max(len(parts), 1)
            for index, part in enumerate(parts):
                start = entry["start"] + index * step
                self._settled.append(Token(part, start, start + step, estimated=len(parts) > 1))


def _words(text: str) -> list[str]:
    """The words of `text`, without marks for noise and unknown words such as `[unk]` or `<UNK>`."""
    return split_words(" ".join(word for word in text.split() if word[0] not in "[<"))


def _likely_cause(folder: Path) -> str:
    if sys.platform == "win32" and not str(folder).isascii():
        return (
            "on Windows, Vosk cannot open a path with letters outside A to Z. Set PENTOGAME_HOME "
            r"to a folder such as C:\pentogame and install the model again."
        )
    return "Vosk cannot load this model, so it is damaged or half downloaded. Download it again."
