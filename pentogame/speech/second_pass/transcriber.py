"""Turns utterances into timed words: Whisper says which words, and the aligner says when."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pentogame.errors import InputError
from pentogame.speech.samples import RATE, Samples, peak
from pentogame.speech.second_pass import extra
from pentogame.speech.second_pass.aligner import Aligner
from pentogame.speech.second_pass.models import Report, model_name, runnable_model
from pentogame.speech.second_pass.utterances import Utterance
from pentogame.speech.second_pass.voicing import Voicing
from pentogame.speech.second_pass.whisper import WINDOW_SECONDS, Whisper
from pentogame.words.tokens import VOICE, Token, spread_over

Key = TypeVar("Key")

_FULL_SECONDS = WINDOW_SECONDS - 2  # Whisper tends to leave out what runs up to the window's end
_PEAK = 0.5
_MOST_WORDS_PER_SECOND = 8
_SURELY_WORDS_SECONDS = 1.0
_LONGEST_FILLER_SECONDS = 0.5
_SECONDS_A_LETTER = 0.08
_MOST_DRAWL_SECONDS = 0.5
_MOST_WORDS_MOVED = 2
_MOST_INVENTED_WORDS = 3
_WRITTEN_FOR_FILLERS = {"en": {"a", "am", "an", "i'm", "on"}}
_SURELY_GERMAN = 0.5
_SURELY_ANOTHER_LANGUAGE = 0.7
_SECONDS_FOR_LANGUAGE = 12


class Transcriber:
    def __init__(self, model: str, report: Report, threads: int | None = None) -> None:
        extra.require(extra.WHISPER)
        self.name = model_name(model)
        self._whisper = Whisper(runnable_model(model, report), threads)
        self.aligner = Aligner()

    def check_language(self, language: str, where: object) -> None:
        if not self._whisper.knows(language):
            raise InputError(
                f"{where}: {self.name} knows no language {language[:20]!r}. Give --language a "
                "code that it has, such as en, de or fr."
            )

    def guess_language(self, utterances: Sequence[Utterance]) -> str:
        """English, unless the sound is clearly something else."""
        samples = np.concatenate([utterance.samples for utterance in utterances])
        samples = samples[: _SECONDS_FOR_LANGUAGE * RATE]
        padded = np.pad(_levelled(samples), (0, 2 * RATE))
        language, chance = self._whisper.likeliest_language(padded)
        needed = _SURELY_GERMAN if language == "de" else _SURELY_ANOTHER_LANGUAGE
        return language if chance >= needed else "en"

    def transcribe(
        self, utterances: Iterable[tuple[Key, Utterance]], language: str
    ) -> Iterator[list[tuple[Key, Utterance, list[Token]]]]:
        """Yield the tokens of the utterances, in order and a window at a time.

        A window costs the same however little it holds, so as many as fit are heard together.
        """
        window: list[tuple[Key, Utterance]] = []
        for key, utterance in utterances:
            if (
                window
                and sum(each.seconds for _, each in window) + utterance.seconds > _FULL_SECONDS
            ):
                yield self._transcribe_window(window, language)
                window = []
            window.append((key, utterance))
        if window:
            yield self._transcribe_window(window, language)

    def _transcribe_window(
        self, window: list[tuple[Key, Utterance]], language: str
    ) -> list[tuple[Key, Utterance, list[Token]]]:
        utterances = [utterance for _, utterance in window]
        heard = self._hear_and_time(utterances, language)
        # Whisper can skip an utterance, above all a repeated one, and a neighbour's words may then
        # slide into its place. Those are heard again together, and if need be alone.
        faulty = [place for place, each in enumerate(utterances) if _is_faulty(heard[place], each)]
        doubted = [
            place
            for place, tokens in enumerate(heard)
            if place in faulty or (_marks(tokens) and {place - 1, place + 1} & set(faulty))
        ]
        if 1 < len(doubted) < len(utterances):
            again = self._hear_and_time([utterances[place] for place in doubted], language)
            for place, tokens in zip(doubted, again, strict=True):
                heard[place] = tokens
        for place in doubted if len(utterances) > 1 else ():
            if _marks(heard[place]) or _is_faulty(heard[place], utterances[place]):
                (heard[place],) = self._hear_and_time([utterances[place]], language)
        return [(key, each, tokens) for (key, each), tokens in zip(window, heard, strict=True)]

    def _hear_and_time(self, utterances: list[Utterance], language: str) -> list[list[Token]]:
        pairs = zip(self._hear(utterances, language), utterances, strict=True)
        return [self._timed(words, utterance, language) for words, utterance in pairs]

    def _hear(self, utterances: list[Utterance], language: str) -> list[list[str]]:
        """Hear the utterances end to end, and share the words out among them."""
        sound = np.concatenate([_levelled(each.samples) for each in utterances])
        words = self._whisper.hear(sound, language)
        texts = [word.text for word in words]
        if len(utterances) == 1:
            return [texts]
        cuts = _cuts_between(utterances, words)
        # Whisper's own times often put a word on the wrong side of a pause. The aligner's are
        # better, but go far astray where Whisper has left something out.
        if aligned := self.aligner.align(texts, sound, 0.0, language, mark_voice=False):
            finer = _cuts_between(utterances, aligned)
            cuts = np.sort(np.where(abs(finer - cuts) <= _MOST_WORDS_MOVED, finer, cuts))
        return [texts[first:stop] for first, stop in pairwise([0, *cuts, len(texts)])]

    def _timed(self, words: list[str], utterance: Utterance, language: str) -> list[Token]:
        if _are_too_many(words, utterance):
            words = []
        doubted = _WRITTEN_FOR_FILLERS.get(language, ())
        tokens = self.aligner.align(
            words, utterance.samples, utterance.start, language, doubted=doubted
        )
        if tokens is not None:
            return tokens
        if len(words) <= _MOST_INVENTED_WORDS and not Voicing(utterance.samples).has_voice:
            return []  # a breath or a knock, and not whispering
        return spread_over(words, *utterance.speech)


def _levelled(samples: Samples) -> Samples:
    return samples * np.float32(_PEAK / (peak(samples) or 1))


def _cuts_between(utterances: list[Utterance], words: list[Token]) -> NDArray[np.intp]:
    """How many words come before each utterance but the first. Each goes to the nearest speech."""
    offsets = np.cumsum([0.0, *(each.seconds for each in utterances[:-1])])
    starts, ends = (
        np.array([np.subtract(each.speech, each.start) for each in utterances]).T + offsets
    )
    owners = [
        (np.minimum(ends, word.end or 0) - np.maximum(starts, word.start or 0)).argmax()
        for word in words
    ]
    return np.searchsorted(np.sort(owners), np.arange(1, len(utterances)))


def _are_too_many(words: list[str], utterance: Utterance) -> bool:
    start, end = utterance.speech
    return len(words) > 2 + _MOST_WORDS_PER_SECOND * (end - start)


def _marks(tokens: list[Token]) -> list[float]:
    """How long each voiced sound with no word lasts."""
    return [(token.end or 0) - (token.start or 0) for token in tokens if token.text == VOICE]


def _is_faulty(tokens: list[Token], utterance: Utterance) -> bool:
    """Whether the words leave more of the voice unexplained than a filler would."""
    if not tokens:
        return False  # there is no voice, and asked again, Whisper would invent something
    start, end = utterance.speech
    marks = _marks(tokens)
    words = len(tokens) - len(marks)
    too_few = words < max((end - start) / _SURELY_WORDS_SECONDS - 1, 1)
    unexplained = len(marks) > 1 or sum(marks) > _LONGEST_FILLER_SECONDS
    return (
        too_few or unexplained or any(token.estimated or _is_drawn_out(token) for token in tokens)
    )


def _is_drawn_out(token: Token) -> bool:
    """The aligner stretches a word over the sound of others that are missing."""
    seconds = (token.end or 0) - (token.start or 0)
    return seconds > _MOST_DRAWL_SECONDS + _SECONDS_A_LETTER * len(token.text)
