"""A reference game played by voice.

The names in `__all__`, imported from here, are public and will keep working. Every module inside
the package is internal, and may change or move in any release. See docs/reference/python.md.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pentogame.api import cross_validate, load_resolver, read_examples
    from pentogame.errors import InputError
    from pentogame.evaluate.results import Result
    from pentogame.evaluate.scores import Evaluation
    from pentogame.resolve.base import Resolver
    from pentogame.resolve.examples import Example
    from pentogame.scene.pieces import Piece, Scene

__all__ = [
    "Evaluation",
    "Example",
    "InputError",
    "Piece",
    "Resolver",
    "Result",
    "Scene",
    "cross_validate",
    "load_resolver",
    "read_examples",
]

# Loaded on first use, since every command imports this file.
_HOMES = {
    "Evaluation": "evaluate.scores",
    "Example": "resolve.examples",
    "InputError": "errors",
    "Piece": "scene.pieces",
    "Resolver": "resolve.base",
    "Result": "evaluate.results",
    "Scene": "scene.pieces",
}

if not TYPE_CHECKING:  # type checkers would otherwise accept any name

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'pentogame' has no attribute {name!r}")
        return getattr(import_module(f"pentogame.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*(name for name in globals() if name.startswith("__")), *__all__]
