"""Whether other resolvers, trained on other speakers, find what the computer describes.

python -m benchmarks.describing CORPORA [--show N]

Each model's training speakers are dealt into two halves. The describer is made from one, and the
listeners are trained on the other. They do not adapt.
"""

import argparse
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np

from pentogame.describe.describer import Describer
from pentogame.describe.phrasing import learn_phrasing
from pentogame.describe.stored import load_vocabulary
from pentogame.describe.vocabulary import Vocabulary
from pentogame.game.targets import target_order
from pentogame.records.corpora.catalogue import corpus_examples
from pentogame.resolve.default.model import DefaultModel
from pentogame.resolve.examples import Example
from pentogame.resolve.model import Model
from pentogame.resolve.registry import model_class
from pentogame.scene.boards import BOARDS, TANGRAM_LETTERS
from pentogame.training_data.recipes import (
    CREDITS,
    speakable_examples,
    training_examples,
    worth_of_speaker,
)
from pentogame.words.tokens import split_words

_GAMES, _MENTIONS = 20, 3
_LISTENERS = ("wac", "bayes", "default")


def described(vocabulary: Vocabulary, board: str) -> list[list[Example]]:
    """The rounds of several games, by how often their target had been mentioned before."""
    by_mention: list[list[Example]] = [[] for _ in range(_MENTIONS)]
    for seed in range(_GAMES):
        random, describer, targets = Random(seed), Describer(vocabulary), list[str]()
        scene = BOARDS[board].deal(random)
        for target in islice(target_order(scene.ids, random), _MENTIONS * len(scene.ids)):
            words = tuple(split_words(" ".join(describer.describe(scene, target).first)))
            by_mention[min(targets.count(target), _MENTIONS - 1)].append(
                Example(scene, words, target)
            )
            targets.append(target)
            scene = BOARDS[board].move(scene, target, random)
    return by_mention


def found(model: Model, rounds: Sequence[Example]) -> float:
    resolver, right = model.resolver(adapt=False), 0
    for example in rounds:
        resolver.begin(example.scene)
        for word in example.tokens:
            resolver.add(word)
        belief = resolver.belief
        right += max(belief, key=belief.__getitem__) == example.target
    return right / len(rounds)


def halves(language: str, family: str, corpora: Path) -> tuple[Vocabulary, list[Example]]:
    examples = training_examples(language, family, corpora)
    ours = set(sorted({example.speaker for example in examples})[::2])
    model = DefaultModel.fit([e for e in examples if e.speaker in ours], language)
    speakable = [e for e in speakable_examples(language, family, corpora) if e.speaker in ours]
    phrasing = learn_phrasing(speakable, model.background, language, worth_of_speaker)
    return Vocabulary(model, phrasing, language), [e for e in examples if e.speaker not in ours]


def people(corpora: Path, among: Sequence[Example]) -> list[Example]:
    """These speakers' rounds as the corpora have them, with nothing model-written."""
    speakers = {example.speaker for example in among}
    found = (corpus_examples(name, corpora / name).examples for name in ("hawkins", "kilogram"))
    classic = set(TANGRAM_LETTERS)
    return [e for part in found for e in part if e.speaker in speakers and e.target in classic]


def rows(language: str, family: str, corpora: Path) -> Iterator[str]:
    vocabulary, others = halves(language, family, corpora)
    trials = [(b, "", others) for b, board in BOARDS.items() if board.family == family]
    if (language, family) == ("en", "tangram"):
        trials.append(("tangram-classic", ", people's words only", people(corpora, others)))
    listeners: dict[str, list[Model]] = {}
    for board, note, examples in trials:
        if note not in listeners:
            listeners[note] = [model_class(name).fit(examples, language) for name in _LISTENERS]
        rounds = described(vocabulary, board)
        shares = [
            f"{name} " + "/".join(f"{found(model, part):.2f}" for part in rounds)
            for name, model in zip(_LISTENERS, listeners[note], strict=True)
        ]
        words = "/".join(f"{np.mean([len(e.tokens) for e in part]):.1f}" for part in rounds)
        yield f"{language} {board}{note}: {', '.join(shares)}; words {words}"


def show(count: int) -> None:
    """What the shipped models say, for reading."""
    for language, family in CREDITS:
        for name, board in BOARDS.items():
            if board.family == family:
                rounds = [
                    e for part in described(load_vocabulary(family, language), name) for e in part
                ]
                for example in Random(0).sample(rounds, count):
                    print(
                        f"{name}\t{example.scene.piece(example.target)}\t{' '.join(example.tokens)}"
                    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.describing")
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--show", type=int, metavar="N", help="print N for each board instead")
    arguments = parser.parse_args()
    if arguments.show:
        show(arguments.show)
    else:
        print("Found at the first, second and third mention")
        for model_language, model_family in CREDITS:
            print(*rows(model_language, model_family, arguments.corpora), sep="\n", flush=True)
