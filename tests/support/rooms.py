"""A simulated loudspeaker and room, and what a microphone in it hears."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import fftconvolve

from pentogame.speech.own_voice import OwnVoiceFilter
from pentogame.speech.placing import AudioBlock
from tests.support.voices import RATE, noise, silence


@dataclass(frozen=True)
class Room:
    gain: float
    """Of the direct sound. 0 stands for headphones."""
    delay: float = 0.15
    ringing: float = 0.5
    """Seconds in which the reverberation falls by 60 dB."""
    reverberation: float = 0.02
    drift: float = 0.0
    """By how much the loudspeaker's clock runs fast."""
    dropout: float = 0.0
    """Seconds for which the output stalls in the middle of a sound."""

    def echo(self, sound, seed=0):
        """The loudspeaker distorts too."""
        middle = len(sound) // 2
        sound = np.concatenate([sound[:middle], silence(self.dropout), sound[middle:]])
        places = np.arange(len(sound))
        sound = np.interp(places * (1 + self.drift), places, sound)
        tail = noise(self.ringing, self.reverberation, seed)
        tail *= 10 ** (-3 * np.arange(len(tail)) / len(tail))
        response = np.concatenate([silence(self.delay), [1.0], tail])
        return (self.gain * fftconvolve(np.tanh(1.5 * sound) / 1.5, response)).astype(np.float32)


def mixed(seconds, *placed):
    heard = noise(seconds, 0.002)
    for start, clip in placed:
        part = heard[round(start * RATE) :][: len(clip)]
        part += clip[: len(part)]
    return heard


def filtered(heard, *played):
    """What the ear passes on of `heard`. Each of `played` is a sound, its start and its stop."""
    own_voice = OwnVoiceFilter()
    size = 512
    passed = []
    for first in range(0, len(heard), size):
        for sound, start, stop in played:
            if first <= stop * RATE < first + size:
                own_voice.end(stop)
            if first <= start * RATE < first + size:
                own_voice.begin(sound, start)
        passed += own_voice.take(AudioBlock(first, heard[first : first + size]), first / RATE)
    return np.concatenate([block.samples for block in passed + own_voice.flush()])
