"""Measures the times of known words, by forced alignment with pocketsphinx's English sounds."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count, takewhile

import numpy as np

from pentogame.speech.samples import RATE, Samples, peak, to_pcm
from pentogame.speech.second_pass import extra
from pentogame.speech.second_pass.voicing import STEP_SECONDS, Voicing
from pentogame.words.tokens import MARKS, VOICE, Token

MAX_SECONDS = 300
MAX_WORDS = 1000

_PEAK = 0.5
_DITHER = 3e-4
_LEAD = RATE // 10
_FILLER_SOUNDS = ("AH", "AH M", "EH", "EH M", "ER", "AA", "AA M", "M")
_DOUBTED_FILLER_SECONDS = {"AH": 0.175, "AH M": 0.245, "AA M": 0.245}
_FILLER_CHANCE = 1e-22
_ANY_SOUNDS = (
    *("AA", "AE", "AH", "AO", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "UW"),
    *("B", "D", "F", "G", "HH", "JH", "K", "L", "M", "N", "P", "R", "S", "SH", "T", "V", "W", "Z"),
)
_ANY_SOUND_CHANCE = 1.0  # better that a private mark takes too much than too little
_BEAM = 1e-120
_UNNAMED_LANGUAGES = ("en", "de", "")

_Transition = tuple[int, int, float, str]


class Aligner:
    """Not for two threads at once."""

    def __init__(self) -> None:
        extra.require(extra.ALIGNER)
        from pocketsphinx import Decoder

        beams = {"beam": _BEAM, "pbeam": _BEAM, "wbeam": _BEAM}
        self._decoder = Decoder(lm=None, bestpath=False, maxhmmpf=-1, loglevel="FATAL", **beams)

    def align(
        self,
        texts: Sequence[str],
        samples: Samples,
        start: float,
        language: str | None,
        *,
        mark_voice: bool = True,
        doubted: Collection[str] = (),
    ) -> list[Token] | None:
        """Return the words with measured times, and a mark for each voiced sound with no word.

        `start` is the time of the first sample. A mark among the `texts` stands for any sounds.
        A `doubted` word becomes a mark if it follows a silence, is long and sounds like a filler.
        Returns None if the words do not fit the sound.
        """
        if len(samples) < _LEAD or not peak(samples) or len(texts) > MAX_WORDS:
            return None if texts else []
        samples = samples * np.float32(_PEAK / peak(samples))
        voicing = Voicing(samples)
        words = self._search(texts, samples, language, doubted) if texts else []
        if words is None or (words and not voicing.has_voice):
            return None
        words = voicing.with_wide_private_marks(words)
        if any(word.start == word.end for word in words):
            return None
        tokens = voicing.with_marks(words) if mark_voice else words
        return [
            replace(token, start=round(start + token.start, 3), end=round(start + token.end, 3))
            for token in voicing.with_true_edges(tokens)
            if token.start is not None and token.end is not None
        ]

    def _search(
        self, texts: Sequence[str], samples: Samples, language: str | None, doubted: Collection[str]
    ) -> list[Token] | None:
        decoder = self._decoder
        transitions = list(self._grammar(texts, language, doubted))
        decoder.add_fsg("words", decoder.create_fsg("words", 0, 2 * len(texts), transitions))
        decoder.activate_search("words")
        # The model has never heard digital silence, and expects some quiet at either end.
        padded = np.pad(samples, _LEAD)
        padded += np.random.default_rng(0).normal(0, _DITHER, len(padded)).astype(np.float32)
        decoder.reinit_feat()  # or it would go by the noise of the last sound
        decoder.start_utt()
        decoder.process_raw(to_pcm(padded), full_utt=True)
        decoder.end_utt()
        spans: dict[int, tuple[float, float]] = {}
        found = list(texts)
        seconds = len(samples) // round(STEP_SECONDS * RATE) * STEP_SECONDS
        for segment in decoder.seg() or ():
            place, *phones = segment.word.split("_")
            if place.isdigit():
                frames = np.array([segment.start_frame, segment.end_frame + 1])
                first, last = np.clip(frames * STEP_SECONDS - _LEAD / RATE, 0, seconds).tolist()
                spans[int(place)] = spans.get(int(place), (first, last))[0], last
                least = _DOUBTED_FILLER_SECONDS.get(" ".join(phones), math.inf)
                after_silence = first > spans.get(int(place) - 1, (0.0, 0.0))[1]
                if texts[int(place)] in doubted and after_silence and last - first >= least:
                    found[int(place)] = VOICE
        if len(spans) < len(texts):
            return None
        return [Token(text, *spans[place]) for place, text in enumerate(found)]

    def _grammar(
        self, texts: Sequence[str], language: str | None, doubted: Collection[str]
    ) -> Iterator[_Transition]:
        """Word n leads from state 2n to 2n + 2. Any gap may hold silence or an unwritten filler."""
        for gap in range(len(texts) + 1):
            beside_a_mark = not MARKS.isdisjoint(texts[max(gap - 1, 0) : gap + 1])
            for phones in () if beside_a_mark else _FILLER_SOUNDS:
                yield 2 * gap, 2 * gap, _FILLER_CHANCE, self._entry("filler", phones)
        for place, text in enumerate(texts):
            state = 2 * place
            for phones in _DOUBTED_FILLER_SECONDS if text in doubted else ():
                yield state, state + 2, 1.0, self._entry(place, phones)
            if text not in MARKS:
                for phones in self._pronunciations(text, language):
                    yield state, state + 2, 1.0, self._entry(place, phones)
                continue
            for phones in _ANY_SOUNDS:
                entry = self._entry(place, phones)
                for source in (state, state + 1):
                    for target in (state + 1, state + 2):
                        yield source, target, _ANY_SOUND_CHANCE, entry

    def _entry(self, owner: int | str, phones: str) -> str:
        """A dictionary entry whose name tells which word it stands for."""
        name = f"{owner}_{phones.replace(' ', '_')}"
        if self._decoder.lookup_word(name) is None:
            self._decoder.add_word(name, phones, update=False)
        return name

    def _pronunciations(self, word: str, language: str | None) -> list[str]:
        """With no language, a word may be said as in any. A foreign word may be said in English."""
        from pentogame.speech.second_pass.pronouncing import as_said, guess_phones

        listed = self._listed(word)
        found = list(listed)
        for each in _UNNAMED_LANGUAGES if language is None else (language,):
            if each == "en" and listed:
                continue
            parts = as_said(word, each)
            known = [self._listed(part) if each == "en" else [] for part in parts]
            pairs = zip(parts, known, strict=True)
            found.append(
                " ".join(ways[0] if ways else guess_phones(part, each) for part, ways in pairs)
            )
        return list(dict.fromkeys(phones or "AH" for phones in found))

    def _listed(self, word: str) -> list[str]:
        names = (word if number == 1 else f"{word}({number})" for number in count(1))
        return list(takewhile(bool, map(self._decoder.lookup_word, names)))
