"""Finds the cues of negation, self-repair, landmarks and earlier rounds in a stream of words."""

from collections.abc import Iterable
from dataclasses import replace

from pentogame.resolve.default.contexts import ContextMarker
from pentogame.resolve.default.items import Item, Items
from pentogame.resolve.default.landmarks import LIKENESSES
from pentogame.words.language import Language, Phrase
from pentogame.words.tokens import FILLERS, PAUSE

_LONGEST_CUE = 6
_BOARD_WORD_WITHIN = 3
_LONGEST_NEGATION = 7
_REPEATS_WITHIN = 30
# What "and" means after "between". Models of format 1 know it only as two kinds of nearness.
_AND_AFTER = {"relations.between_two": "relations.opposite", "relations.between": "relations.near"}
_GRAMMAR_CUES = [f"grammar.{name}" for name in ("negation", "repair", "resume", "plain", "empty")]


class CueReader:
    """Groups words into items, and marks the cues among them.

    A new word may rewrite the last few items, as when "left" turns out to be "left of".
    """

    def __init__(self, language: Language) -> None:
        self.language = language
        self._marker = ContextMarker(language)
        self._spelt_out = {
            written: words.split("_") for (written,), words in language.table("spelt_out").items()
        }
        self._cues = {
            phrase: name
            for name, phrases in language.classes.items()
            if name in _GRAMMAR_CUES or name.startswith(("relations", "earlier"))
            for phrase in phrases
        }

    def read_all(self, tokens: Iterable[str]) -> Items:
        items: Items = ()
        for token in tokens:
            if not is_hesitation(token):
                items = self.read(items, token)
        return items

    def read(self, items: Items, word: str) -> Items:
        for part in self._spelt_out.get(word, (word,)):
            items = self._marker.mark(self._with_word(items, part))
        return items

    def _with_word(self, items: Items, word: str) -> Items:
        if self.language.has("grammar.board", [word]):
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
        if not cue and items:
            # Two cues can share a word: "same colour" and "colour as".
            last = items[-1]
            shared = (last.words[-1], word)
            overlapping = self._cues.get(shared, "")
            if last.earlier and overlapping.startswith("relations."):
                return self._extend((*items[:-1], replace(last, share=0.0)), shared, overlapping)
            if last.is_relation and overlapping.startswith("earlier."):
                cue = overlapping
        if self.language.has("grammar.contrast", [word]):
            items = _with_twin_meant(items)
        if cue == "grammar.empty":
            return (*items, replace(self._extend(items, words, "")[-1], share=0.0))
        if cue.startswith("earlier"):
            # It stands in its phrase as a word does, so it can be denied or be a landmark.
            item = self._extend(items, words, "")[-1]
            return (*items, replace(item, earlier=cue.partition(".")[2]))
        last_cue = items[-1].last_cue if items else ""
        if cue == "grammar.plain":
            cue = ""
        elif cue.startswith("relations_back"):
            opening = "relations.between_two" if cue.endswith("between_two") else "relations.near"
            items = self._with_landmark_opened(items, opening)
        elif last_cue in _AND_AFTER and self.language.has("grammar.and", words):
            cue = _AND_AFTER[last_cue]
        elif last_cue == "grammar.negation" and self.language.has("grammar.nor", words):
            cue = last_cue
        return self._extend(items, words, cue)

    def _with_landmark_opened(self, items: Items, cue: str) -> Items:
        """Make a recent "with" a cue, as only the end of "with a cross below it" shows it is."""
        for index in reversed(range(max(len(items) - _LONGEST_CUE, 0), len(items))):
            if items[index].cue or items[index].opens:
                break
            if self.language.has("grammar.with", items[index].words):
                opened = self._extend(items[:index], items[index].words, cue)
                for item in items[index + 1 :]:
                    opened = self._marker.mark(self._extend(opened, item.words, ""))
                return opened
        return items

    def _without_open_relation(self, items: Items) -> Items:
        """Make a recent relation cue plain words again: "left of the centre" has no landmark."""
        for index in reversed(range(max(len(items) - _BOARD_WORD_WITHIN, 0), len(items))):
            candidate = items[index]
            if candidate.cue.startswith("relations.") and candidate.relation not in LIKENESSES:
                words = [word for item in items[index:] for word in item.words]
                between = words[len(candidate.words) :]
                if not all(self.language.has("grammar.before_board", [w]) for w in between):
                    break
                items = items[:index]
                for word in words:
                    items = self._marker.mark(self._extend(items, (word,), ""))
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

        article = self.language.has("grammar.articles", words)
        tied = self.language.has("grammar.ties", last.words)
        new_phrase = article and not last.cue and not tied
        if last.last_cue != "grammar.negation":
            negated = False
        elif last.cue or (last.negated and tied):
            negated = True
        else:  # a bare "not red" covers one word, and "not the red one" its noun phrase
            goes_on = last.has_article or self.language.has("grammar.ties", words)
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


def _with_twin_meant(items: Items) -> Items:
    """In "same as last time, but lying down" the earlier piece is only the model for another."""
    recent = range(max(len(items) - _LONGEST_CUE, 0), len(items))
    for index in recent:
        item = items[index]
        if item.relation in ("same", "like"):
            item = replace(item, cue="relations.same_shape")
        elif item.earlier in ("last", "any") and not item.last_cue.startswith("relations."):
            item = replace(item, earlier="shape")
        else:
            continue
        return (*items[:index], item, *items[index + 1 :])
    return items


def is_hesitation(token: str) -> bool:
    return token == PAUSE or token in FILLERS
