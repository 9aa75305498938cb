"""The resolvers by name. Their modules load only when asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

from pentogame.errors import InputError

if TYPE_CHECKING:
    from pentogame.resolve.model import Model

_MODELS = {"default": "DefaultModel", "bayes": "BayesModel", "wac": "WacModel"}
RESOLVER_NAMES = tuple(_MODELS)


def model_class(resolver: str) -> "type[Model]":
    if resolver not in _MODELS:
        raise InputError(f"there is no resolver {resolver!r}; choose from {', '.join(_MODELS)}")
    found: type[Model] = getattr(
        import_module(f"pentogame.resolve.{resolver}.model"), _MODELS[resolver]
    )
    return found
