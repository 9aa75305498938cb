"""CSV that a spreadsheet can open without running anything in it."""

import csv
import io
import re
from collections.abc import Iterable

_SIGN = r"[=+\-@＝＋－＠]"
# A spreadsheet set to another separator starts new cells at semicolons, tabs and line ends too.
_FORMULA_START = re.compile(rf'^(?=[\s"]*{_SIGN})|(?<=[;\t\r\n])(?=[ "]*{_SIGN})')
_NUMBER = re.compile(r"[+-]?([0-9]+([.,][0-9]+)?|\.[0-9]+)")


def harmless(cell: object) -> object:
    """Text that could be read as a formula gets an apostrophe. A plain number is none."""
    if not isinstance(cell, str) or _NUMBER.fullmatch(cell):
        return cell
    return _FORMULA_START.sub("'", cell)


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(harmless, row) for row in rows)
    return text.getvalue().encode(errors="replace")
