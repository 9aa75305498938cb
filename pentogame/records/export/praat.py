"""A sheet as a TextGrid in Praat's long text form."""

from collections.abc import Iterator

from pentogame.records.export.layout import PlacedInterval
from pentogame.records.export.sheets import Sheet
from pentogame.records.textgrids import escape_backslashes


def textgrid_bytes(sheet: Sheet) -> bytes:
    return "".join(f"{line}\n" for line in _lines(sheet)).encode(errors="replace")


def _lines(sheet: Sheet) -> Iterator[str]:
    yield from ('File type = "ooTextFile"', 'Object class = "TextGrid"', "")
    yield from ("xmin = 0", f"xmax = {sheet.seconds}", "tiers? <exists>")
    yield from (f"size = {len(sheet.tiers)}", "item []:")
    for number, (name, placed) in enumerate(sheet.tiers.items(), 1):
        intervals = list(_without_gaps(placed, sheet.seconds))
        yield f"    item [{number}]:"
        yield '        class = "IntervalTier"'
        yield f"        name = {_quoted(name)}"
        yield "        xmin = 0"
        yield f"        xmax = {sheet.seconds}"
        yield f"        intervals: size = {len(intervals)}"
        for index, (start, end, text) in enumerate(intervals, 1):
            yield f"        intervals [{index}]:"
            yield f"            xmin = {start}"
            yield f"            xmax = {end}"
            yield f"            text = {_quoted(text)}"


def _without_gaps(
    placed: list[PlacedInterval], seconds: float
) -> Iterator[tuple[float, float, str]]:
    """Yield the intervals with empty ones between them, since a Praat tier has no gaps."""
    now = 0.0
    for interval in placed:
        start = interval.start / 1000
        if start > now:
            yield now, start, ""
        # A recording seldom ends on a whole millisecond, and the rest is no interval of its own.
        now = seconds if interval.end == int(seconds * 1000) else interval.end / 1000
        yield start, now, interval.text
    if now < seconds:
        yield now, seconds, ""


def _quoted(text: str) -> str:
    return '"{}"'.format(escape_backslashes(text).replace("\0", "").replace('"', '""'))
