"""What `pentogame` offers to other programs. docs/reference/python.md shows it in use."""

import os
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pentogame.errors import InputError
from pentogame.evaluate.runs import folds_of, run_folds, shared_speakers
from pentogame.evaluate.scores import Evaluation, evaluation_of
from pentogame.evaluate.settings import Settings
from pentogame.records import examples as logged_examples
from pentogame.resolve.base import Resolver
from pentogame.resolve.examples import Example
from pentogame.resolve.registry import model_class
from pentogame.resolve.splits import interleaved
from pentogame.resolve.stored import load_model


def load_resolver(
    name: str = "default",
    *,
    family: str = "pentomino",
    language: str | None = None,
    model: str | os.PathLike[str] | None = None,
    adapt: bool = True,
    weight: bool = True,
) -> Resolver[Any]:
    """A resolver for one speaker, from the shipped model or from the folder `model`."""
    stored = load_model(name, family, language, None if model is None else Path(model))
    return stored.model.resolver(adapt=adapt, weight=weight)


def read_examples(*paths: str | os.PathLike[str]) -> list[Example]:
    """The finished rounds with words, from all sessions at or below these paths."""
    found = logged_examples.read_examples(map(Path, paths))
    if len(found.languages) > 1:
        where = ", ".join(map(str, paths))
        languages = " and ".join(found.languages)
        raise InputError(f"{where}: the sessions are in {languages}; read one language at a time")
    return found.examples


def cross_validate(
    examples: Sequence[Example],
    resolver: str | Callable[[Sequence[Example]], Resolver[Any]],
    *,
    language: str | None = None,
    test: Sequence[Example] | None = None,
    interleave: int | None = None,
    jobs: int | None = 1,
) -> Evaluation:
    """Measure a resolver by folds of speakers, or on `test`, as `pentogame evaluate` does.

    `resolver` is the name of a built-in one, which needs the examples' `language`, or anything
    that makes a resolver when it is called with the training examples.
    """
    if interleave is not None:
        examples = interleaved(examples, interleave)
        test = test and interleaved(test, interleave)
    folds = folds_of(examples, test)
    if complaint := shared_speakers(folds[0]):
        warnings.warn(complaint, stacklevel=2)
    if not isinstance(resolver, str):
        return evaluation_of(run_folds(folds, resolver, [_checked], jobs=jobs)[0])
    model_class(resolver)  # raises InputError for an unknown name
    if language is None:
        raise InputError(f"{resolver} needs the examples' language, such as language='en'")
    return evaluation_of(Settings(resolver, language).run(folds, jobs=jobs))


def _checked(resolver: object) -> Resolver[Any]:
    """Return what a user's training function made, once it is known to be a usable resolver."""
    kind = type(resolver)
    if not isinstance(resolver, Resolver):
        raise TypeError(f"training gave a {kind.__name__}, which is no pentogame.Resolver")
    if type(resolver).learn is not Resolver.learn and type(resolver).forget is Resolver.forget:
        raise TypeError(
            f"{kind.__name__} has `learn` but no `forget`, so it would carry what it learnt from "
            "one test speaker over to the next"
        )
    return resolver
