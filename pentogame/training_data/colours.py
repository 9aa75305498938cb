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
    """The lightness and two opponent axes (Ottosson 2020). Distance matches what people see."""
    rgb = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    return np.asarray(_TO_OKLAB @ np.cbrt(_TO_CONES @ linear))


@cache
def survey_colours() -> dict[str, str]:
    """The survey's colours by name, commonest first."""
    from matplotlib.colors import XKCD_COLORS

    return {name[len("xkcd:") :]: str(code) for name, code in reversed(XKCD_COLORS.items())}


class ColourNames:
    """One language's lists of colour words: broad ones such as "blue", and exact ones."""

    def __init__(self, language: str) -> None:
        words = source("colours")
        names = list(survey_colours())
        self._points = np.array([oklab(code) for code in survey_colours().values()])
        self._commonness = 1 / (np.arange(len(names)) + 8)
        self._broad: list[str] = [entry[language] for entry in words["broad"].values()]
        listed = {word: patterns(entry["also"]) for word, entry in words["broad"].items()}
        claimed = {name for also in listed.values() for name in also}
        # A row for each broad word says which of the survey's names it covers. A name that no
        # word lists belongs to its last word, as "sky blue" belongs to "blue".
        covers = []
        for word, also in listed.items():
            covers.append(
                [name in also if name in claimed else name.split()[-1] == word for name in names]
            )
        self._covers = np.array(covers)
        self._exact: dict[str, str] = words["german"] if language == "de" else _english_names()
        self._exact_rows = [names.index(name) for name in self._exact]
        self._times_drawn: Counter[str] = Counter()
        self._cached_shares: dict[str, tuple[list[float], list[float]]] = {}

    def nameable(self, random: Random) -> str:
        """A random colour close to a named one, so that every colour word gets used."""
        names = source("colours")["broad"] if random.random() < 0.2 else self._exact
        name = random.choice(list(names))
        channels = bytes.fromhex(survey_colours()[name][1:])
        jittered = [min(255, max(0, channel + random.randint(-9, 9))) for channel in channels]
        return "#" + bytes(jittered).hex()

    def words_for(self, colour: str, exact: bool, random: Random) -> str:
        """Draw a word list, in the notation of `phrases.py`, that fits the colour."""
        broad_shares, exact_shares = self._shares(colour)
        # A colour far from every exact name gets a broad word instead.
        if exact and max(exact_shares) > 0.002:
            # Rare names go first until they have been said often enough to be learnt.
            weights = [
                share * (8 if self._times_drawn[name] < _ENOUGH_DRAWS else 1)
                for name, share in zip(self._exact, exact_shares, strict=True)
            ]
            name = random.choices(list(self._exact), weights)[0]
            self._times_drawn[name] += 1
            return self._exact[name]
        return random.choices(self._broad, broad_shares)[0]

    def alike(self, colour: str, other: str) -> bool:
        """Whether one broad word would do for both."""
        broad_shares, _ = self._shares(colour)
        other_broad_shares, _ = self._shares(other)
        overlap = sum(map(min, broad_shares, other_broad_shares))
        return overlap > 0.4

    def _shares(self, colour: str) -> tuple[list[float], list[float]]:
        """How well each broad word, and each exact name, fits the colour."""
        if colour not in self._cached_shares:
            # People name a colour more by its hue than by its lightness.
            offsets = (self._points - oklab(colour)) * (0.7, 1, 1)
            nearness = np.exp(-(offsets**2).sum(axis=1) / (2 * _SPREAD**2))
            # A broad word counts its best name only. A sum would favour blue, which has most.
            broad = (self._covers * nearness * self._commonness**0.5).max(axis=1) ** 2
            exact = (nearness**1.5 * self._commonness**0.4)[self._exact_rows]
            self._cached_shares[colour] = (broad / broad.sum()).tolist(), exact.tolist()
        return self._cached_shares[colour]


def _english_names() -> dict[str, str]:
    """The word list for each survey name that English speakers use."""
    words = source("colours")
    unsaid = set(patterns(words["unsaid"]))
    names = [*list(survey_colours())[:_COMMON_NAMES], *patterns(words["rarer"])]
    return {
        name: name.replace("grey", "(grey|gray)")
        for name in names
        if unsaid.isdisjoint(name.split())
    }
