"""What this player has called pieces before. Keyed by their looks, never by id or place."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.default.features import colour_points
from pentogame.resolve.default.units import kind_of
from pentogame.scene.pieces import Scene

# A word can name a shape, a colour, or one piece's whole look.
LOOKS = ("shape", "colour", "look")
_COLOUR_CELL = 0.08
_DECAY = 0.5
_LASTING = 1.0
_CAUTION = 4.0
_RARE = 0.0005
# What to expect of a word rests on the background and on the player's own rounds. These are
# the most rounds that each counts for.
_BACKGROUND_ROUNDS = 40
_OWN_ROUNDS = 60
_KIND_SHARE = {"word": 0.5, "pair": 0.5, "part": 1.0, "sound": 0.5}


class Looks:
    """The pieces of a scene, by each of the three ways in which they can look alike."""

    def __init__(self, scene: Scene) -> None:
        cells = np.rint(colour_points(scene.pieces) / _COLOUR_CELL).astype(int).tolist()
        self.keys: list[tuple[str, ...]] = [
            (
                f"shape {scene.family} {p.shape}",
                f"colour {cell}",
                f"look {scene.family} {p.shape} {p.color.lower()} "
                f"{p.size:g} {p.rotation:g} {p.mirrored:d}",
            )
            for p, cell in zip(scene.pieces, cells, strict=True)
        ]
        slots: dict[str, int] = {}
        self.slot_of_piece = np.array(
            [[slots.setdefault(key, len(slots)) for key in keys] for keys in self.keys]
        ).T
        self.slots = slots


looks_of = lru_cache(maxsize=4)(Looks)


class Memory:
    def __init__(self) -> None:
        self.rounds = 0
        self.stamp = object()
        """A new object whenever the memory changes."""
        self._mentions: Counter[str] = Counter()
        self._said: Counter[str] = Counter()
        # For each unit and look: its uses, its recent uses, and the mention that last changed them.
        self._uses: dict[str, dict[str, tuple[float, float, int]]] = {}

    def remember(self, keys: Sequence[str], credits: Mapping[str, Sequence[float]]) -> None:
        """One round. `credits` says how far each unit named each of the target's looks."""
        self.rounds += 1
        self.stamp = object()
        self._mentions.update(keys)
        self._said.update(credits.keys())
        for unit, credit in credits.items():
            uses = self._uses.setdefault(unit, {})
            for key, share in zip(keys, credit, strict=True):
                if share > 0.05:
                    total, recent, then = uses.get(key, (0.0, 0.0, 0))
                    now = self._mentions[key]
                    uses[key] = total + share, recent * _DECAY ** (now - then) + share, now

    def named(self, looks: Looks) -> Array:
        """1 where a piece's look has been a target before; a row for each of `LOOKS`."""
        return np.array([[key in self._mentions for key in keys] for keys in looks.keys], float).T

    def recall(
        self, units: Sequence[str], frequency: Callable[[str], float], fits: Array, looks: Looks
    ) -> Array | None:
        """How much more this player says these units of each look than anyone would.

        `frequency` is a unit's in the background, and `fits` how much likelier the
        background finds the word for each piece than on average.
        """
        known = [unit for unit in units if unit in self._uses]
        if not known:
            return None
        parts = max(sum(unit.startswith("part") for unit in units), 1)
        rounds = min(self.rounds, _OWN_ROUNDS)
        rates = np.zeros((len(known), len(looks.slots)))
        usual, habit, shares = np.empty((3, len(known), 1, 1))
        for row, unit in enumerate(known):
            uses, said, common = self._uses[unit], self._said[unit], frequency(unit)
            for key in uses.keys() & looks.slots.keys():
                total, recent, then = uses[key]
                now = self._mentions[key]
                lately = recent * _DECAY ** (now - then) * (1 - _DECAY) / (1 - _DECAY**now)
                # Recent habits count most, but a rare word kept for one look is never forgotten.
                kept = (total / (said + 1 + _BACKGROUND_ROUNDS * common)) ** 2
                rates[row, looks.slots[key]] = max(lately, _LASTING * kept)
            kind = kind_of(unit)
            usual[row] = _BACKGROUND_ROUNDS * (common + _RARE)
            habit[row] = said * rounds / self.rounds
            shares[row] = _KIND_SHARE[kind] / (parts if kind == "part" else 1)
        expected = (usual * fits + habit) * (_CAUTION / (_BACKGROUND_ROUNDS + rounds))
        recalled: Array = (shares * np.log1p(rates[:, looks.slot_of_piece] / expected)).sum(axis=0)
        return recalled
