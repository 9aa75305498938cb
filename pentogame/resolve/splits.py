"""Ways of dividing and ordering rounds so that a resolver gains no unfair help."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from pentogame.resolve.examples import Example

Split = tuple[list[int], list[int]]
"""The indices of the rounds to train on, and of those held out."""


def by_speaker(examples: Sequence[Example]) -> dict[str, list[int]]:
    """The indices of each speaker's rounds."""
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
    if count <= 1:
        return []
    everything = set(range(len(examples)))
    splits = []
    for fold in range(count):
        held_out = [index for group in groups[fold::count] for index in group]
        splits.append((sorted(everything - set(held_out)), held_out))
    return splits


def interleaved(examples: Sequence[Example], seed: int) -> list[Example]:
    """Shuffle each speaker's rounds, but keep the rounds about any one piece in their order.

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
    """The target's family, shape and colour. Targets that share all three count as one piece."""
    piece = example.scene.piece(example.target)
    return example.scene.family, piece.shape, piece.color
