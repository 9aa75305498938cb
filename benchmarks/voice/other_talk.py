"""Sounds that the recogniser must not bend: remarks, lone words and babble. All model-written."""

from collections.abc import Sequence
from random import Random

import numpy as np

from pentogame.speech.samples import RATE, Samples, peak
from tests.support import voices

REMARKS = (
    "what shall we have for dinner tonight",
    "the train leaves at a quarter past six",
    "could you close the window please",
    "my sister rang about the weekend",
    "i forgot to buy milk again",
    "is it still raining outside",
    "we need to book the dentist",
    "he said the meeting was cancelled",
    "where did i put my keys",
    "that film was far too long",
    "the bread is in the oven",
    "someone is at the door",
    "have you fed the cat",
    "i will call you back later",
    "the bus was late this morning",
    "do you want a cup of tea",
    "she bought a new bicycle on tuesday",
    "my phone is nearly out of battery",
    "let me finish this email first",
    "they moved to leeds last year",
    "the soup needs more salt",
    "how much did the tickets cost",
    "i slept badly last night",
    "remind me to water the plants",
)
NAMES = (
    "red",
    "blue",
    "green",
    "yellow",
    "grey",
    "pink",
    "brown",
    "white",
    "orange",
    "purple",
    "cross",
    "plus",
    "line",
    "top",
    "bottom",
    "middle",
    "corner",
    "stairs",
    "snake",
    "cup",
    "duck",
    "dog",
    "nose",
    "gown",
    "clown",
    "lamp",
    "kite",
    "knight",
    "ghost",
    "bunny",
    "chair",
    "boat",
    "hook",
    "gun",
    "nun",
    "chess",
    "raft",
    "pup",
    "the red",
    "the top",
    "red one",
    "blue cross",
    "top left",
    "left side",
    "upside down",
    "the cup",
    "far right",
)
"""Colours, shapes and nicknames that are said alone. Many rhyme with a reply."""
REPLIES = ("yes", "no", "left", "right", "up", "down")
FILLERS = ("hmm", "um", "uh", "er", "oh", "well", "so", "and", "the", "wait")


def babble(clips: Sequence[Samples], talkers: int, seconds: float, seed: int) -> Samples:
    """So many people talking at once, each at a pitch of their own.

    A single talker speaks backwards, which sounds like speech and holds no words.
    """
    random = Random(seed)
    length = round(seconds * RATE)
    mixed = voices.silence(seconds)
    for _ in range(talkers):
        speed = random.uniform(0.88, 1.12)
        talk = voices.silence(0)
        while len(talk) < (length + RATE) * speed:
            clip = random.choice(clips)
            talk = np.concatenate([talk, clip / clip.std(), voices.silence(random.uniform(0, 0.4))])
        times = (np.arange(length) + random.randrange(RATE)) * speed
        mixed += np.interp(times, np.arange(len(talk)), talk)
    mixed *= 0.3 / peak(mixed)
    return mixed[::-1].copy() if talkers == 1 else mixed
