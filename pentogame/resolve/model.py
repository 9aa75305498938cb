"""A trained background model. It never changes; each resolver adapts in a layer of its own."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pentogame.resolve.base import Resolver
from pentogame.resolve.examples import Example

Arrays = Mapping[str, NDArray[Any]]


class Model(ABC):
    @classmethod
    @abstractmethod
    def fit(cls, examples: Sequence[Example], language: str, *, hesitations: bool = True) -> Self:
        """Train a model. Each speaker's rounds must be in the order in which they were played."""

    @abstractmethod
    def resolver(self, *, adapt: bool = True, weight: bool = True) -> Resolver[Any]:
        """Make a resolver for one speaker. `weight` turns on weighting by referring ability."""

    def is_everyday(self, word: str) -> bool:
        """Whether the word is common among all speakers, as far as this model can tell."""
        return False

    @abstractmethod
    def to_arrays(self) -> Arrays: ...

    @classmethod
    @abstractmethod
    def from_arrays(cls, arrays: Arrays, language: str) -> Self: ...


def pack_texts(texts: Iterable[str]) -> NDArray[np.uint8]:
    """Pack texts as JSON bytes, since numpy would pad each to the length of the longest."""
    return np.frombuffer(json.dumps(list(texts)).encode(), dtype=np.uint8)


def unpack_texts(packed: NDArray[np.uint8]) -> list[str]:
    return [str(text) for text in json.loads(packed.tobytes())]
