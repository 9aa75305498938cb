"""The units through which a word has meaning: itself, its pair, its parts and its sound.

The parts and the sound let an inflection, a compound or a misheard word borrow a known one's.
"""

from functools import lru_cache

import jellyfish

_PART = 4
_LONGEST = 30

# How far each kind of unit may stray from meaning nothing, as a prior standard deviation.
LEEWAY = {"word": 1.0, "pair": 0.7, "part": 0.4, "sound": 0.4, "pause": 0.3}


def kind_of(unit: str) -> str:
    return unit.partition(" ")[0]


def word_units(word: str, previous: str) -> tuple[str, ...]:
    return (f"pair {previous} {word}", *own_units(word))


@lru_cache(maxsize=50_000)
def own_units(word: str) -> tuple[str, ...]:
    padded = f"<{word[:_LONGEST]}>"
    parts = dict.fromkeys(f"part {padded[i : i + _PART]}" for i in range(len(padded) - _PART + 1))
    sound = jellyfish.metaphone(word[:_LONGEST])
    return (f"word {word}", *parts, *([f"sound {sound}"] if len(sound) > 1 else []))


def pause_units(number: int) -> tuple[str, ...]:
    """Hesitations are numbered as in Schlangen et al. (2009). Beyond a second they add nothing."""
    return (f"pause {number}",) if number <= 3 else ()
