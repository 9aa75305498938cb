"""What a colour may be called, judged by its distance from the names of the xkcd survey."""

from collections import Counter
from functools import cache
from random import Random

import numpy as np
from numpy.typing import NDArray

from pentogame.training_data.phrases import patterns, source

_COMMON_NAMES = 200
_ENOUGH_DRAWS = 6
_SPREAD = 0.035  # in Oklab, where black and white are 1 apart
_TO_CONES = np.array([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]])
_TO_OKLAB = np.array(
    [[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]
)


@cache
def oklab(colour: str) -> NDArray[np.float64]:
    """Lightness and two opponent axes (Ottosson 2020), in which distance is as people see it."""
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    return np.asarray(_TO_OKLAB @ np.cbrt(_TO_CONES @ linear))


@cache
def survey() -> dict[str, str]:
    """The survey's colours by name, commonest first."""
    from matplotlib.colors import XKCD_COLORS

    return {name[len("xkcd:") :]: str(code) for name, code in reversed(XKCD_COLORS.items())}


class ColourNames:
    """One language's lists of colour words: broad ones such as "blue", and exact ones."""

    def __init__(self, language: str) -> None:
        words, names = source("colours"), list(survey())
        self._points = np.array([oklab(code) for code in survey().values()])
        self._commonness = 1 / (np.arange(len(names)) + 8)
        self._broad: list[str] = [entry[language] for entry in words["broad"].values()]
        listed = {word: patterns(entry["also"]) for word, entry in words["broad"].items()}
        claimed = {name for also in listed.values() for name in also}
        self._covers = np.array(
            [
                [name in also if name in claimed else name.split()[-1] == word for name in names]
                for word, also in listed.items()
            ]
        )
        self._exact: dict[str, str] = words["german"] if language == "de" else _english_names()
        self._exact_rows = [names.index(name) for name in self._exact]
        self._draws: Counter[str] = Counter()
        self._known: dict[str, tuple[list[float], list[float]]] = {}

    def nameable(self, random: Random) -> str:
        """A colour near one that has a word, so that every word gets used."""
        name = random.choice(
            list(source("colours")["broad"] if random.random() < 0.2 else self._exact)
        )
        channels = bytes.fromhex(survey()[name][1:])
        return "#" + bytes(min(255, max(0, c + random.randint(-9, 9))) for c in channels).hex()

    def words_for(self, colour: str, exact: bool, random: Random) -> str:
        """A list of words that someone might use of the colour."""
        broad_shares, exact_shares = self._shares(colour)
        # A colour far from every exact name gets a broad word instead.
        if exact and max(exact_shares) > 0.002:
            # Rare names go first until they have been said often enough to be learnt.
            weights = [
                share * (8 if self._draws[name] < _ENOUGH_DRAWS else 1)
                for name, share in zip(self._exact, exact_shares, strict=True)
            ]
            name = random.choices(list(self._exact), weights)[0]
            self._draws[name] += 1
            return self._exact[name]
        return random.choices(self._broad, broad_shares)[0]

    def alike(self, colour: str, other: str) -> bool:
        """Whether one broad word would do for both."""
        mine, theirs = self._shares(colour)[0], self._shares(other)[0]
        return sum(map(min, mine, theirs)) > 0.4

    def _shares(self, colour: str) -> tuple[list[float], list[float]]:
        if colour not in self._known:
            # People name a colour more by its hue than by its lightness.
            offsets = (self._points - oklab(colour)) * (0.7, 1, 1)
            nearness = np.exp(-(offsets**2).sum(axis=1) / (2 * _SPREAD**2))
            # Its best name speaks for a broad word: a sum would favour blue, which has most names.
            broad = (self._covers * nearness * self._commonness**0.5).max(axis=1) ** 2
            exact = (nearness**1.5 * self._commonness**0.4)[self._exact_rows]
            self._known[colour] = (broad / broad.sum()).tolist(), exact.tolist()
        return self._known[colour]


def _english_names() -> dict[str, str]:
    words = source("colours")
    unsaid = set(patterns(words["unsaid"]))
    names = [*list(survey())[:_COMMON_NAMES], *patterns(words["rarer"])]
    return {
        name: name.replace("grey", "(grey|gray)")
        for name in names
        if unsaid.isdisjoint(name.split())
    }
