"""How a model's speakers put things: their commonest phrases, counted. It holds no meanings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from scipy.special import logsumexp

from pentogame.describe.grammar import grammar_of
from pentogame.describe.parsing import LONGEST_NAME, TOPICS, Parser, Role, plain_stretches
from pentogame.describe.senses import Senses
from pentogame.resolve.default.background import Background
from pentogame.resolve.examples import Example
from pentogame.words.language import Phrase

PHRASING_FORMAT = 1

_MOST_PER_ROLE = 400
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
    uses: int = Field(1, gt=0)
    """A speaker who keeps to a name for a shape counts once."""
    usual: float = 0.0
    """The resolver's score for it over all targets, as the log of the mean of the exponential."""
    apt: float = 0.0
    """The median score over the targets of which it was said."""


class Phrasing(BaseModel):
    format: int = PHRASING_FORMAT
    chunks: list[Chunk]


@dataclass
class _Tally:
    rounds: dict[object, int] = field(default_factory=dict)
    """The number of one round for each use that counts."""
    genders: Counter[str] = field(default_factory=Counter)
    """Of the uses as a whole noun phrase."""


def learn_phrasing(examples: Sequence[Example], background: Background, language: str) -> Phrasing:
    senses, grammar = Senses(background), grammar_of(language)
    tallies = _tallied(examples, Parser(senses, grammar))
    targets = np.array([background.space.of(e.scene)[e.scene.index(e.target)] for e in examples])
    sample = targets[:: len(targets) // _SAMPLED_TARGETS + 1]
    # People who type may never use an article.
    has_nouns = sum(tally.genders.total() for tally in tallies.values()) > len(examples) / 10
    chunks, counts = [], Counter[Role]()
    for (role, words), tally in sorted(tallies.items(), key=lambda item: -len(item[1].rounds)):
        uses = len(tally.rounds)
        if counts[role] == _MOST_PER_ROLE or uses < len(examples) // _ROUNDS_PER_USE_NEEDED:
            continue
        if role == "name" and has_nouns and tally.genders.total() < _LEAST_SHARE_AS_NOUN * uses:
            continue
        counts[role] += 1
        weights = senses.weights(words, TOPICS[role])
        gender = max(tally.genders, key=tally.genders.__getitem__, default=grammar.usual_article)
        chunks.append(
            Chunk(
                role=role,
                words=words,
                gender=gender if role == "name" else "",
                uses=uses,
                usual=round(float(logsumexp(sample @ weights, b=1 / len(sample))), 2),
                apt=round(float(np.median(targets[list(tally.rounds.values())] @ weights)), 2),
            )
        )
    return Phrasing(chunks=chunks)


def _tallied(examples: Sequence[Example], parser: Parser) -> dict[tuple[Role, Phrase], _Tally]:
    tallies: dict[tuple[Role, Phrase], _Tally] = defaultdict(_Tally)
    for number, example in enumerate(examples):
        shape = example.scene.piece(example.target).shape
        for stretch in plain_stretches(example.tokens, parser.senses):
            for role, words, gender in _chunks(stretch, parser):
                tally = tallies[role, words]
                tally.rounds.setdefault(
                    number if role == "place" else (example.speaker, shape), number
                )
                if gender:
                    tally.genders[gender] += 1
    return tallies


def _chunks(words: Phrase, parser: Parser) -> Iterator[tuple[Role, Phrase, str]]:
    """Only phrases that run to the end: "the guy leaning" may have gone on "on a wall"."""
    grammar = parser.grammar
    if place := parser.final_place(words):
        yield "place", place, ""
    for phrase in parser.noun_phrases(words):
        if phrase.size and phrase.name:
            yield "size", phrase.size, ""
        if phrase.colour and (phrase.article or not (phrase.rest or grammar.bare_endings)):
            yield "colour", phrase.colour, ""
        role = parser.tail_role(phrase.rest)
        has_detail = role == "detail" and phrase.rest[0] in grammar.detail_openers
        if has_detail:
            yield "detail", phrase.rest, ""
        if 0 < len(phrase.name) <= LONGEST_NAME and (role or not phrase.rest):
            is_noun = grammar.is_plain(phrase.article) and not phrase.rest
            yield "name", phrase.name, grammar.articles[phrase.article] if is_noun else ""
