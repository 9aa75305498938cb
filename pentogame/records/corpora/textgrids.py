"""Reading the tiers of a Praat TextGrid."""

import codecs
import io
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pympi.Praat import TextGrid

from pentogame.errors import InputError
from pentogame.records.corpora.files import read_bytes, read_text


class Interval(NamedTuple):
    start: float
    end: float
    text: str

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


def within(intervals: list[Interval], span: Interval) -> list[Interval]:
    """Those whose middle lies in the span: boundaries on different tiers seldom quite agree."""
    first, stop = (bisect_left(intervals, t, key=lambda i: i.middle) for t in span[:2])
    return intervals[first:stop]


def read_tiers(path: Path, names: Sequence[str]) -> list[list[Interval]]:
    """The labelled intervals of each named tier, in order of time."""
    tiers = {tier.name.strip().lower(): tier for tier in _parse(path).tiers}
    wanted = []
    for name in names:
        tier = tiers.get(name.lower())
        if tier is None or tier.tier_type != "IntervalTier":
            raise InputError(
                f"{path}: it has no interval tier {name!r}. Is this the right corpus's folder?"
            )
        for number, (start, end, _) in enumerate(tier.intervals, 1):
            if end < start:
                raise InputError(f"{path}, tier {name}, interval {number}: ends before it starts")
        labelled = (Interval(a, b, text.strip()) for a, b, text in tier.intervals if text.strip())
        wanted.append(sorted(labelled, key=lambda interval: interval.middle))
    return wanted


def _parse(path: Path) -> TextGrid:
    # Praat itself saves a TextGrid with umlauts as UTF-16, and marks it so.
    wide = read_bytes(path).startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE))
    text = read_text(path, "utf-16" if wide else "utf-8-sig")
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) < 2 or "TextGrid" not in lines[1]:
        raise InputError(f"{path}, line 1: not a TextGrid in Praat's text format")
    lines.insert(2, "")  # the parser counts lines, and expects just this one to be empty
    grid = TextGrid(xmax=0)
    try:
        grid.from_file(io.BytesIO("\n".join(lines).encode()), "utf-8")
    except Exception as error:  # the parser raises whatever its failed match leads to
        place = "header"
        if grid.tiers:
            place = f"tier {grid.tiers[-1].name}, interval {len(grid.tiers[-1].intervals) + 1}"
        ended = isinstance(error, StopIteration)
        cause = "the file ends too soon" if ended else "a number or a quoted text is damaged"
        raise InputError(f"{path}, {place}: {cause}") from error
    return grid
