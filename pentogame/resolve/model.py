"""A trained background model. It never changes; each resolver adapts in a layer of its own."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, Self

from numpy.typing import NDArray

from pentogame.resolve.base import Resolver
from pentogame.resolve.examples import Example

Arrays = Mapping[str, NDArray[Any]]


class Model(ABC):
    @classmethod
    @abstractmethod
    def fit(cls, examples: Sequence[Example], language: str, *, hesitations: bool = True) -> Self:
        """Train on rounds in which each speaker's are in the order in which they were played."""

    @abstractmethod
    def resolver(self, *, adapt: bool = True, weight: bool = True) -> Resolver[Any]:
        """A resolver for one speaker. `weight` is the weighting by referring ability."""

    @abstractmethod
    def to_arrays(self) -> Arrays: ...

    @classmethod
    @abstractmethod
    def from_arrays(cls, arrays: Arrays, language: str) -> Self: ...
