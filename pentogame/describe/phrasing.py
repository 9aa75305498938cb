"""How a model's speakers put things: their commonest phrases, counted. It holds no meanings."""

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
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    role: Role
    words: Phrase = Field(min_length=1)
    gender: str = ""
    """A name's definite article."""
    detail: Phrase = ()
    """What follows a name, such as "with long ears"."""
    currency: float
    """The log of how many say it. A speaker who keeps to a name for a shape counts once."""
    usual: float = 0.0
    """The resolver's score for it over all targets, as the log of the mean of the exponential."""
    apt: float = 0.0
    """The median score over the targets of which it was said."""


class Phrasing(BaseModel):
    format: int = PHRASING_FORMAT
    chunks: list[Chunk]


class _Said(NamedTuple):
    role: Role
    words: Phrase
    detail: Phrase = ()


@dataclass
class _Tally:
    rounds: dict[object, int] = field(default_factory=dict)
    """The number of one round for each use that counts."""
    genders: Counter[str] = field(default_factory=Counter)
    """Of the uses as a whole noun phrase."""


def learn_phrasing(
    examples: Sequence[Example],
    background: Background,
    language: str,
    worth: Callable[[str], float] = lambda speaker: 1.0,
) -> Phrasing:
    """`worth` is how much a speaker counts towards a name's currency."""
    senses, grammar = Senses(background), grammar_of(language)
    tallies = _tallied(examples, Parser(senses, grammar))
    targets = np.array([background.space.of(e.scene)[e.scene.index(e.target)] for e in examples])
    sample = targets[:: len(targets) // _SAMPLED_TARGETS + 1]
    # People who type may never use an article.
    has_nouns = sum(tally.genders.total() for tally in tallies.values()) > len(examples) / 10
    habits_with: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for example in examples:
        for word in example.tokens:
            habits_with[word].add(_habit(example))
    chunks, counts = [], Counter[Role]()
    for said, tally in sorted(tallies.items(), key=lambda item: -len(item[1].rounds)):
        uses, is_name = len(tally.rounds), said.role == "name"
        if counts[said.role] == _MOST_PER_ROLE or uses < len(examples) // _ROUNDS_PER_USE_NEEDED:
            continue
        if is_name and has_nouns and tally.genders.total() < _LEAST_SHARE_AS_NOUN * uses:
            continue
        counts[said.role] += 1
        weights = senses.weights(said.words + said.detail, TOPICS[said.role])
        gender = max(tally.genders, key=tally.genders.__getitem__, default=grammar.usual_article)
        currency = math.log(uses)
        if is_name:
            # Few say just "the one with no arms", but many have its words in what they say.
            telling = [word for word in said.words + said.detail if senses.topics(word)]
            needed = telling if said.detail and telling else said.words
            shapes = {_habit(examples[number])[1] for number in tally.rounds.values()}
            habits = set.intersection(*(habits_with[word] for word in needed))
            support = math.fsum(worth(speaker) for speaker, shape in habits if shape in shapes)
            currency = (currency + 2 * math.log(support + 1e-3)) / 3
        chunks.append(
            Chunk(
                **said._asdict(),
                gender=gender if is_name else "",
                currency=round(currency, 2),
                usual=round(float(np.log(np.exp(sample @ weights, dtype=float).mean())), 2),
                apt=round(float(np.median(targets[list(tally.rounds.values())] @ weights)), 2),
            )
        )
    return Phrasing(chunks=chunks)


def _habit(example: Example) -> tuple[str, str]:
    return example.speaker, example.scene.piece(example.target).shape


def _tallied(examples: Sequence[Example], parser: Parser) -> dict[_Said, _Tally]:
    tallies: dict[_Said, _Tally] = defaultdict(_Tally)
    for number, example in enumerate(examples):
        habit = _habit(example)
        for stretch in plain_stretches(example.tokens, parser.senses):
            for said, gender in _chunks(stretch, parser):
                tallies[said].rounds.setdefault(number if said.role == "place" else habit, number)
                if gender:
                    tallies[said].genders[gender] += 1
    return tallies


def _chunks(words: Phrase, parser: Parser) -> Iterator[tuple[_Said, str]]:
    """Only phrases that run to the end: "the guy leaning" may have gone on "on a wall"."""
    grammar = parser.grammar
    if place := parser.final_place(words):
        yield _Said("place", place), ""
    for phrase in parser.noun_phrases(words):
        name, rest = phrase.name, phrase.rest
        if phrase.size and name:
            yield _Said("size", phrase.size), ""
        if phrase.colour and (phrase.article or not (rest or grammar.bare_endings)):
            yield _Said("colour", phrase.colour), ""
        if not (0 < len(name) <= LONGEST_NAME and grammar.is_noun(name[-1])):
            continue
        gender = grammar.articles[phrase.article] if grammar.is_plain(phrase.article) else ""
        role = parser.tail_role(rest)
        if role == "detail" and rest[0] in grammar.detail_openers:
            yield _Said("name", name, rest), gender
        elif role == "place" or not rest:
            yield _Said("name", name), "" if rest else gender
