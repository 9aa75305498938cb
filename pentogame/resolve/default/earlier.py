"""Which piece a reference to an earlier round means: "same as last time", "the other one"."""

from collections.abc import Sequence

import numpy as np

from pentogame.resolve.base import Array
from pentogame.resolve.default.features import kin_labels
from pentogame.scene.pieces import Scene

# How much likelier a cue is of the piece that it names, and of any other earlier target, than of
# a piece that has not come up.
_NAMED = 80.0
_OTHER_EARLIER = 5.0
_OF_THE_LAST_IF_VAGUE = 30.0
_TWIN = 20.0
_ITSELF_IF_OTHER = 0.05


class EarlierRounds:
    """Earlier targets are known by their looks, so pieces that look the same count alike."""

    def __init__(self, scene: Scene, looks: Sequence[str], targets: Sequence[str]) -> None:
        """`looks` has each piece's look, and `targets` those of the earlier targets in order."""
        self._scene = scene
        self._looks = np.array(looks)
        self._targets = targets
        self.last: Array = self._looks == targets[-1]

    def fits(self, cue: str) -> Array:
        """The likelihood of a cue in `earlier` for each piece."""
        earlier = np.isin(self._looks, list(set(self._targets)))
        base = 1 + _OTHER_EARLIER * earlier
        match cue:
            case "last":
                return np.asarray(base + _NAMED * self.last)
            case "first":
                return np.asarray(base + _NAMED * (self._looks == self._targets[0]))
            case "before_last" if len(self._targets) > 1:
                return np.asarray(base + _NAMED * (self._looks == self._targets[-2]))
            case "any" | "before_last":
                return np.asarray(
                    base + _OTHER_EARLIER * earlier + _OF_THE_LAST_IF_VAGUE * self.last
                )
            case "again":
                return np.asarray(base + _OTHER_EARLIER * self.last)
        same_shape, same_colour = map(self._twins_of_last, kin_labels(self._scene))
        if cue == "shape":
            return np.asarray(1 + _TWIN * same_shape + self.last)
        if cue == "colour":
            return np.asarray(1 + _TWIN * same_colour + self.last)
        if not same_shape.any() and not same_colour.any():
            return np.ones(len(earlier))
        twins = 1 + _TWIN * (0.3 * same_shape + 0.2 * same_colour)
        return np.asarray(np.where(self.last, _ITSELF_IF_OTHER, twins))

    def _twins_of_last(self, labels: Array) -> Array:
        """The other pieces with the last target's label, unless all pieces have it."""
        alike = np.isin(labels, labels[self.last])
        return np.asarray(alike & ~self.last & ~alike.all())
