"""Reading the tiers of a Praat TextGrid, and Praat's backslash trigraphs."""

import codecs
import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pentogame.errors import InputError
from pentogame.locations import ASSETS
from pentogame.storage import read_bytes, read_text

_TRIGRAPH = re.compile(r"\\(..)", re.DOTALL)

MAX_SECONDS = 1e10

# Praat's long and short forms hold the same quoted texts and numbers, and all else is comment.
# The libraries go by lines, and so misread signs, exponents and texts of several lines.
_VALUE = re.compile(
    r'"(?:[^"]++|"")*+"?|![^\n]*+|\[[^\]\n]{0,20}\]|=\s*+[^\s"]++|[-+\d][^\s"]*+|\w++'
)
_MORE_ON_THE_LINE = re.compile(r"[ \t]*+([^\s!].*)")


def from_trigraphs(text: str) -> str:
    """Convert trigraphs as Praat's "Convert to Unicode" does, leaving unknown ones alone."""
    return _TRIGRAPH.sub(lambda found: _characters().get(found[1], found[0]), text)


def escape_backslashes(text: str) -> str:
    """Escape backslashes, so that Praat shows them and does not read them as trigraphs."""
    return text.replace("\\", "\\bs")


@cache
def _characters() -> dict[str, str]:
    """Return the character that Praat 6.1.38 shows for each pair after a backslash."""
    return dict(json.loads((ASSETS / "praat-trigraphs.json").read_bytes()))


class Interval(NamedTuple):
    start: float
    end: float
    text: str

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


class Tier(NamedTuple):
    name: str
    intervals: list[Interval]
    points: bool = False


def within(intervals: list[Interval], span: Interval) -> list[Interval]:
    """Return the intervals whose middle lies in the span, as tiers' boundaries seldom agree."""
    first = bisect_left(intervals, span.start, key=lambda interval: interval.middle)
    stop = bisect_left(intervals, span.end, key=lambda interval: interval.middle)
    return intervals[first:stop]


def read_tiers(path: Path, names: Sequence[str]) -> list[list[Interval]]:
    """Return the labelled intervals of each named tier, in order of time."""
    tiers = {tier.name.strip().lower(): tier for tier in read_textgrid(path)}
    wanted = []
    for name in names:
        tier = tiers.get(name.lower())
        if tier is None or tier.points:
            raise InputError(
                f"{path}: it has no interval tier {name!r}. Is this the right corpus's folder?"
            )
        wanted.append(labelled(tier, path))
    return wanted


def labelled(tier: Tier, path: Path) -> list[Interval]:
    """Return the intervals that hold a text, in order of time."""
    for number, (start, end, _) in enumerate(tier.intervals, 1):
        if end < start:
            raise InputError(f"{path}, tier {tier.name}, interval {number}: ends before it starts")
    found = (
        Interval(start, end, text.strip()) for start, end, text in tier.intervals if text.strip()
    )
    return sorted(found, key=lambda interval: interval.middle)


def read_textgrid(path: Path) -> list[Tier]:
    values = _values(path)
    tiers: list[Tier] = []
    try:
        _number(values)  # the file's start
        _number(values)  # the file's end
        tier_count = int(_number(values))
        for _ in range(tier_count):
            kind = _text(values)
            if kind not in ("IntervalTier", "TextTier"):
                raise ValueError
            tier = Tier(_text(values), [], points=kind == "TextTier")
            tiers.append(tier)
            _number(values)  # the tier's start
            _number(values)  # the tier's end
            interval_count = int(_number(values))
            for _ in range(interval_count):
                start = _number(values)
                end = start if tier.points else _number(values)
                tier.intervals.append(Interval(start, end, _text(values)))
        if next(values, None) is not None:
            raise InputError(f"{path}: it holds more tiers or intervals than its `size` lines say")
    except (StopIteration, ValueError) as error:
        place = "header"
        if tiers:
            place = f"tier {tiers[-1].name[:60]}, interval {len(tiers[-1].intervals) + 1}"
        ended = isinstance(error, StopIteration)
        cause = "the file ends too soon" if ended else "a number or a quoted text is damaged"
        raise InputError(f"{path}, {place}: {cause}") from error
    return tiers


def _values(path: Path) -> Iterator[str]:
    """Return the file's numbers and quoted texts, after its two header lines."""
    content = read_bytes(path)
    if content.startswith(b"ooBinaryFile"):
        raise InputError(f"{path}: a binary TextGrid. In Praat, choose Save > Save as text file.")
    # Praat itself saves a TextGrid with umlauts as UTF-16, and marks it so.
    is_utf16 = content.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE))
    text = read_text(path, "utf-16" if is_utf16 else "utf-8-sig")
    found = _lexemes(re.sub("\r\n?", "\n", text), path)
    values = (value.lstrip("= \t\n") for value in found if value[0] in '"=+-0123456789')
    if not next(values, "").startswith('"ooTextFile') or next(values, "") != '"TextGrid"':
        raise InputError(f"{path}, line 1: not a TextGrid in Praat's text format")
    return values


def _lexemes(text: str, path: Path) -> Iterator[str]:
    for match in _VALUE.finditer(text):
        is_label = text.endswith('text = "', 0, match.start() + 1)
        # Words typed after a label's closing quote would pass for a comment, and be lost.
        if is_label and (stray := _MORE_ON_THE_LINE.match(text, match.end())):
            line = text.count("\n", 0, match.start()) + 1
            raise InputError(
                f"{path}, line {line}: {stray[1][:40]!r} stands after the closing quotation mark. "
                'Put a text between two, and write one within it as "".'
            )
        yield match[0]


def _number(values: Iterator[str]) -> float:
    number = float(next(values))
    if not abs(number) < MAX_SECONDS:
        raise ValueError
    return number


def _text(values: Iterator[str]) -> str:
    value = next(values)
    if not value.startswith('"'):
        raise ValueError
    if value.count('"') % 2:
        raise StopIteration
    return from_trigraphs(value[1:-1].replace('""', '"'))
