"""Which rounds a model is trained on, and which it is tested on."""

from collections.abc import Sequence
from typing import NamedTuple

from pentogame.errors import InputError
from pentogame.resolve.examples import Example
from pentogame.resolve.splits import by_speaker, held_out_parts

MOST_FOLDS = 10


class Fold(NamedTuple):
    training: Sequence[Example]
    test: Sequence[Example]


def folds_of(examples: Sequence[Example], test: Sequence[Example] | None = None) -> list[Fold]:
    """One fold if `test` is given; else one for each speaker, or ten of whole speakers."""
    if not examples or (test is not None and not test):
        raise InputError(f"there is no round to {'test' if examples else 'train'} on")
    if test is not None:
        known = {example.scene.family for example in examples}
        if strange := {example.scene.family for example in test} - known:
            raise InputError(
                f"the test set has {min(strange)} pieces, but the model would be trained on "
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
        for training, held_out in held_out_parts(examples, MOST_FOLDS)
    ]


def shared_speakers(fold: Fold) -> str | None:
    """A complaint, if any speaker is on both sides."""
    both = sorted(by_speaker(fold.training).keys() & by_speaker(fold.test).keys())
    if not both:
        return None
    names = ", ".join(map(repr, both[:3])) + (f" and {len(both) - 3} more" if both[3:] else "")
    return (
        f"the training and the test set share speakers ({names}), "
        "so the figures will flatter the resolver"
    )
