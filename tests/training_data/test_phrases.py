import re
from collections import Counter
from random import Random

import pytest

from pentogame.locations import ASSETS
from pentogame.training_data.glossary import Glossary
from pentogame.training_data.phrases import PhraseList, patterns, source
from pentogame.training_data.poses import pose_parts

SOURCES = sorted((ASSETS / "sources").glob("*.toml"))


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.stem)
def test_a_source_says_who_made_it_and_is_well_formed(path):
    makers = ("# Model-written", "# Model-labelled", "# How Moonshine heard two synthetic voices")
    assert path.read_text(encoding="utf-8").startswith(makers)
    tables = {
        key: value for key, value in source(path.stem).items() if key not in ("tidy", "entries")
    }
    parts = {*source("speech-en")["parts"], *source("speech-de")["parts"], "family"}
    parts |= {*pose_parts("en"), *pose_parts("de")}
    for listing in strings(tables):
        for pattern in set(patterns(listing)):
            assert pattern.count("(") == pattern.count(")"), pattern
            assert set(re.findall(r"\{(\w+)\}", pattern)) <= parts, pattern


def test_draws_follow_the_weights_but_rare_words_are_not_left_out():
    phrases = PhraseList({"tint": "red"}, Random(0))
    counts = Counter(phrases.draw("{tint} cross:500, (big|) star") for _ in range(100))
    assert set(counts) <= {"red cross", "big star", "star"}
    assert counts["red cross"] > 80
    assert counts["big star"] >= 5


def test_the_glossary_reorders_places_and_keeps_pauses():
    words = Glossary("de", "en", Random(0)).render(["gelbes", "<sil>", "t", "links", "oben"])
    assert words[:3] == ["yellow", "<sil>", "t"]
    assert words[-2:] in (["top", "left"], ["upper", "left"])


def test_the_glossary_drops_unknown_words_and_rounds_made_of_them():
    glossary = Glossary("en", "de", Random(0))
    assert glossary.render(["candle", "xylograph", "with", "head"]) == ["kerze", "mit", "kopf"]
    assert glossary.render(["the", "xylograph"]) == []
