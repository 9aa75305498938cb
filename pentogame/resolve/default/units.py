"""The units through which a word has meaning: itself, its pair, its parts and its sound.

The parts and the sound let an inflection, a compound or a misheard word borrow a known one's.
"""

from functools import lru_cache

import jellyfish

_LETTERS_IN_PART = 4
_MOST_LETTERS = 30

# How far each kind of unit may stray from meaning nothing, as a prior standard deviation.
LEEWAY = {"word": 1.0, "pair": 0.7, "part": 0.4, "sound": 0.4, "pause": 0.3}


def kind_of(unit: str) -> str:
    return unit.partition(" ")[0]


def word_units(word: str, previous: str) -> tuple[str, ...]:
    return (f"pair {previous} {word}", *own_units(word))


@lru_cache(maxsize=50_000)
def own_units(word: str) -> tuple[str, ...]:
    """The units that do not depend on the previous word: the word, its parts and its sound."""
    padded = f"<{word[:_MOST_LETTERS]}>"
    starts = range(len(padded) - _LETTERS_IN_PART + 1)
    parts = dict.fromkeys(f"part {padded[start : start + _LETTERS_IN_PART]}" for start in starts)
    units = [f"word {word}", *parts]
    sound = jellyfish.metaphone(word[:_MOST_LETTERS])
    if len(sound) > 1:
        units.append(f"sound {sound}")
    return tuple(units)


def pause_units(number: int) -> tuple[str, ...]:
    """The units of the nth hesitation in a row, numbered as in Schlangen et al. (2009).

    Hesitations after the third, which is a second of silence, add nothing.
    """
    return (f"pause {number}",) if number <= 3 else ()
