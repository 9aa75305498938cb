"""Counts the commonest phrases of a model's speakers. It holds no meanings."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from pentogame.describe.grammar import grammar_of
from pentogame.describe.parsing import LONGEST_NAME, TOPICS, Parser, Role, plain_stretches
from pentogame.describe.senses import Senses
from pentogame.resolve.base import Array
from pentogame.resolve.default.background import Background
from pentogame.resolve.examples import Example
from pentogame.words.language import Phrase

PHRASING_FORMAT = 1

_MOST_PER_ROLE = 600
_ROUNDS_PER_USE_NEEDED = 4000
_SAMPLED_TARGETS = 3000
# "Sitting" is a whole description between old partners, but "the sitting" is not.
_LEAST_SHARE_AS_NOUN = 0.15


class Chunk(BaseModel):
    """A phrase that can be said again, as it is stored in `phrasing.json`."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    role: Role
    words: Phrase = Field(min_length=1)
    gender: str = ""
    """A name's definite article."""
    detail: Phrase = ()
    """What follows a name, such as "with long ears"."""
    currency: float
    """The log of how many say the phrase. A speaker who keeps to a name for a shape counts once."""
    usual: float = 0.0
    """The phrase's score over all targets, as the log of the mean of the exponential."""
    apt: float = 0.0
    """The phrase's median score over the targets of which it was said."""


class Phrasing(BaseModel):
    format: int = PHRASING_FORMAT
    chunks: list[Chunk]


class _PhraseKey(NamedTuple):
    role: Role
    words: Phrase
    detail: Phrase = ()


@dataclass
class _PhraseUses:
    rounds: dict[object, int] = field(default_factory=dict)
    """For each use that counts, the index of the first round that shows it."""
    genders: Counter[str] = field(default_factory=Counter)
    """How often the phrase had each gender, where it was a whole noun phrase."""


def learn_phrasing(
    examples: Sequence[Example],
    background: Background,
    language: str,
    worth: Callable[[str], float] = lambda speaker: 1.0,
) -> Phrasing:
    """Collect the speakers' phrases. `worth` is how much one counts towards a name's currency."""
    senses = Senses(background)
    grammar = grammar_of(language)
    phrase_uses = _count_phrases(examples, Parser(senses, grammar))
    targets = np.array([_target_features(example, background) for example in examples])
    sample = targets[:: len(targets) // _SAMPLED_TARGETS + 1]
    # People who type may never use an article.
    has_nouns = sum(used.genders.total() for used in phrase_uses.values()) > len(examples) / 10
    habits_with: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for example in examples:
        for word in example.tokens:
            habits_with[word].add(_habit(example))
    chunks = []
    counts = Counter[Role]()
    for said, used in sorted(phrase_uses.items(), key=lambda item: -len(item[1].rounds)):
        uses = len(used.rounds)
        is_name = said.role == "name"
        if counts[said.role] == _MOST_PER_ROLE or uses < len(examples) // _ROUNDS_PER_USE_NEEDED:
            continue
        if is_name and has_nouns and used.genders.total() < _LEAST_SHARE_AS_NOUN * uses:
            continue
        counts[said.role] += 1
        weights = senses.weights(said.words + said.detail, TOPICS[said.role])
        gender = max(used.genders, key=used.genders.__getitem__, default=grammar.usual_article)
        currency = math.log(uses)
        if is_name:
            # Few say just "the one with no arms", but many have its words in what they say.
            telling = [word for word in said.words + said.detail if senses.topics(word)]
            needed = telling if said.detail and telling else said.words
            shapes = {_habit(examples[number])[1] for number in used.rounds.values()}
            habits = set.intersection(*(habits_with[word] for word in needed))
            support = math.fsum(worth(speaker) for speaker, shape in habits if shape in shapes)
            currency = (currency + 2 * math.log(support + 1e-3)) / 3
        chunks.append(
            Chunk(
                **said._asdict(),
                gender=gender if is_name else "",
                currency=round(currency, 2),
                usual=round(float(np.log(np.exp(sample @ weights, dtype=float).mean())), 2),
                apt=round(float(np.median(targets[list(used.rounds.values())] @ weights)), 2),
            )
        )
    return Phrasing(chunks=chunks)


def _target_features(example: Example, background: Background) -> Array:
    features: Array = background.space.of(example.scene)[example.scene.index(example.target)]
    return features


def _habit(example: Example) -> tuple[str, str]:
    """The speaker and the target's shape. All uses of a phrase within one habit count once."""
    return example.speaker, example.scene.piece(example.target).shape


def _count_phrases(examples: Sequence[Example], parser: Parser) -> dict[_PhraseKey, _PhraseUses]:
    phrase_uses: dict[_PhraseKey, _PhraseUses] = defaultdict(_PhraseUses)
    for number, example in enumerate(examples):
        habit = _habit(example)
        for stretch in plain_stretches(example.tokens, parser.senses):
            for said, gender in _chunks(stretch, parser):
                # A place counts in every round, and any other phrase once for each habit.
                use = number if said.role == "place" else habit
                phrase_uses[said].rounds.setdefault(use, number)
                if gender:
                    phrase_uses[said].genders[gender] += 1
    return phrase_uses


def _chunks(words: Phrase, parser: Parser) -> Iterator[tuple[_PhraseKey, str]]:
    """Yield each reusable phrase with its gender.

    A name must be complete: "the guy leaning" may have gone on "on a wall".
    """
    grammar = parser.grammar
    place = parser.final_place(words)
    if place:
        yield _PhraseKey("place", place), ""
    for phrase in parser.noun_phrases(words):
        name = phrase.name
        rest = phrase.rest
        if phrase.size and name:
            yield _PhraseKey("size", phrase.size), ""
        if phrase.colour and (phrase.article or not (rest or grammar.bare_endings)):
            yield _PhraseKey("colour", phrase.colour), ""
        if not (0 < len(name) <= LONGEST_NAME and grammar.is_noun(name[-1])):
            continue
        gender = grammar.articles[phrase.article] if grammar.is_plain(phrase.article) else ""
        role = parser.tail_role(rest)
        if role == "detail" and rest[0] in grammar.detail_openers:
            yield _PhraseKey("name", name, rest), gender
        elif role == "place" or not rest:
            yield _PhraseKey("name", name), "" if rest else gender
