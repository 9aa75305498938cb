"""A guest's clock and sound card, in simulated time. The fitting and placing are real."""

import heapq
from random import Random

import numpy as np

from pentogame.link.clocks import ClockFit
from pentogame.speech.devices import SHORT_BLOCK_SECONDS
from pentogame.speech.placing import SteeredPlacer
from pentogame.speech.samples import RATE

_BLOCK = round(SHORT_BLOCK_SECONDS * RATE)
_STATUS_SECONDS = 0.1


class _Clock:
    def now(self):
        return 0.0


def misplacement(seconds, clock_ppm, card_ppm, delay=0.04, jitter=0.02, seed=0):
    """For each block, the seconds between where it was placed and when it was spoken.

    Time is the host's. Each way takes `delay` ± `jitter`, and a callback is up to 10 ms late.
    Also returns the fit.
    """
    random = Random(seed)
    fit = ClockFit()
    placer = SteeredPlacer(_Clock())
    block = np.zeros(_BLOCK, np.float32)

    def guests(moment):
        return 1234.5 + moment * (1 + clock_ppm / 1e6)

    def trip():
        return delay + random.uniform(-jitter, jitter)

    answers = []
    asked = 0.0
    errors = []
    spoken = 0.0
    while spoken < seconds:
        spoken += _BLOCK / RATE / (1 + card_ppm / 1e6)
        while asked < spoken:
            read = asked + trip()
            heapq.heappush(answers, (read + trip(), asked, read))
            asked += _STATUS_SECONDS
        while answers and answers[0][0] < spoken:
            answered, left, read = heapq.heappop(answers)
            fit.add(guests(left), read, guests(answered))
        if fit.settled:
            arrived = fit.theirs(guests(spoken + random.uniform(0, 0.01)))
            errors.append(placer.place(block, arrived)[-1].end / RATE - spoken)
    return np.array(errors), fit
