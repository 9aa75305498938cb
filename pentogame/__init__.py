"""A reference game played by voice. Only the names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pentogame.api import cross_validate, load_resolver, read_examples
    from pentogame.errors import InputError
    from pentogame.resolve.base import Resolver
    from pentogame.resolve.examples import Example
    from pentogame.scene.pieces import Piece, Scene

__all__ = [
    "Example",
    "InputError",
    "Piece",
    "Resolver",
    "Scene",
    "cross_validate",
    "load_resolver",
    "read_examples",
]

# Loaded on first use, since every command imports this file.
_HOMES = {
    "Example": "resolve.examples",
    "InputError": "errors",
    "Piece": "scene.pieces",
    "Resolver": "resolve.base",
    "Scene": "scene.pieces",
}

if not TYPE_CHECKING:  # type checkers would otherwise accept any name

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'pentogame' has no attribute {name!r}")
        return getattr(import_module(f"pentogame.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
