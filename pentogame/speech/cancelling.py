"""Removes the echo of known sounds from a recording, and keeps any other voice.

The echo is predicted for each frequency by weighted least squares, and subtracted. What a real
loudspeaker and room leave over is still speech to a recogniser, so the rest is also silenced
wherever it is faint beside the echo, or still resembles the sound.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pentogame.speech.samples import RATE, Samples

Spectrogram = NDArray[np.complex64]
"""It has a row for each frequency, and a column for each hop."""
Power = NDArray[np.float32]

_SIZE = 1024
_HOP = 256
_WINDOW = np.hanning(_SIZE + 1)[:-1].astype(np.float32)

_CLEAR_PEAK = 12.0  # in standard deviations; another voice alone reaches about 10
_SHORTEST_STALL = RATE // 200
_LONGEST_STALL = RATE // 2
_STALL_EVIDENCE = 1.15  # how much better two delays must fit than one

_EARLY_HOPS = 2  # a window sees a sound coming
_ROOM_HOPS = 17
_CHANGING_HOPS = 4  # these may change with time, since two devices' clocks drift apart
_FITS = 4
_RIDGE = 2e-4
_LATE_SHARE = 0.7
_RINGING = 0.8  # the share of an echo's power that a lively room still has one hop later

# Shares of the echo's power that may be left after subtracting it.
_LEFT_IN_A_BIN = 0.05
_LEFT_IN_A_HOP = 0.03
_LEFT_OF_THE_LOUDEST = 0.01
_OVER_NOISE = 4.0
_SYLLABLE_HOPS = 5
_MARGIN_HOPS = 4  # a word's soft edges are kept with it
_COMPARED_HOPS = 24
_MOST_LIKENESS = 0.3


def without_echo(sounds: Sequence[Samples], heard: Samples) -> Samples:
    """`heard` without the sounds, each of which may lie anywhere in it, or nowhere."""
    sounds = [sound for sound in sounds if len(sound) > _HOP]
    if not sounds:
        return heard
    rest = _spectrogram(heard)
    echo_power = np.zeros(rest.shape, np.float32)
    for sound in sounds:
        played = _as_played(sound, _samples(rest, len(heard)))
        if played is None:
            continue
        echo = _echo_of(_spectrogram(played), rest)
        echo_power += _power(echo)
        # Where the output was cut off or stalled, subtracting the echo would put it in.
        helps = _power(rest - echo).sum(axis=0) < _power(rest).sum(axis=0)
        rest = rest - echo * helps
    # A lively room rings for longer than its model, and that late part is all left over.
    late = _ROOM_HOPS - _EARLY_HOPS
    echo_power[:, late:] = np.maximum(echo_power[:, late:], _LATE_SHARE * echo_power[:, :-late])
    for hop in range(1, rest.shape[1]):
        echo_power[:, hop] = np.maximum(echo_power[:, hop], _RINGING * echo_power[:, hop - 1])
    noise = _noise_power(rest)
    rest *= _power(rest) / (_power(rest) + _LEFT_IN_A_BIN * echo_power + 1e-12)
    rest *= _stands_out(_power(rest).sum(axis=0), echo_power.sum(axis=0), noise)
    rest *= _is_unlike(sounds, _samples(rest, len(heard)), rest.shape[1])
    return _samples(rest, len(heard))


def _echo_of(played: Spectrogram, heard: Spectrogram) -> Spectrogram:
    recent = sliding_window_view(np.pad(played, ((0, 0), (_ROOM_HOPS - 1, 0))), _ROOM_HOPS, axis=1)
    time = np.linspace(-1, 1, played.shape[1], dtype=np.float32)[:, None]
    causes = np.concatenate([recent, recent[:, :, -_CHANGING_HOPS:] * time], axis=2)
    transposed = causes.conj().transpose(0, 2, 1)
    identity = np.eye(causes.shape[2], dtype=np.float32)
    echo = np.zeros_like(heard)
    for _ in range(_FITS):
        # Where much is unexplained counts less, or a voice would bend the room's model.
        unexplained = _power(heard - echo)
        unexplained += 0.1 * unexplained.mean(axis=0)
        unexplained += 0.03 * unexplained.mean(axis=1, keepdims=True) + 1e-9
        weighted = transposed * (1 / unexplained)[:, None, :]
        covariance = weighted @ causes
        scale = covariance.diagonal(axis1=1, axis2=2).real.mean(axis=1)
        covariance += (_RIDGE * scale + 1e-6)[:, None, None] * identity
        room = np.linalg.solve(covariance, weighted @ heard[:, :, None])
        echo = (causes @ room)[:, :, 0]
    return echo


def _noise_power(spectrogram: Spectrogram) -> float:
    """Of a quiet hop. Those at the edges are mostly padding."""
    power = _power(spectrogram).sum(axis=0)
    edge = _SIZE // _HOP
    return float(np.quantile(power[edge:-edge], 0.05)) if len(power) > 2 * edge else 0.0


def _stands_out(rest: Power, echo: Power, noise: float) -> NDArray[np.bool_]:
    """For each hop, whether it is part of a sound that is too loud to be left over."""
    over_echo = _sum_around(rest, 2) > _LEFT_IN_A_HOP * _sum_around(echo, 2)
    # Noise with an echo taken out of it has the shape of speech, so it is silenced too.
    loud = rest > max(_LEFT_OF_THE_LOUDEST * max(echo.max(), rest.max()), _OVER_NOISE * noise)
    lasting = _sum_around((over_echo & loud).astype(np.float32), _SYLLABLE_HOPS) >= _SYLLABLE_HOPS
    return _sum_around(lasting.astype(np.float32), _MARGIN_HOPS) > 0


def _is_unlike(sounds: Sequence[Samples], rest: Samples, hops: int) -> NDArray[np.bool_]:
    """For each hop, whether the rest is no copy of a sound, as it is after the output stalled."""
    unlike = np.ones(hops, np.bool_)
    for hop in range(0, hops, _COMPARED_HOPS // 2):
        part = rest[hop * _HOP : (hop + _COMPARED_HOPS) * _HOP]
        if part.any() and any(_likeness(sound, part) > _MOST_LIKENESS for sound in sounds):
            unlike[hop : hop + _COMPARED_HOPS + _SIZE // _HOP] = False
    return unlike


def _likeness(sound: Samples, part: Samples) -> float:
    """The highest correlation of `part` with a stretch of `sound`, with low pitches toned down."""
    sound = np.diff(sound, prepend=sound[0])
    part = np.diff(part, prepend=part[0])
    products = np.fft.irfft(_cross_spectrum(sound, part))
    energies = np.abs(np.fft.irfft(_cross_spectrum(np.square(sound), np.ones_like(part))))
    energies += 0.02 * energies.max()
    return float((np.abs(products) / np.sqrt(energies * (part @ part) + 1e-12)).max())


def _as_played(sound: Samples, heard: Samples) -> Samples | None:
    """The sound, placed where its echo lies in `heard`, with a gap if the output stalled once.

    Delays are peaks of the whitened cross-correlation. None if no peak is clear, as with
    headphones: a room that was fitted then would only take from the player's voice.
    """
    cross = _cross_spectrum(heard, sound)
    size = 2 * (len(cross) - 1)
    whitening = (np.abs(cross) + 1e-9) ** -0.75
    correlation = np.fft.irfft(cross * whitening)
    main = int(np.abs(correlation).argmax())
    correlation *= np.sign(correlation[main])
    offsets = np.arange(-_LONGEST_STALL, _LONGEST_STALL)
    if correlation[main] <= _CLEAR_PEAK * correlation.take(main + offsets, mode="wrap").std():
        return None
    offsets = offsets[np.abs(offsets) > _SHORTEST_STALL]
    other = main + int(offsets[correlation.take(main + offsets, mode="wrap").argmax()])

    whitened = np.fft.irfft(np.fft.rfft(heard, size) * whitening)
    places = np.arange(len(sound))
    earlier, later = sorted((main, other))
    before = np.abs(np.cumsum(sound * whitened.take(places + earlier, mode="wrap")))
    after = np.abs(np.cumsum((sound * whitened.take(places + later, mode="wrap"))[::-1]))[::-1]
    stall = int((before + after).argmax())
    delay = main
    if before[stall] + after[stall] > _STALL_EVIDENCE * correlation[main]:
        sound = np.insert(sound, stall, np.zeros(later - earlier))
        delay = earlier
    if main >= len(heard):  # the sound began before `heard` does
        delay -= size
    shift = delay - _EARLY_HOPS * _HOP
    return np.pad(sound[max(-shift, 0) :], (max(shift, 0), len(heard)))[: len(heard)]


def _cross_spectrum(first: Samples, second: Samples) -> NDArray[np.complex64]:
    size = 1 << (len(first) + len(second)).bit_length()
    return np.asarray(np.fft.rfft(first, size) * np.fft.rfft(second, size).conj(), np.complex64)


def _sum_around(values: Power, reach: int) -> Power:
    return np.asarray(sliding_window_view(np.pad(values, reach), 2 * reach + 1).sum(axis=1))


def _power(spectrogram: Spectrogram) -> Power:
    return np.asarray(np.square(spectrogram.real) + np.square(spectrogram.imag))


def _spectrogram(samples: Samples) -> Spectrogram:
    windows = sliding_window_view(np.pad(samples, (_SIZE - _HOP, _SIZE)), _SIZE)[::_HOP]
    return np.ascontiguousarray(np.fft.rfft(windows * _WINDOW).T, np.complex64)


def _samples(spectrogram: Spectrogram, length: int) -> Samples:
    """The inverse of `_spectrogram`."""
    windows = np.fft.irfft(spectrogram.T) * (_WINDOW * _HOP / np.square(_WINDOW).sum())
    hops = np.zeros((len(windows) + _SIZE // _HOP, _HOP), np.float32)
    for index, part in enumerate(np.split(windows, _SIZE // _HOP, axis=1)):
        hops[index : index + len(windows)] += part
    return hops.ravel()[_SIZE - _HOP :][:length]
