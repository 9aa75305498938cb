"""Ways of dividing and ordering rounds so that a resolver gains no unfair help."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from pentogame.resolve.examples import Example

Split = tuple[list[int], list[int]]
"""The indices of the rounds to train on, and of those held out."""


def by_speaker(examples: Sequence[Example]) -> dict[str, list[int]]:
    indices = defaultdict(list)
    for index, example in enumerate(examples):
        indices[example.speaker].append(index)
    return dict(indices)


def held_out_parts(examples: Sequence[Example], count: int) -> list[Split]:
    """Up to `count` folds by speaker. A lone speaker's rounds are dealt out instead."""
    groups = list(by_speaker(examples).values())
    if len(groups) == 1:
        groups = [[index] for index in groups[0]]
    count = min(count, len(groups))
    parts = [[index for group in groups[part::count] for index in group] for part in range(count)]
    everything = set(range(len(examples)))
    return [(sorted(everything - set(part)), part) for part in parts] if count > 1 else []


def interleaved(examples: Sequence[Example], seed: int) -> list[Example]:
    """Each speaker's rounds shuffled, with those about one piece still in their own order.

    Where every block of rounds names each figure once, this takes away the help of elimination.
    """
    result = []
    for speaker, indices in by_speaker(examples).items():
        own = [examples[index] for index in indices]
        looks = [target_look(example) for example in own]
        queues = defaultdict(list)
        for look, example in zip(reversed(looks), reversed(own), strict=True):
            queues[look].append(example)
        Random(f"{seed} {speaker}").shuffle(looks)
        result += [queues[look].pop() for look in looks]
    return result


def target_look(example: Example) -> tuple[str, str, str]:
    """What makes two rounds' targets the same piece."""
    piece = example.scene.piece(example.target)
    return example.scene.family, piece.shape, piece.color
