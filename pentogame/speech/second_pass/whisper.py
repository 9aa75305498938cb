"""Whisper, run by CTranslate2: the words in up to 30 s of sound, and roughly where they lie."""

import os
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pentogame.errors import InputError
from pentogame.speech import packages
from pentogame.speech.samples import RATE, Samples
from pentogame.speech.second_pass.models import TOKENIZER, token_ids
from pentogame.words.tokens import Token, split_words

WINDOW_SECONDS = 30

_FFT = 400
_HOP = 160
_STEP_SECONDS = 0.02
_BEAM = 3
_MOST_TOKENS = 224
_SURELY_NO_SPEECH = 0.8
_WRITTEN_WITHOUT_SPACES = frozenset({"ja", "km", "lo", "my", "th", "yue", "zh"})

# Whisper writes in the style of the text before, and otherwise tidies hesitations away.
# These say nothing about any game.
_HESITANT_TALK = {
    "en": "Um, well, I was, uh, I was thinking. Uh, maybe we, um, we could. Hmm. Uh, so, um, okay.",
    "de": "Ähm, also, ich habe, äh, ich habe gedacht. Äh, vielleicht, ähm, können wir. Hm. Gut.",
}
_FILLER_SPELLINGS = {
    "en": {"u+h+|a+h+": "uh", "u+h*m+": "um", "e+r+m+": "erm", "h+m+|mm+": "hm"},
    "de": {"ä+h*|ö+h+|u+h+": "äh", "[äöe]+h+m+|ä+m+|uh+m+|umm+": "ähm", "h+m+|mm+": "hm"},
}


class Whisper:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        try:
            packages.find_windows_runtime()
            from ctranslate2.models import Whisper as Network
            from tokenizers import Tokenizer

            threads = threads or int(os.environ.get("OMP_NUM_THREADS") or _cores())
            self._network = Network(str(folder), compute_type="int8", intra_threads=threads)
            self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
            self._ids = token_ids(folder)
            self._end = self._id("endoftext")
        except (ImportError, KeyError, OSError, RuntimeError, ValueError) as error:
            raise InputError(f"{folder}: cannot load the Whisper model: {error}") from error
        # Numbers are spelt out as they were said, which also lets them be aligned.
        self._digits = [
            id for piece, id in self._ids.items() if id < self._end and re.search("[0-9]", piece)
        ]

    def knows(self, language: str) -> bool:
        if not self._network.is_multilingual:
            return language == "en"
        return len(language) <= 3 and f"<|{language}|>" in self._ids

    def likeliest_language(self, samples: Samples) -> tuple[str, float]:
        """With its probability. The sound is not padded to a window, which saves much time."""
        if not self._network.is_multilingual:
            return "en", 1.0
        token, chance = self._network.detect_language(self._encode(samples))[0][0]
        return token.strip("<|>"), chance

    def hear(self, samples: Samples, language: str) -> list[Token]:
        """Words with estimated times from the start of `samples`. Each also covers silence."""
        encoded = self._encode(np.pad(samples, (0, WINDOW_SECONDS * RATE - len(samples))))
        task = [self._id("startoftranscript")]
        if self._network.is_multilingual:
            task += [self._id(language), self._id("transcribe")]
        before = []
        if style := _HESITANT_TALK.get(language):
            before = [self._id("startofprev"), *self._pieces(f" {style}")]
        prompt = [*before, *task, self._id("notimestamps")]
        (result,) = self._network.generate(
            encoded,
            [prompt],
            beam_size=_BEAM,
            max_length=2 * min(_MOST_TOKENS, len(prompt) + 12 * len(samples) // RATE),
            suppress_tokens=[-1, *self._digits],
            return_no_speech_prob=True,
        )
        pieces = [piece for piece in result.sequences_ids[0] if piece < self._end]
        if not pieces or result.no_speech_prob > _SURELY_NO_SPEECH:
            return []
        (path,) = self._network.align(encoded, task, [pieces], len(samples) // _HOP)
        indices, steps = np.array(path.alignments).T
        firsts = np.searchsorted(indices, np.arange(len(pieces) + 1))
        times = steps[np.minimum(firsts, len(steps) - 1)] * _STEP_SECONDS
        return [
            Token(_usual_spelling(word, language), times[first], times[stop], estimated=True)
            for text, first, stop in self._written_words(pieces, language)
            for word in split_words(text)
        ]

    def _written_words(self, pieces: list[int], language: str) -> Iterator[tuple[str, int, int]]:
        """Yield each word with the range of its pieces, less any punctuation at its end."""
        first = 0
        for stop in range(1, len(pieces) + 1):
            text = self._tokenizer.decode(pieces[first:stop])
            following = self._tokenizer.decode(pieces[stop : stop + 1])
            if language in _WRITTEN_WITHOUT_SPACES:
                ended = "\N{REPLACEMENT CHARACTER}" not in text
            else:
                ended = following.startswith((" ", ",", ".", "?", "!"))
            if ended or stop == len(pieces):
                yield text, first, stop
                first = stop

    def _encode(self, samples: Samples) -> Any:
        from ctranslate2 import StorageView

        features = _log_mel(samples, self._network.n_mels)
        return self._network.encode(StorageView.from_array(features[None]))

    def _pieces(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def _id(self, name: str) -> int:
        return self._ids[f"<|{name}|>"]


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 8)


def _usual_spelling(word: str, language: str) -> str:
    spellings = _FILLER_SPELLINGS.get(language, {}).items()
    return next((usual for pattern, usual in spellings if re.fullmatch(pattern, word)), word)


def _log_mel(samples: Samples, bands: int) -> NDArray[np.float32]:
    """Whisper's features (Radford et al. 2022, section 2.2)."""
    padded = np.pad(samples, _FFT // 2, mode="reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, _FFT)[::_HOP][:-1]
    power = np.abs(np.fft.rfft(frames * np.hanning(_FFT + 1)[:-1])) ** 2
    levels = np.log10(np.maximum(_mel_filters(bands) @ power.T, 1e-10))
    return np.ascontiguousarray((np.maximum(levels, levels.max() - 8) + 4) / 4, np.float32)


@cache
def _mel_filters(bands: int) -> NDArray[np.float64]:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz: its 15th mel."""
    log_step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / log_step, bands + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(log_step * (mels - 15)))
    frequencies = np.fft.rfftfreq(_FFT, 1 / RATE)
    corners = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(frequencies, at, (0, 2 / (at[2] - at[0]), 0)) for at in corners])
