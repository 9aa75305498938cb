"""What each shipped model is trained on."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

from pentogame.describe.grammar import grammar_of
from pentogame.errors import InputError
from pentogame.records.corpora import refbank
from pentogame.records.corpora.catalogue import CORPORA, corpus_examples
from pentogame.resolve.examples import Example
from pentogame.scene.boards import TANGRAM_LETTERS
from pentogame.speech.moonshine.word_pairs import WordPairs
from pentogame.training_data.games import SIMULATED, simulated_rounds
from pentogame.training_data.glossary import Glossary
from pentogame.training_data.looks import with_looks, with_true_poses
from pentogame.training_data.mishearing import as_recognised
from pentogame.training_data.speakers import SpeakerLanguage
from pentogame.words.language import Phrase
from pentogame.words.tokens import spoken

_FOLDERS = {
    "take": "pentoref/TAKE_PENTOREF",
    "hawkins": "hawkins",
    "kilogram": "kilogram",
    "kth": "kth",
}
BOYCE = "refbank/boyce2024_interaction"
# Refbank's other studies are of no use here: eliav2023 has other figures, and the words of
# hawkins2020 do not fit its targets.
_REFBANK_STUDIES = {
    BOYCE: "Boyce, Hawkins, Goodman and Frank 2024",
    "refbank/hawkins2021_respect": "Hawkins, Liu, Goldberg and Griffiths 2021",
    "refbank/hawkins2023_frompartners": "Hawkins et al. 2023",
}
_SIMULATED_ROUNDS = {"pentomino": 24_000, "tangram": 8_000}
# Simulated pentomino speakers share their templates, whose accidents a model would learn.
_WORTH_OF_SIMULATED_ROUND = 0.35
_WORTH_OF_SIMULATED_PHRASE = 0.03
_WEIGHT_OF_PEOPLE = 3
_REPLY_COUNTS = {"yes": 1500, "no": 1000, "skip": 800, "pause": 400, "continue": 400}

_TAKE = CORPORA["take"].credit
_HAWKINS = CORPORA["hawkins"].credit
_KILOGRAM = CORPORA["kilogram"].credit
_KTH = CORPORA["kth"].credit
_REFBANK = f"{'; '.join(_REFBANK_STUDIES.values())}; from {CORPORA['refbank'].credit}"
_WRITTEN = "Model-written words for shape, size and place, spoken by simulated players"
_MISHEARD = "How Moonshine mishears those words in synthetic speech (Piper: john, ljspeech)"
_XKCD = "The xkcd colour survey (Randall Munroe, CC0), as matplotlib carries it"
_XKCD_IN_GERMAN = f"{_XKCD}, with model-written German colour words"
_GLOSSED = "through a model-labelled glossary"
_KTH_USE = f"{_KTH}, for colour, size and place"

CREDITS: dict[tuple[str, str], list[str]] = {
    ("en", "pentomino"): [_WRITTEN, f"{_TAKE}, {_GLOSSED}", _KTH_USE, _XKCD, _MISHEARD],
    ("de", "pentomino"): [_TAKE, _WRITTEN, _XKCD_IN_GERMAN],
    ("en", "tangram"): [_HAWKINS, _REFBANK, _KILOGRAM, _KTH_USE, _WRITTEN, _XKCD, _MISHEARD],
    ("de", "tangram"): [
        f"{_HAWKINS}, {_GLOSSED}",
        f"{_REFBANK}, {_GLOSSED}",
        f"{_KILOGRAM}, {_GLOSSED}",
        f"{_TAKE}, for colour and place",
        _WRITTEN,
        _XKCD_IN_GERMAN,
    ],
}
"""The sources that each shipped model credits, by language and family."""


def training_examples(
    language: str,
    family: str,
    corpora: Path,
    *,
    without_speakers: Collection[str] = (),
    misheard: bool = True,
    glossed: bool = True,
    plain: bool = False,
) -> list[Example]:
    """One model's rounds, each speaker's in the order of play. Every call gives the same.

    `without_speakers` names corpus speakers as their examples do, such as `take:r1` or those of
    `boyce_pairs`. `misheard` adds the recogniser's errors, and `glossed` adds corpora translated
    word by word. Both are good for a resolver to learn from, but not for the computer to say.
    `plain` leaves out the simulated speakers' geometry, comparisons and rare metaphors.
    """
    if (language, family) not in CREDITS:
        models = ", ".join("-".join(model) for model in CREDITS)
        raise InputError(f"there is no recipe for {language}-{family}; choose from {models}")
    random = Random(f"{language}-{family} corpora")

    def corpus(name: str, folder: str | None = None) -> list[Example]:
        examples = _read_once(name, corpora / (folder or _FOLDERS[name]))
        return [example for example in examples if example.speaker not in without_speakers]

    examples = corpus("kth") if language == "en" else []
    if language == "de":
        examples += with_true_poses(corpus("take"), random)
    elif family == "pentomino" and glossed:
        examples += Glossary("de", "en", random).translated(with_true_poses(corpus("take"), random))
    if family == "tangram" and (glossed or language == "en"):
        classic = set(TANGRAM_LETTERS)
        tangram_rounds = corpus("hawkins") + corpus("kilogram")
        for study in _REFBANK_STUDIES:
            tangram_rounds += corpus("refbank", study)
        figures = [example for example in tangram_rounds if example.target in classic]
        if language == "de":
            figures = Glossary("en", "de", random).translated(figures)
        examples += with_looks(figures, SpeakerLanguage(language, family, random))
    # These have their own seed, so that leaving corpus speakers out does not change them.
    speakers = SpeakerLanguage(language, family, Random(f"{language}-{family}"))
    simulated = simulated_rounds(speakers, _SIMULATED_ROUNDS[family], plain=plain)
    if misheard and language == "en":
        simulated = as_recognised(simulated, language, Random("misheard"))
    if family == "pentomino":
        simulated = [replace(example, worth=_WORTH_OF_SIMULATED_ROUND) for example in simulated]
    return examples + simulated


@cache
def _read_once(name: str, source: Path) -> tuple[Example, ...]:
    return tuple(corpus_examples(name, source).examples)


def boyce_pairs(corpora: Path) -> set[str]:
    """The speakers of Boyce's two-player games, on whom a model is tested with strangers."""
    return {f"refbank:{speaker}" for speaker in refbank.speakers_in_pairs(corpora / BOYCE)}


def speakable_examples(language: str, family: str, corpora: Path) -> list[Example]:
    """The rounds whose phrases the computer may use in its turn."""
    examples = training_examples(
        language, family, corpora, misheard=False, glossed=False, plain=True
    )
    spellings = grammar_of(language).spelt_letters if family == "pentomino" else frozenset()
    return [
        example
        for example in examples
        if example.scene.family == family and spellings.isdisjoint(example.tokens)
    ]


def worth_of_speaker(speaker: str) -> float:
    """How much a speaker's phrases count, so that people's go before model-written ones."""
    return _WORTH_OF_SIMULATED_PHRASE if speaker.startswith(SIMULATED) else 1.0


def descriptions_for_reader(language: str, corpora: Path) -> list[Phrase]:
    """Boyce's two-player games are left out, to measure how many descriptions are set aside."""
    held_out = boyce_pairs(corpora)
    return [
        tuple(spoken(example.tokens))
        for family in _SIMULATED_ROUNDS
        for example in training_examples(language, family, corpora, without_speakers=held_out)
    ]


def expected_words(corpora: Path, *, without_speakers: Collection[str] = ()) -> WordPairs:
    """What the built-in recogniser listens for: the English training text, and the replies."""
    descriptions = []
    for family in _SIMULATED_ROUNDS:
        examples = training_examples(
            "en", family, corpora, without_speakers=without_speakers, misheard=False
        )
        for example in examples:
            weight = 1 if _is_model_made(example, family) else _WEIGHT_OF_PEOPLE
            descriptions.append((spoken(example.tokens), weight))
    replies = [([reply], times) for reply, times in _REPLY_COUNTS.items()]
    return WordPairs.counted(descriptions + replies, least=_WEIGHT_OF_PEOPLE + 1)


def _is_model_made(example: Example, family: str) -> bool:
    """Whether a round gets the low weight. All that train the English pentomino model do."""
    return family == "pentomino" or example.speaker.startswith(SIMULATED)
