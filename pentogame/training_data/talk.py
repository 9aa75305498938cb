"""Trains the reader of utterances on model-written talk, and on the resolvers' descriptions."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import groupby
from random import Random

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from pentogame.dialogue import reader
from pentogame.dialogue.reader import ACTS, ROLES, Features, Reader, Regression
from pentogame.locations import ASSETS
from pentogame.resolve.base import Array
from pentogame.words.language import Phrase, language_named
from pentogame.words.tokens import split_words
from pentogame.words.vectors import vectors_for

_SPAN = re.compile(r"\{(?P<description>[^}]*)\}|\[(?P<role>\w+) (?P<words>[^\]]*)\]|[^{\[]+")
_DESCRIPTIONS = 5000
_LONGEST_DESCRIPTION = 25
# Longer ones have chat in them, which must not be labelled as describing.
_LONGEST_PURE_DESCRIPTION = 9
_ASIDES_FOR_ROLES = 400
_DESCRIPTIONS_FOR_ROLES = 700
_JOINED_REPLIES = 1500
_LONGEST_OPENING = 3
_LEAST_COUNT = 2
_NICKNAMES = 900
_WORTH_OF_ONE_WORD = 4.0
_WORTH_OF_RECOMBINED = 0.3
_ANSWERS_FOR_ROLES = 1500


@dataclass(frozen=True)
class Utterance:
    act: str
    spans: tuple[tuple[str, Phrase], ...]
    """Runs of words, each with its role."""

    @property
    def words(self) -> list[str]:
        return reader.plain_words([word for _, words in self.spans for word in words])

    @property
    def roles(self) -> list[str]:
        return [role for role, words in self.spans for _ in words]


def written_talk(language: str) -> list[Utterance]:
    """The utterances in `assets/sources`. The top of each file explains its markup."""
    path = ASSETS / "sources" / f"talk-{language}.txt"
    utterances = []
    act = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("# "):
            act = line.removeprefix("# ")
        elif act and line.strip():
            utterances.append(Utterance(act, _spans(line)))
    return utterances


def _spans(line: str) -> tuple[tuple[str, Phrase], ...]:
    spans = []
    for match in _SPAN.finditer(line):
        if match["description"]:
            spans.append(("describes", tuple(split_words(match["description"]))))
        elif match["role"]:
            spans.append((match["role"], tuple(split_words(match["words"]))))
        else:
            spans.append(("chat", tuple(split_words(match[0]))))
    return tuple(span for span in spans if span[1])


def train_reader(language: str, descriptions: Sequence[Phrase]) -> Reader:
    """Every call gives the same reader."""
    random = Random(f"{language} talk")
    vectors = vectors_for(language)
    assert vectors
    written = written_talk(language)
    # A corpus's description is now and then a mere "okay".
    chat = {tuple(each.words) for each in written if each.act != "describe"}
    usable = sorted(
        {words for words in descriptions if 0 < len(words) <= _LONGEST_DESCRIPTION} - chat
    )
    sample = random.sample(usable, min(_DESCRIPTIONS, len(usable)))
    pure = [words for words in sample if len(words) <= _LONGEST_PURE_DESCRIPTION]
    sample += _nicknames(written, language, chat, random)
    recombined = _recombined(written, pure, random)
    worths = (
        [_worth(each) for each in written]
        + [_WORTH_OF_RECOMBINED] * len(recombined)
        + [1.0] * len(sample)
    )
    written += recombined

    utterances = written + [Utterance("describe", (("describes", words),)) for words in sample]
    acts = _fitted(
        [reader.utterance_features(each.words) for each in utterances],
        np.array([reader.utterance_vector(vectors.of(each.words)) for each in utterances]),
        [ACTS.index(each.act) for each in utterances],
        freedom=12.0,
        worths=worths,
    )

    bare = [each for each in written if set(each.roles) == {"chat"}]
    utterances = [each for each in written if set(each.roles) != {"chat"}]
    utterances += random.sample([each for each in bare if each.act == "aside"], _ASIDES_FOR_ROLES)
    utterances += random.sample([each for each in bare if each.act != "aside"], _ANSWERS_FOR_ROLES)
    for words in pure[:_DESCRIPTIONS_FOR_ROLES] + sample[-_NICKNAMES // 2 :]:
        utterances.append(Utterance("describe", (("describes", words),)))
    sentences = [each.words for each in utterances]
    roles = _fitted(
        [reader.word_features(words, i) for words in sentences for i in range(len(words))],
        np.vstack([reader.word_vectors(vectors.of(words)) for words in sentences]),
        [ROLES.index(role) for each in utterances for role in each.roles],
        freedom=0.7,
    )
    return Reader(acts, roles, vectors)


def _worth(utterance: Utterance) -> float:
    """People say "huh" and "okay" far more often than any long line, which is also written once."""
    return _WORTH_OF_ONE_WORD if len(utterance.words) == 1 else 1.0


def _nicknames(
    written: Sequence[Utterance], language: str, taken: Set[Phrase], random: Random
) -> list[Phrase]:
    """Any noun can be a piece's name, so the nouns of off-topic talk are used as names too."""
    articles = language_named(language).phrases("grammar.articles")
    phrases: set[Phrase] = set()
    for utterance in written:
        last_two = tuple(utterance.words[-2:])
        if utterance.act == "aside" and last_two[:1] in articles:
            phrases |= {last_two, last_two[1:]}
    names = sorted(phrases - taken - {()})
    return random.sample(names, min(_NICKNAMES, len(names)))


def _recombined(
    written: Sequence[Utterance], descriptions: Sequence[Phrase], random: Random
) -> list[Utterance]:
    """Each reply again with other spans of the same roles, and replies with another's opening."""
    by_role: dict[str, list[Phrase]] = defaultdict(list)
    for utterance in written:
        for role, words in utterance.spans:
            by_role[role].append(words)
    by_role["describes"] += descriptions[: len(by_role["describes"])]
    has_content = [each for each in written if set(each.roles) != {"chat"}]
    made = []
    for utterance in has_content:
        spans = tuple(
            (role, words if role == "chat" else random.choice(by_role[role]))
            for role, words in utterance.spans
        )
        made.append(Utterance(utterance.act, spans))
    bare = {
        act: [each for each in group if set(each.roles) == {"chat"}]
        for act, group in groupby(sorted(written, key=lambda u: u.act), lambda u: u.act)
    }
    short_yes = [each for each in bare["yes"] if len(each.words) <= _LONGEST_OPENING]
    corrections = [each for each in has_content if each.act == "no"]
    for _ in range(_JOINED_REPLIES):
        correction = random.choice(corrections)
        spans = correction.spans
        # Whatever it opens with, a reply that goes on to correct is a no.
        if random.random() < 0.25:
            opening = random.choice(short_yes)
            if spans[0][0] == "describes":
                continue
        else:
            opening = random.choice(bare["no"])
            spans = spans[1:] if spans[0][0] == "chat" else spans
        made.append(Utterance("no", opening.spans + spans))
    return made


def _fitted(
    features: list[Features],
    vectors: Array,
    labels: list[int],
    freedom: float,
    worths: list[float] | None = None,
) -> Regression:
    counts = Counter(name for each in features for name in each)
    vectorizer = DictVectorizer(dtype=np.float32)
    named = vectorizer.fit_transform(
        {name: value for name, value in each.items() if _is_kept(name, counts[name])}
        for each in features
    )
    columns = sparse.hstack([named, vectors], format="csr")
    regression = LogisticRegression(C=freedom, fit_intercept=False, max_iter=400, tol=1e-4)
    regression.fit(columns, labels, sample_weight=worths)
    rows = {name: row for row, name in enumerate(vectorizer.feature_names_)}
    return Regression(rows, regression.coef_.T.astype(np.float32))


def _is_kept(feature: str, count: int) -> bool:
    """A word counts even if it was written once, but a run of words or letters must recur."""
    return count >= _LEAST_COUNT or feature.startswith(("word ", "0 "))
