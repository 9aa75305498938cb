"""Reads from the sound itself where a voice begins and ends, and where it goes on with no word."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pentogame.speech.samples import RATE, Samples
from pentogame.words.tokens import FILLERS, PRIVATE, VOICE, Token

STEP_SECONDS = 0.01

_STEP = round(STEP_SECONDS * RATE)
_LEVEL_WINDOW = 320
_PITCH_WINDOW = 640
_BANDS_HZ = ((100, 600), (600, 2000), (2000, 4000), (4000, 8000))
_PERIODS = slice(RATE // 450, RATE // 60)
_PERIODIC = 0.55
_QUIET_SHARE = 0.15
# In decibels.
_OVER_THE_ROOM = (6, 4, 3, 2.5)  # for each band: in a wider one, the noise's level is steadier
_FAINTEST_SOUND = -45
_FAINTEST_VOICE = -20
# In steps.
_SHORTEST_VOICE = 10
_LONGEST_HOLE = 3
_LONGEST_DRAWL = 13
_MOST_GROWTH = 12
_MOST_TRIM = 30
_SHORTEST_WORD = 3


class Voicing:
    """Times count from the first sample."""

    def __init__(self, samples: Samples) -> None:
        spectrum = _power_spectra(samples, _LEVEL_WINDOW, _LEVEL_WINDOW)
        edges = np.array(_BANDS_HZ) * _LEVEL_WINDOW // RATE
        bands = np.stack([spectrum[:, low:high].sum(axis=1) for low, high in edges], axis=1)
        levels = 10 * np.log10(bands + 1e-12)
        room = np.quantile(levels, _QUIET_SHARE, axis=0)
        loudest = levels.max()
        over_room = levels > room + _OVER_THE_ROOM
        self._audible = (over_room & (levels > loudest + _FAINTEST_SOUND)).any(axis=1)
        loud = (over_room & (levels > loudest + _FAINTEST_VOICE))[:, :2].any(axis=1)
        self._voiced = loud & (_periodicity(samples) > _PERIODIC)

    @property
    def has_voice(self) -> bool:
        return bool(self._voiced.any())

    def with_marks(self, words: list[Token]) -> list[Token]:
        """Add a mark for each voiced sound that no word covers.

        One that touches a filler is part of it, and so is a short one that touches any word.
        """
        words = list(words)
        free = np.ones(len(self._voiced), bool)
        for word in words:
            free[slice(*_steps(word))] = False
        marks = []
        for first, stop in _runs(self._voiced & free):
            if stop - first < _SHORTEST_VOICE or not free[first:stop].all():
                continue
            touching = [
                place
                for place, (begin, end) in enumerate(map(_steps, words))
                if max(begin - stop, first - end) <= _LONGEST_HOLE
            ]
            if stop - first > _LONGEST_DRAWL:
                touching = [place for place in touching if words[place].text in FILLERS]
            if touching:
                word = words[touching[0]]
                edges = [step * STEP_SECONDS for step in (first, stop, *_steps(word))]
                words[touching[0]] = Token(word.text, min(edges), max(edges))
            else:
                marks.append(Token(VOICE, first * STEP_SECONDS, stop * STEP_SECONDS))
        return sorted([*words, *marks], key=_steps)

    def with_wide_private_marks(self, words: list[Token]) -> list[Token]:
        """A private mark takes all that is audible between its neighbours, to leave nothing."""
        words = list(words)
        for index, word in enumerate(words):
            if word.text == PRIVATE:
                earliest = _steps(words[index - 1])[1] if index else 0
                latest = _steps(words[index + 1])[0] if index + 1 < len(words) else None
                steps = []
                for first, stop in _runs(self._audible[earliest:latest]):
                    if stop - first >= 2 * _SHORTEST_WORD:
                        steps += [earliest + first, earliest + stop]
                steps = steps or [*_steps(word)]
                words[index] = Token(PRIVATE, min(steps) * STEP_SECONDS, max(steps) * STEP_SECONDS)
        return words

    def with_true_edges(self, tokens: list[Token]) -> list[Token]:
        """Move each edge that faces a silence to where the sound really starts or stops."""
        spans = [list(_steps(token)) for token in tokens]
        for index, span in enumerate(spans):
            earliest = spans[index - 1][1] if index else 0
            latest = spans[index + 1][0] if index + 1 < len(spans) else len(self._audible)
            if span[0] > earliest or not index:
                span[0] += _shift(
                    self._audible[earliest : span[0]][::-1], self._audible[slice(*span)]
                )
            if span[1] < latest or index + 1 == len(spans):
                span[1] -= _shift(
                    self._audible[span[1] : latest], self._audible[slice(*span)][::-1]
                )
        return [
            replace(token, start=first * STEP_SECONDS, end=stop * STEP_SECONDS)
            for token, (first, stop) in zip(tokens, spans, strict=True)
        ]


def _shift(outside: NDArray[np.bool_], inside: NDArray[np.bool_]) -> int:
    """How many steps an edge moves inwards. Both arrays say what is audible, from the edge on."""
    if not inside.any():
        return 0
    if not inside[0]:
        return max(min(int(inside.argmax()), _MOST_TRIM, len(inside) - _SHORTEST_WORD), 0)
    if outside.all():  # the sound goes on to the next word
        return -len(outside) if len(outside) <= _MOST_GROWTH else 0
    growth = int(outside.argmin())
    return -growth if growth <= _MOST_GROWTH else 0


def _steps(token: Token) -> tuple[int, int]:
    assert token.start is not None and token.end is not None
    return round(token.start / STEP_SECONDS), round(token.end / STEP_SECONDS)


def _runs(flags: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
    places = np.flatnonzero(flags)
    for run in np.split(places, np.flatnonzero(np.diff(places) > _LONGEST_HOLE) + 1):
        if len(run):
            yield int(run[0]), int(run[-1]) + 1


def _power_spectra(samples: Samples, window: int, size: int) -> NDArray[np.float32]:
    """One for each step, centred on it."""
    padded = np.pad(samples - samples.mean(), ((window - _STEP) // 2, window))
    frames = np.lib.stride_tricks.sliding_window_view(padded, window)[: len(samples) : _STEP]
    spectra = np.fft.rfft(frames * np.hanning(window).astype(np.float32), size)
    return np.asarray(np.abs(spectra) ** 2, np.float32)


def _periodicity(samples: Samples) -> NDArray[np.float32]:
    """The autocorrelation's peak at a voice's pitch, corrected for the window (Boersma 1993)."""
    size = 1024
    spectra = _power_spectra(samples, _PITCH_WINDOW, size)
    spectra[:, 2000 * size // RATE :] = 0
    correlation = np.fft.irfft(spectra)
    window = np.fft.irfft(np.abs(np.fft.rfft(np.hanning(_PITCH_WINDOW), size)) ** 2)
    peaks = (correlation[:, _PERIODS] * (window[0] / window[_PERIODS])).max(axis=1)
    return np.asarray(peaks / (correlation[:, 0] + 1e-12), np.float32)
