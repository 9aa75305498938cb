"""Finds a person's voice under a prompt that the microphone also picked up."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from pentogame.speech.placing import CLOCK_SLACK_SECONDS
from pentogame.speech.samples import RATE, Samples
from pentogame.speech.sound_files import read_blocks
from pentogame.speech.voice_detector import FRAME, VoiceDetector
from pentogame.words.hearing import ECHO_SECONDS

_HOP = FRAME // 2
_ROOM_HOPS = 8  # the room's response is modelled for 128 ms
_LONGEST_DELAY = RATE  # from the call that plays a sound to the microphone
# Audio that a busy device holds up is placed early, so an echo can seem to precede its prompt.
_LONGEST_LEAD = round(CLOCK_SLACK_SECONDS * RATE)
_PART_SAMPLES = 320 * FRAME  # a long prompt is taken ten seconds at a time
_RINGING_FRAMES = 12
# Unexplained sound counts as a voice only above this share of the loudest recent echo.
_LEFTOVER_SHARE = 0.15
_FEWEST_VOICED_FRAMES = 6


@dataclass
class PlayedSound:
    path: Path
    start: float
    stop: float = math.inf


def voice_under(
    prompts: list[PlayedSound], heard: Samples, start: float
) -> tuple[float, float] | None:
    """The start and end of any voice in `heard` that the prompts' echo does not explain.

    `start` is the time of the first sample. A voice much quieter than the echo is not found.
    """
    voiced: list[float] = []
    ringing_until = -math.inf
    for prompt in prompts:
        sound = np.concatenate(list(read_blocks(prompt.path, seconds=10)))
        cut_off = prompt.stop - prompt.start < len(sound) / RATE
        end = min(prompt.stop + (0 if cut_off else ECHO_SECONDS), start + len(heard) / RATE)
        first = max(round((prompt.start - start) * RATE), 0)
        under_prompt = heard[first : max(round((end - start) * RATE), 0)]
        times = (start + (first + sample) / RATE for sample in _voiced_frames(sound, under_prompt))
        voiced += [time for time in times if time >= ringing_until]
        ringing_until = prompt.stop + ECHO_SECONDS
    if len(voiced) < _FEWEST_VOICED_FRAMES:
        return None
    return round(voiced[0], 3), round(voiced[-1] + FRAME / RATE, 3)


def _voiced_frames(prompt: Samples, heard: Samples) -> Iterator[int]:
    """The first sample of each frame with another voice. Both sounds begin at the same moment."""
    detector = VoiceDetector()
    for first in range(0, len(heard) - FRAME, _PART_SAMPLES):
        part = heard[first : first + _PART_SAMPLES]
        unexplained = _unexplained_frames(prompt[first : first + _PART_SAMPLES], part)
        for index, is_unexplained in enumerate(unexplained):
            probability = detector.probability(part[index * FRAME : (index + 1) * FRAME])
            if is_unexplained and probability >= 0.5:
                yield first + index * FRAME


def _unexplained_frames(prompt: Samples, heard: Samples) -> NDArray[np.bool_]:
    """Whether each frame holds more sound than the prompt's echo explains.

    The echo is predicted from the prompt for each frequency, by least squares.
    """
    history = (_ROOM_HOPS - 1) * _HOP  # what was played before `heard` began still rings in it
    length = history + len(heard)
    shift = history + _delay(prompt, heard) - _HOP
    shifted = np.pad(prompt[max(-shift, 0) :], (max(shift, 0), length))
    spectrum = _spectrogram(heard)
    played = _spectrogram(shifted[:length])
    recent = sliding_window_view(played, _ROOM_HOPS, axis=1)
    echo = np.zeros_like(spectrum)
    for _ in range(2):
        # Moments with much unexplained sound count less, or a voice would bend the room's model.
        rest = np.square(np.abs(spectrum - echo)).sum(axis=0)
        weights = 1 / np.sqrt(rest + np.median(rest) + 1e-9)[:, None]
        room = np.linalg.pinv(recent * weights, rcond=1e-3) @ (spectrum[:, :, None] * weights)
        echo = (recent @ room)[:, :, 0]
    echo_power = np.pad(_frame_power(echo), (_RINGING_FRAMES - 1, 0))
    loudest_echo = sliding_window_view(echo_power, _RINGING_FRAMES).max(axis=1)
    return np.asarray(_frame_power(spectrum - echo) > _LEFTOVER_SHARE * loudest_echo)


def _delay(prompt: Samples, heard: Samples) -> int:
    """The echo's delay in samples, found as the peak of the whitened cross-correlation."""
    size = 2 * len(heard)
    cross = np.fft.rfft(heard, size) * np.fft.rfft(prompt, size).conj()
    correlation = np.fft.irfft(cross / np.sqrt(np.abs(cross) + 1e-9))
    delays = np.arange(-min(_LONGEST_LEAD, len(heard)), min(_LONGEST_DELAY, len(heard)))
    return int(delays[np.abs(correlation[delays]).argmax()])


def _spectrogram(samples: Samples) -> NDArray[np.complex128]:
    """The spectrogram, with a row for each frequency and a column for each hop."""
    windows = sliding_window_view(samples, FRAME)[::_HOP]
    return np.asarray(np.fft.rfft(windows * np.hanning(FRAME)).T, np.complex128)


def _frame_power(spectrum: NDArray[np.complex128]) -> NDArray[np.float64]:
    return np.asarray(np.square(np.abs(spectrum[:, ::2])).sum(axis=0))
