"""Divides rounds into folds, trains on each and plays its test rounds, as the game would."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pentogame.errors import InputError
from pentogame.evaluate.parallel import Progress, in_parallel, no_progress
from pentogame.evaluate.results import Result, scored
from pentogame.resolve.base import Array, Resolver
from pentogame.resolve.examples import Example
from pentogame.resolve.splits import by_speaker, held_out_parts, target_look

_MOST_FOLDS = 10

Fitted = TypeVar("Fitted")


class Fold(NamedTuple):
    training: Sequence[Example]
    test: Sequence[Example]


def folds_of(examples: Sequence[Example], test: Sequence[Example] | None = None) -> list[Fold]:
    """One fold if `test` is given. Otherwise one for each speaker, or ten of whole speakers."""
    if not examples:
        raise InputError("there is no round to train on")
    if test is not None:
        if not test:
            raise InputError("there is no round to test on")
        known = {example.scene.family for example in examples}
        if untrained := {example.scene.family for example in test} - known:
            raise InputError(
                f"the test set has {min(untrained)} pieces, but the model would be trained on "
                f"{' and '.join(sorted(known))} pieces only"
            )
        return [Fold(examples, test)]
    if len(by_speaker(examples)) < 2:
        raise InputError(
            f"too few speakers: folds by speaker need at least 2, and all {len(examples):,} "
            f"rounds are by {examples[0].speaker!r}. Add sessions, or give a test set (--test)."
        )
    return [
        Fold([examples[index] for index in training], [examples[index] for index in held_out])
        for training, held_out in held_out_parts(examples, _MOST_FOLDS)
    ]


def shared_speakers(fold: Fold) -> str | None:
    """A warning if any speaker is in both the training and the test rounds, or else None."""
    both = sorted(by_speaker(fold.training).keys() & by_speaker(fold.test).keys())
    if not both:
        return None
    names = ", ".join(map(repr, both[:3]))
    if len(both) > 3:
        names += f" and {len(both) - 3} more"
    return (
        f"the training and the test set share speakers ({names}), "
        "so the figures will flatter the resolver"
    )


def run_folds(
    folds: Sequence[Fold],
    fit: Callable[[Sequence[Example]], Fitted],
    conditions: Sequence[Callable[[Fitted], Resolver[Any]]],
    *,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> list[list[Result]]:
    """For each condition, the result of every test round. Each fold is trained only once.

    A condition is a function that makes a resolver from the trained model.
    """
    if len(folds) > 1:
        tasks = [partial(_run_fold, fold, fit, conditions) for fold in folds]
        done = in_parallel(tasks, "Training and testing", jobs=jobs, progress=progress)
    else:
        # The one fit takes most of the time, so this stays in one process and counts speakers.
        ((training, test),) = folds
        (model,) = in_parallel([partial(fit, training)], "Training", progress=progress)
        speakers = ([test[index] for index in own] for own in by_speaker(test).values())
        tasks = [partial(_test, model, own, conditions) for own in speakers]
        done = in_parallel(tasks, "Testing", jobs=1, progress=progress)
    by_condition = zip(*done, strict=True)
    return [list(chain.from_iterable(parts)) for parts in by_condition]


def play_speakers(resolver: Resolver[Any], examples: Sequence[Example]) -> list[Result]:
    """Score the rounds speaker by speaker. No adaptation carries over to the next speaker."""
    results = []
    for indices in by_speaker(examples).values():
        resolver.forget()
        results += _play_rounds(resolver, (examples[index] for index in indices))
    return results


def _play_rounds(resolver: Resolver[Any], examples: Iterable[Example]) -> list[Result]:
    """Score one speaker's rounds in order. The resolver learns from each after it is scored."""
    results = []
    mentions: Counter[object] = Counter()
    for number, example in enumerate(examples, 1):
        look = target_look(example)
        mentions[look] += 1
        beliefs = _beliefs_over(resolver, example)
        results.append(scored(example, beliefs, number, mentions[look]))
        resolver.learn(example)
    return results


def _beliefs_over(resolver: Resolver[Any], example: Example) -> Array:
    """The belief after each token."""
    where = f"a round by {example.speaker!r}"
    if not example.tokens:
        raise InputError(f"{where} is empty: it has no word to resolve")
    beliefs = np.empty((len(example.tokens), len(example.scene.pieces)))
    resolver.begin(example.scene)
    for row, token in enumerate(example.tokens):
        resolver.add(token)
        beliefs[row] = list(resolver.belief.values())
    if not np.isfinite(beliefs).all():
        raise ValueError(f"{type(resolver).__name__} gave a score that is not a number in {where}")
    return beliefs


def _run_fold(
    fold: Fold,
    fit: Callable[[Sequence[Example]], Fitted],
    conditions: Sequence[Callable[[Fitted], Resolver[Any]]],
) -> list[list[Result]]:
    return _test(fit(fold.training), fold.test, conditions)


def _test(
    model: Fitted, test: Sequence[Example], conditions: Sequence[Callable[[Fitted], Resolver[Any]]]
) -> list[list[Result]]:
    return [play_speakers(condition(model), test) for condition in conditions]
