"""Lets some of the training speakers be heard as the recogniser would hear them."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from pentogame.resolve.examples import Example
from pentogame.training_data.phrases import source

_SHARE_OF_SPEAKERS = 0.6
# Keeps one mishearing of a phrase that was said once from becoming the rule.
_DOUBT = 1


def as_recognised(examples: Sequence[Example], language: str, random: Random) -> list[Example]:
    table = source(f"misheard-{language}")

    def heard(tokens: tuple[str, ...]) -> tuple[str, ...]:
        result: list[str] = []
        position = 0
        while position < len(tokens):
            words, taken = [tokens[position]], 1
            for length in (2, 1):
                times, others = table.get(" ".join(tokens[position : position + length]), (0, {}))
                if random.random() * (times + _DOUBT) < sum(others.values()):
                    (other,) = random.choices(list(others), list(others.values()))
                    words, taken = other.split(), length
                    break
            result += words
            position += taken
        return tuple(result)

    speakers = sorted({example.speaker for example in examples})
    by_voice = set(random.sample(speakers, round(_SHARE_OF_SPEAKERS * len(speakers))))
    return [replace(e, tokens=heard(e.tokens)) if e.speaker in by_voice else e for e in examples]
