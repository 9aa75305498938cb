"""Runs the game's describer over rounds from a file."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from pentogame.describe.describer import Describer
from pentogame.describe.stored import load_vocabulary
from pentogame.describe.vocabulary import Vocabulary
from pentogame.errors import InputError
from pentogame.records.round_file import FileRound, check_family
from pentogame.resolve.examples import Example


def describe_rounds(
    rounds: Sequence[FileRound], model: Path | None, language: str | None
) -> Iterator[dict[str, str | int]]:
    """A round's `text` is its speaker's own description, and is learnt after the answer."""

    @cache
    def vocabulary(family: str) -> Vocabulary:
        check_family(family, model)
        return load_vocabulary(family, language, model)

    for given in rounds:
        try:
            vocabulary(given.scene.family)
            if given.target is None:
                raise InputError("it has no target to describe")
        except InputError as error:
            raise InputError(f"{given.where}: {error}") from error

    last_round = {(given.scene.family, given.speaker): given for given in rounds}
    describers: dict[tuple[str, str | None], Describer] = {}
    for given in rounds:
        assert given.target
        family = given.scene.family
        key = (family, given.speaker)
        describer = describers.pop(key, None) or Describer(vocabulary(family))
        yield {
            "id": given.id,
            "text": " ".join(describer.describe(given.scene, given.target).first),
        }
        if given.speaker and last_round[key] is not given:
            describers[key] = describer
            if words := tuple(word for turn in given.turns for word in turn.words or ()):
                describer.learn(Example(given.scene, words, given.target))
