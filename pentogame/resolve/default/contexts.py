"""Marks the words whose meaning depends on those around them: directions and ordinals.

"Left" is a place in "the bunny on the left", and part of the figure in "its ears point left".
A direction word is therefore marked with its context, and gets weights of its own for each.
"""

from dataclasses import replace

from pentogame.resolve.default.counting import MIDDLE, Count
from pentogame.resolve.default.items import Item, Items
from pentogame.resolve.default.landmarks import LIKENESSES
from pentogame.words.language import Language, Phrase

# The contexts that a word can open, and for how many items each lasts.
_REACH = {"facing": 4, "part": 6, "number": 6, "among": 8}
_FIGURE_REACH = 30
_LONGEST_PHRASE = 4
_COUNT_REACH = 6
_LINE_REACH = 12
_ENDS_OF_LINES = {"row": ("above", "middle", "below"), "column": ("left", "middle", "right")}


class ContextMarker:
    """With a language that lacks these word classes, it marks nothing."""

    def __init__(self, language: Language) -> None:
        self._language = language
        self._directions = language.table("directions")
        self._openers = language.table("contexts")
        self._ordinals = language.table("ordinals")
        self._numbers = language.table("numbers")
        self._lines = language.table("lines")
        self._sides = language.table("counted_from")

    def mark(self, items: Items) -> Items:
        """Mark the newest item, and any earlier one that it explains."""
        if not self._openers:
            return items
        marked = list(items)
        self._mark_direction(marked)
        self._mark_opener(marked)
        if not marked[-1].cue and not marked[-1].earlier:
            self._mark_count(marked)
        return tuple(marked)

    def _mark_direction(self, items: list[Item]) -> None:
        last = items[-1]
        direction = last.relation if last.is_relation else self._directions.get(last.words, "")
        if not direction or direction in LIKENESSES or direction == "opposite":
            return
        items[-1] = replace(last, direction=direction)
        already_used = False
        for distance, other in enumerate(reversed(items[-1 - _FIGURE_REACH : -1]), 1):
            if other.opens and distance <= _REACH[other.opens] and not already_used:
                words = other.words[-1:]
                if other.opens == "facing":
                    words += _latest_part(items[: len(items) - 1 - distance])
                items[-1] = replace(items[-1], context=other.opens, context_words=words)
                return
            if other.opens in ("part", "facing"):
                # In "arms up, on the left" the part has had its direction, and a place may follow.
                items[-1] = replace(items[-1], context="later")
                return
            if other.direction and other.context and distance > 1:
                already_used = True

    def _mark_opener(self, items: list[Item]) -> None:
        opens, _ = _ending(items, self._openers)
        if not opens:
            return
        items[-1] = replace(items[-1], opens=opens)
        if opens == "among":  # "the three" are pieces, and not squares
            items[-1] = replace(items[-1], context=opens)
        if opens not in ("part", "facing"):
            return
        # A direction can also stand before its part: "the left arm".
        for index in reversed(range(max(len(items) - 5, 0), len(items) - 1)):
            other = items[index]
            if other.direction and not other.cue:
                if other.context in ("", "later"):
                    part = items[-1].words[-1:]
                    items[index] = replace(other, context="before", context_words=part)
            elif not self._language.has("grammar.before_part", other.words):
                break

    def _mark_count(self, items: list[Item]) -> None:
        ordinal, length = _ending(items, self._ordinals)
        side, side_length = _ending(items, self._sides)
        line = self._lines.get(items[-1].words)
        if ordinal:
            if not _is_within_a_piece(items):
                _mute(items, length)  # "second" in "second to last"
                self._set_count(items, len(items) - 1, Count(int(ordinal)))
        elif line:
            self._count_lines(items, line)
        elif side:
            self._count_from(items, side, side_length)
        elif items[-1].words in self._numbers and len(items) > 1:
            self._count_by_number(items, int(self._numbers[items[-1].words]))

    def _set_count(self, items: list[Item], index: int, count: Count) -> None:
        lines = (self._lines.get(item.words) for item in reversed(items[-_LINE_REACH:]))
        within = next(filter(None, lines), "")
        items[index] = replace(
            items[index], count=count._replace(within=within), share=1.0, opens=""
        )

    def _count_lines(self, items: list[Item], line: str) -> None:
        """The line is counted in "third row", and counted within in "third in the top row"."""
        index = _latest_count(items)
        before = items[-2] if len(items) > 1 else Item(("^",))
        if not before.cue and not before.context and before.direction in _ENDS_OF_LINES[line]:
            edge = Count(1, before.direction, line)
            if before.direction == "middle":
                edge = Count(MIDDLE, of=line)
            items[-1] = replace(items[-1], count=edge)
        if index is None:
            return
        count = items[index].count
        assert count
        if index == len(items) - 2 and not count.of:
            items[index] = replace(items[index], count=Count(count.number, of=line))
            items[-1] = replace(items[-1], share=0.0)
            index = _latest_count(items[:index])
            count = None if index is None else items[index].count
        if index is not None and count and not count.of and not count.within:
            self._set_count(items, index, count)

    def _count_from(self, items: list[Item], side: str, length: int) -> None:
        index = _latest_count(items)
        before = len(items) - length - 1
        number = self._numbers.get(items[before].words) if before >= 0 else None
        follows_ordinal = index is not None and index >= before - 1
        may_count = length > 1 and not follows_ordinal and not _is_within_a_piece(items[:before])
        if number and may_count:  # "two from the left"
            index = before
            self._set_count(items, index, Count(int(number)))
        count = None if index is None else items[index].count
        if index is None or count is None or count.side:
            return
        if count.of == ("row" if side in ("left", "right") else "column"):
            return  # rows are not counted from the left, so this is a place
        items[index] = replace(items[index], count=count._replace(side=side))
        _mute(items, length)

    def _count_by_number(self, items: list[Item], number: int) -> None:
        """A number counts in "row three" and "number two", but not in "four in a row, one up"."""
        before = items[-2]
        earlier = items[-3] if len(items) > 2 else Item(("^",))
        line = self._lines.get(before.words)
        is_named_line = earlier.direction or self._language.has("grammar.articles", earlier.words)
        if line and before.share and not is_named_line and not before.opens:
            items[-1] = replace(items[-1], count=Count(number, of=line), share=1.0, opens="")
            items[-2] = replace(before, share=0.0)
            return
        # Without a row or column, "a number two" is a shape.
        names_line = any(item.words in self._lines for item in items[-_LINE_REACH:])
        if names_line and self._language.has("grammar.number", before.words):
            self._set_count(items, len(items) - 1, Count(number))


def _ending(items: list[Item], names: dict[Phrase, str]) -> tuple[str, int]:
    """The name of the longest phrase with which the items end, and its length in items."""
    found = ("", 0)
    words: Phrase = ()
    for length, item in enumerate(reversed(items[-_LONGEST_PHRASE:]), 1):
        words = item.words + words
        if words in names:
            found = (names[words], length)
    return found


def _mute(items: list[Item], length: int) -> None:
    """The last items are part of a count, and say nothing by themselves."""
    for index in range(len(items) - length, len(items)):
        items[index] = replace(items[index], share=0.0, count=None)


def _latest_part(items: list[Item]) -> Phrase:
    """The word for a part that has just been named and has no direction yet, if there is one."""
    for item in reversed(items[-_LONGEST_PHRASE:]):
        if item.opens == "part" or item.direction == "middle":  # "the corner points up"
            return item.words[-1:]
        if item.direction:
            break
    return ()


def _latest_count(items: list[Item]) -> int | None:
    indices = reversed(range(max(len(items) - _COUNT_REACH - 1, 0), len(items)))
    return next((index for index in indices if items[index].count), None)


def _is_within_a_piece(items: list[Item]) -> bool:
    """In "four stacked, with a bump on the second" an ordinal counts the piece's own squares."""
    return any(item.opens == "part" for item in items[-_LINE_REACH:])
