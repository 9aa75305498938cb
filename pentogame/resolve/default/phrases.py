"""Finds the cues of negation, self-repair and landmarks in a stream of words."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pentogame.words.language import Language, Phrase
from pentogame.words.tokens import FILLERS, PAUSE

_LONGEST_CUE = 6
_BOARD_WORD_WITHIN = 3
_LONGEST_NEGATION = 7
_REPEATS_WITHIN = 30
_GRAMMAR_CUES = [f"grammar.{name}" for name in ("negation", "repair", "resume", "plain", "empty")]


@dataclass(frozen=True, slots=True)
class Item:
    """One word, or the words of one cue, with its place in the phrase."""

    words: Phrase
    cue: str = ""
    """The cue's class in the language file, such as `relations.left`."""
    previous: str = "^"
    share: float = 1.0
    """A word that is said again within a phrase tells less each time."""
    negated: bool = False
    new_phrase: bool = False
    """Whether it starts a new noun phrase, which probably returns from a landmark to the target."""
    since_cue: int = 99
    """The number of items since the last cue; large if there has been none."""
    last_cue: str = ""
    has_article: bool = False

    @property
    def is_relation(self) -> bool:
        return self.cue.startswith("relations")


Items = tuple[Item, ...]


class CueReader:
    """Groups words into items, and marks the cues among them.

    A new word may rewrite the last few items, as when "left" turns out to be "left of".
    """

    def __init__(self, language: Language) -> None:
        self._language = language
        self._cues = {
            phrase: name
            for name, phrases in language.classes.items()
            if name in _GRAMMAR_CUES or name.startswith("relations")
            for phrase in phrases
        }

    def read_all(self, tokens: Iterable[str]) -> Items:
        items: Items = ()
        for token in tokens:
            if not is_hesitation(token):
                items = self.read(items, token)
        return items

    def read(self, items: Items, word: str) -> Items:
        if self._language.has("grammar.board", [word]):
            items = self._without_open_relation(items)
        phrase: Phrase = (word,)
        start = len(items)
        words = phrase
        for index in reversed(range(max(len(items) - _LONGEST_CUE + 1, 0), len(items))):
            phrase = items[index].words + phrase
            if phrase in self._cues:
                start = index
                words = phrase
        cue = self._cues.get(words, "")
        items = items[:start]
        if cue == "grammar.empty":
            return (*items, replace(self._extend(items, words, "")[-1], share=0.0))
        after_between = bool(items) and items[-1].last_cue == "relations.between"
        if cue == "grammar.plain":
            cue = ""
        elif cue.startswith("relations_back"):
            items = self._with_landmark_opened(items)
        elif after_between and self._language.has("grammar.and", words):
            cue = "relations.near"
        return self._extend(items, words, cue)

    def _with_landmark_opened(self, items: Items) -> Items:
        """Make a recent "with" a cue, as only the end of "with a cross below it" shows it is."""
        for index in reversed(range(max(len(items) - _LONGEST_CUE, 0), len(items))):
            if items[index].cue:
                break
            if self._language.has("grammar.with", items[index].words):
                opened = self._extend(items[:index], items[index].words, "relations.near")
                for item in items[index + 1 :]:
                    opened = self._extend(opened, item.words, "")
                return opened
        return items

    def _without_open_relation(self, items: Items) -> Items:
        """Make a recent relation cue plain words again: "left of the centre" has no landmark."""
        for index in reversed(range(max(len(items) - _BOARD_WORD_WITHIN, 0), len(items))):
            if items[index].cue.startswith("relations."):
                words = [word for item in items[index:] for word in item.words]
                between = words[len(items[index].words) :]
                if not all(self._language.has("grammar.before_board", [w]) for w in between):
                    break
                items = items[:index]
                for word in words:
                    items = self._extend(items, (word,), "")
                break
        return items

    def _extend(self, items: Items, words: Phrase, cue: str) -> Items:
        last = items[-1] if items else Item(("^",))
        previous = last.words[-1]
        if cue:
            negated = cue.startswith("relations") and (
                last.negated or last.cue == "grammar.negation"
            )
            item = Item(
                words,
                cue,
                previous,
                negated=negated,
                new_phrase=cue == "grammar.resume",
                since_cue=0,
                last_cue=cue,
            )
            return (*items, item)

        article = self._language.has("grammar.articles", words)
        tied = self._language.has("grammar.ties", last.words)
        new_phrase = article and not last.cue and not tied
        if last.last_cue != "grammar.negation":
            negated = False
        elif last.cue or (last.negated and tied):
            negated = True
        else:  # a bare "not red" covers one word, and "not the red one" its noun phrase
            goes_on = last.has_article or self._language.has("grammar.ties", words)
            negated = last.negated and goes_on and not new_phrase
        recent = items[len(items) - min(last.since_cue, _REPEATS_WITHIN, len(items)) :]
        item = Item(
            words,
            previous=previous,
            share=1 / (1 + sum(other.words == words for other in recent)),
            negated=negated and last.since_cue < _LONGEST_NEGATION,
            new_phrase=new_phrase,
            since_cue=last.since_cue + 1,
            last_cue=last.last_cue,
            has_article=article or last.has_article,
        )
        return (*items, item)


def is_hesitation(token: str) -> bool:
    return token == PAUSE or token in FILLERS
