"""The units that resolvers hear: words, and one pause token per 333 ms of silence."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import regex

Speaker = Literal["speaker", "listener", "computer"]
"""Whose words they are: the player's, those of a corpus's second person, or the computer's."""

PAUSE = "<sil>"
PAUSE_SECONDS = 0.333
# A longer silence is no longer a hesitation: the speaker has stopped.
MAX_PAUSES_IN_A_ROW = 30
MAX_ROUND_TOKENS = 2000

VOICE = "<voice>"
"""Voiced sound in which no word was made out, such as a filler that the recogniser dropped."""
PRIVATE = "[private]"
"""Stands for words that must not be shared, and keeps their time."""
MARKS = frozenset({VOICE, PRIVATE})
"""Only a layer holds these. They are neither words nor silence, and no resolver hears them."""

FILLERS = frozenset({"uh", "uhm", "um", "umm", "er", "erm", "eh", "hm", "hmm", "äh", "ähm", "öhm"})
_GERMAN_WORDS_SPELT_LIKE_FILLERS = frozenset({"um", "er", "eh"})

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:'\p{L}+)?|\+")


@dataclass(frozen=True, slots=True)
class Token:
    """A word or a pause, with its place on the session's clock where that is known."""

    text: str
    start: float | None = None
    end: float | None = None
    estimated: bool = False
    """The times are a guess, because the source times only whole utterances."""


def split_words(text: str) -> list[str]:
    """Lower-case words without punctuation, so that typed and recognised text look alike."""
    return list(_WORD.findall(unicodedata.normalize("NFKC", text).lower().replace("’", "'")))


def spoken(tokens: Iterable[str]) -> list[str]:
    """The words alone, without the pauses and marks."""
    return [token for token in tokens if token != PAUSE and token not in MARKS]


def is_filler(word: str, language: str) -> bool:
    return word in FILLERS and not (language == "de" and word in _GERMAN_WORDS_SPELT_LIKE_FILLERS)


def without_outer_pauses(tokens: Sequence[str]) -> tuple[str, ...]:
    """Only a pause between words is a hesitation."""
    words = [index for index, token in enumerate(tokens) if token != PAUSE]
    return tuple(tokens[words[0] : words[-1] + 1]) if words else ()


def pauses_between(start: float, end: float) -> list[Token]:
    """One pause token for each full 333 ms of the silence from `start` to `end`."""
    count = min(int((end - start) / PAUSE_SECONDS + 1e-6), MAX_PAUSES_IN_A_ROW)
    edges = [round(start + index * PAUSE_SECONDS, 3) for index in range(count + 1)]
    return [Token(PAUSE, edges[index], edges[index + 1]) for index in range(count)]


def spread_over(words: list[str], start: float, end: float) -> list[Token]:
    """Estimate word times within an utterance, giving longer words more of it."""
    per_letter = (end - start) / max(sum(len(word) + 1 for word in words), 1)
    tokens = []
    for word in words:
        stop = start + per_letter * (len(word) + 1)
        tokens.append(Token(word, round(start, 3), round(stop, 3), estimated=True))
        start = stop
    return tokens
