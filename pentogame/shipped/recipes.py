"""What each shipped model is trained on."""

from collections.abc import Collection
from pathlib import Path
from random import Random

from pentogame.resolve.examples import Example
from pentogame.shipped.games import simulated_rounds
from pentogame.shipped.speakers import Language

RESTS_ON: dict[tuple[str, str], list[str]] = {
    ("en", "pentomino"): ["Model-written descriptions, spoken by simulated players"],
}


def training_examples(
    language: str, family: str, corpora: Path, *, without_speakers: Collection[str] = ()
) -> list[Example]:
    """One model's rounds, each speaker's in the order of play. The same on every call."""
    return simulated_rounds(Language(language, family, Random(f"{language}-{family}")), 12_000)
