"""What this player has called pieces before, keyed by the pieces' looks, not by id or place."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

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
_RARE_FREQUENCY = 0.0005
# What to expect of a word rests on the background and on the player's own rounds. These are
# the most rounds that each counts for.
_BACKGROUND_ROUNDS = 40
_OWN_ROUNDS = 60
_KIND_SHARE = {"word": 0.5, "pair": 0.5, "part": 1.0, "sound": 0.5}


class Looks:
    """Each piece's keys in the memory: one for each of the three ways in `LOOKS`."""

    def __init__(self, scene: Scene) -> None:
        cells = np.rint(colour_points(scene.pieces) / _COLOUR_CELL).astype(int).tolist()
        self.keys: list[tuple[str, ...]] = [
            (
                f"shape {scene.family} {piece.shape}",
                f"colour {cell}",
                f"look {scene.family} {piece.shape} {piece.color.lower()} "
                f"{piece.size:g} {piece.rotation:g} {piece.mirrored:d}",
            )
            for piece, cell in zip(scene.pieces, cells, strict=True)
        ]
        slots: dict[str, int] = {}
        self.slot_of_piece = np.array(
            [[slots.setdefault(key, len(slots)) for key in keys] for keys in self.keys]
        ).T
        self.slots = slots


looks_of = lru_cache(maxsize=4)(Looks)


class _Uses(NamedTuple):
    """How much the player has said one unit of one look."""

    total: float = 0.0
    recent: float = 0.0
    """Like `total`, but it decays with each mention of the look."""
    last_mention: int = 0
    """The number of the mention at which the unit was last said."""


class Memory:
    def __init__(self) -> None:
        self.rounds = 0
        self.stamp = object()
        """Replaced whenever the memory changes, so that a stale view can be recognised."""
        self.targets: list[str] = []
        """The look of each target so far, in order."""
        self._mentions: Counter[str] = Counter()
        self._said: Counter[str] = Counter()
        self._uses: dict[str, dict[str, _Uses]] = {}
        """The uses of each unit for each look."""

    def remember(self, keys: Sequence[str], credits: Mapping[str, Sequence[float]]) -> None:
        """Add one round. `credits` says how far each unit named each of the target's looks."""
        self.rounds += 1
        self.stamp = object()
        self.targets.append(keys[-1])
        self._mentions.update(keys)
        self._said.update(credits.keys())
        for unit, credit in credits.items():
            uses = self._uses.setdefault(unit, {})
            for key, share in zip(keys, credit, strict=True):
                if share > 0.05:
                    total, recent, last_mention = uses.get(key, _Uses())
                    mentions = self._mentions[key]
                    recent *= _DECAY ** (mentions - last_mention)
                    uses[key] = _Uses(total + share, recent + share, mentions)

    def has_heard(self, unit: str) -> bool:
        return unit in self._said

    def named(self, looks: Looks) -> Array:
        """1 for each piece whose look has been a target before, with a row for each of `LOOKS`."""
        return np.array([[key in self._mentions for key in keys] for keys in looks.keys], float).T

    def recall(
        self, units: Sequence[str], frequency: Callable[[str], float], fits: Array, looks: Looks
    ) -> Array | None:
        """How much more this player says these units of each look than anyone would.

        `frequency` gives a unit's frequency in the background. `fits` says how much likelier the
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
            uses = self._uses[unit]
            said = self._said[unit]
            common = frequency(unit)
            for key in uses.keys() & looks.slots.keys():
                total, recent, last_mention = uses[key]
                mentions = self._mentions[key]
                lately = (
                    recent
                    * _DECAY ** (mentions - last_mention)
                    * (1 - _DECAY)
                    / (1 - _DECAY**mentions)
                )
                # Recent habits count most, but a rare word kept for one look is never forgotten.
                kept = (total / (said + 1 + _BACKGROUND_ROUNDS * common)) ** 2
                rates[row, looks.slots[key]] = max(lately, _LASTING * kept)
            kind = kind_of(unit)
            usual[row] = _BACKGROUND_ROUNDS * (common + _RARE_FREQUENCY)
            habit[row] = said * rounds / self.rounds
            shares[row] = _KIND_SHARE[kind] / (parts if kind == "part" else 1)
        expected = (usual * fits + habit) * (_CAUTION / (_BACKGROUND_ROUNDS + rounds))
        recalled: Array = (shares * np.log1p(rates[:, looks.slot_of_piece] / expected)).sum(axis=0)
        return recalled
