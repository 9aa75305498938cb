"""Whether other resolvers, trained on other speakers, find what the computer describes.

python -m benchmarks.describing CORPORA
python -m benchmarks.describing --models assets/models [--show N]

Each model's training speakers are dealt into two halves. The describer is made from one, and the
listeners are trained on the other. They do not adapt. `--models` trains nothing: stored models both
describe and listen, and it also times the describer and counts its poses and landmarks.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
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
from pentogame.resolve.stored import load_model
from pentogame.scene.boards import BOARDS, TANGRAM_LETTERS
from pentogame.training_data.recipes import (
    CREDITS,
    speakable_examples,
    training_examples,
    worth_of_speaker,
)
from pentogame.words.tokens import split_words

_GAMES, _MENTIONS = 20, 3
_FIRST_MENTIONS = 100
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
        yield f"{language} {board}{note}: {scores(described(vocabulary, board), listeners[note])}"


def scores(rounds: list[list[Example]], listeners: Sequence[Model]) -> str:
    shares = [
        f"{name} " + "/".join(f"{found(model, part):.2f}" for part in rounds)
        for name, model in zip(_LISTENERS, listeners, strict=True)
    ]
    words = "/".join(f"{np.mean([len(e.tokens) for e in part]):.1f}" for part in rounds)
    return f"{', '.join(shares)}; words {words}"


def usage(vocabulary: Vocabulary, board: str, *, twin: bool) -> str:
    """How many first mentions have a pose or a landmark, at once and with one more phrase."""
    counts = Counter[tuple[str, int]]()
    for seed in range(_FIRST_MENTIONS):
        scene = BOARDS[board].deal(Random(seed))
        target, other, *rest = Random(seed).sample(scene.pieces, len(scene.pieces))
        if twin:
            other = replace(other, shape=target.shape, color=target.color, size=target.size)
            scene = replace(scene, pieces=(target, other, *rest))
        description = Describer(vocabulary).describe(scene, target.id)
        for phrases in (1, 2):
            counts.update((part.role, phrases) for part in description.said)
            description.more()
    return ", ".join(f"{role} {counts[role, 1]}/{counts[role, 2]}" for role in ("pose", "landmark"))


def of_stored_models(models: Path, show: int | None) -> Iterator[str]:
    for language, family in CREDITS:
        folder = models / f"{language}-{family}"
        vocabulary = load_vocabulary(family, language, folder)
        listeners = [load_model(name, family, language, folder).model for name in _LISTENERS]
        for board in (name for name, each in BOARDS.items() if each.family == family):
            start = time.process_time()
            rounds = described(vocabulary, board)
            examples = [example for part in rounds for example in part]
            milliseconds = 1000 * (time.process_time() - start) / len(examples)
            if show:
                for example in Random(0).sample(examples, show):
                    piece = example.scene.piece(example.target)
                    yield f"{board}\t{piece}\t{' '.join(example.tokens)}"
                continue
            yield f"{language} {board}: {scores(rounds, listeners)}; {milliseconds:.0f} ms"
            yield f"  of {_FIRST_MENTIONS}: {usage(vocabulary, board, twin=False)}"
            yield f"  with a twin: {usage(vocabulary, board, twin=True)}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.describing")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("corpora", type=Path, nargs="?")
    source.add_argument("--models", type=Path, metavar="DIR", help="use these, and train nothing")
    parser.add_argument("--show", type=int, metavar="N", help="with --models, print N per board")
    arguments = parser.parse_args()
    if arguments.show and not arguments.models:
        parser.error("--show needs --models")
    if not arguments.show:
        print("Found at the first, second and third mention")
    if arguments.models:
        for line in of_stored_models(arguments.models, arguments.show):
            print(line, flush=True)
    else:
        for model_language, model_family in CREDITS:
            print(*rows(model_language, model_family, arguments.corpora), sep="\n", flush=True)
