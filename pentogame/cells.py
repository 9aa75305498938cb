"""Reading tables as spreadsheets save them, and writing CSV in which they run nothing."""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path

from pentogame.errors import InputError
from pentogame.storage import decoded, read_bytes, read_text

MAX_SHEET_BYTES = 5_000_000
_MAX_LINES_ABOVE_HEADER = 20

_COMMA_NUMBER = re.compile(r"\d+,\d+(E[-+]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
# What a spreadsheet saves in place of a text that it took for a formula, such as "-no, the other".
SPREADSHEET_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|WERT!|BEZUG!|DIV/0!)|(Err|Fehler):5\d\d")
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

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


@dataclass(frozen=True, slots=True)
class Row:
    """A table's row. Its methods read a cell, or raise an InputError that names place and cause."""

    where: str
    cells: dict[str, str]
    decimal_commas: frozenset[str]
    """The columns in which some number has a comma that cannot stand for thousands."""
    position: int | None = None
    """In a sheet, its number as a spreadsheet shows it. A corpus's rows go by their lines."""

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def get(self, column: str) -> str:
        """The cell of an optional column, or "" if the table has no such column."""
        return self.cells.get(column, "")

    def fault(self, column: str, cause: object) -> InputError:
        return InputError(f"{self.where}, column {column}: {cause}")

    def error(self, column: str, expected: str) -> InputError:
        if self.position is not None:
            return self.fault(column, f"it is {self[column][:60]!r}, not {expected}")
        return InputError(f"{self.where}: {column} is {self[column][:60]!r}, not {expected}")

    def name(self, column: str) -> str:
        if not self[column]:
            raise InputError(f"{self.where}: {column} is empty")
        return self[column]

    def number(self, column: str, high: float = 1e14, low: float = 0) -> float:
        try:
            value = float(self._with_point(column))
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            hint = " with a decimal point" if "," in self[column] else ""
            limits = f" from {low:g} to {high:g}" if math.isfinite(high) else ""
            raise self.error(column, f"a number{limits}{hint}")
        return value

    def integer(self, column: str, high: int = 10**14) -> int:
        value = self.number(column, high=high)
        if not value.is_integer():
            raise self.error(column, "a whole number")
        exponent = int(Decimal(self._with_point(column)).as_tuple().exponent)
        if exponent > 0:  # a spreadsheet has rounded it, as in 1.49E+12
            raise self.error(column, "a whole number with all its digits")
        return int(value)

    def choice(self, column: str, options: Sequence[str]) -> str:
        for option in options:
            if self[column].lower() == option.lower():
                return option
        raise self.error(column, f"one of {', '.join(options)}")

    def _with_point(self, column: str) -> str:
        if column not in self.decimal_commas:
            return self[column]
        if "." in self[column]:
            raise self.error(column, "a number with a decimal comma, as others in its column")
        return self[column].replace(",", ".")


@dataclass(frozen=True)
class Sheet:
    """A table that a user made, with all of its columns."""

    content: bytes
    columns: dict[str, str]
    """Each heading as it was typed, by its lower case, which is its key in the rows."""
    rows: list[Row]


@dataclass(frozen=True)
class _Header:
    index: int
    """Of its line."""
    delimiter: str
    headings: list[str]

    @property
    def keys(self) -> list[str]:
        return [heading.lower() for heading in self.headings]


def read_table(
    path: Path,
    columns: Sequence[str],
    may_be_spoilt: Sequence[str] = (),
    optional: Sequence[str] = (),
) -> list[Row]:
    """Read a corpus's rows below the header that names these columns, in any order and letter case.

    A `SPREADSHEET_ERROR` is refused, except in the columns where the caller deals with it.
    """
    lines = _lines(read_text(path))
    header = _find_header(lines, columns, path)
    present = [*columns, *(column for column in optional if column.lower() in header.keys)]
    _check_unique(header, present, path)
    places = {column: header.keys.index(column.lower()) for column in present}
    rows = []
    for where, _, cells in _records(lines, header, path, by_row=False):
        wanted = {column: cells[place] for column, place in places.items()}
        for column, cell in wanted.items():
            if SPREADSHEET_ERROR.fullmatch(cell) and column not in may_be_spoilt:
                raise InputError(
                    f"{where}: {column} is {cell}, so a spreadsheet took it for a formula. "
                    "Put the text back from the original file."
                )
        rows.append((where, wanted))
    commas = _decimal_commas(cells for _, cells in rows)
    return [Row(where, cells, commas) for where, cells in rows]


def read_sheet(path: Path, required: Sequence[str]) -> Sheet:
    """Read every column below the header that names the required ones."""
    content = read_bytes(path, MAX_SHEET_BYTES)
    if content.startswith(_WORKBOOK_STARTS):
        raise InputError(f"{path}: it is a workbook. Save it as “CSV UTF-8”.")
    lines = _lines(decoded(content, path))
    header = _find_header(lines, required, path)
    keys = header.keys
    _check_unique(header, filter(None, keys), path)
    records = []
    for where, position, cells in _records(lines, header, path, by_row=True):
        for place, (key, cell) in enumerate(zip(keys, cells, strict=False)):
            if cell and place and not key:  # R and pandas number the rows in a nameless first one
                raise InputError(f"{where}, column {place + 1}: the column has no heading")
            if SPREADSHEET_ERROR.fullmatch(cell):
                cause = f"it is {cell}, so a spreadsheet took it for a formula. Type it again."
                raise InputError(f"{where}, column {key}: {cause}")
        named = {key: cell for key, cell in zip(keys, cells, strict=False) if key}
        records.append((where, position, named))
    commas = _decimal_commas(cells for _, _, cells in records)
    rows = [Row(where, cells, commas, position) for where, position, cells in records]
    return Sheet(content, {name.lower(): name for name in header.headings if name}, rows)


def _lines(text: str) -> list[str]:
    return list(io.StringIO(unicodedata.normalize("NFC", text), newline=""))


def _decimal_commas(rows: Iterable[dict[str, str]]) -> frozenset[str]:
    return frozenset(
        column
        for cells in rows
        for column, cell in cells.items()
        if _COMMA_NUMBER.fullmatch(cell) and not _THOUSANDS.fullmatch(cell)
    )


def _records(
    lines: list[str], header: _Header, path: Path, by_row: bool
) -> Iterator[tuple[str, int, list[str]]]:
    """Yield the place, number and cells of each row that holds data."""
    keys = header.keys
    delimiter = header.delimiter
    reader = csv.reader(lines[header.index + 1 :], delimiter=delimiter, skipinitialspace=True)
    position = header.index + 1
    while True:
        position += 1
        line = header.index + reader.line_num + 2
        where = f"{path}, row {position}" if by_row else f"{path}, line {line}"
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            raise InputError(f"{where}: {error}. Is a quotation mark left open?") from error
        if not any(cells) or [cell.lower() for cell in cells] == keys:
            continue
        if len(cells) < len(keys) or any(cells[len(keys) :]):
            advice = ""
            if by_row and len(cells) < len(keys):
                advice = f". It ends before the column {keys[len(cells)]}"
            elif by_row:
                advice = f". Put a cell that holds {delimiter!r} in double quotes"
            raise InputError(f"{where}: {len(cells)} cells, but the header has {len(keys)}{advice}")
        if any(later.count(delimiter) >= len(keys) - 1 for later in _later_lines(cells)):
            raise InputError(f"{where}: a quotation mark left open swallows the next rows")
        yield where, position, cells


def _later_lines(cells: list[str]) -> list[str]:
    """Return the lines after the first of each cell that has several."""
    return [line for cell in cells for line in cell.splitlines()[1:]]


def _find_header(lines: list[str], columns: Sequence[str], path: Path) -> _Header:
    fewest_missing = list(columns)
    closest_index = 0
    for index, line in enumerate(islice(lines, _MAX_LINES_ABOVE_HEADER + 1)):
        for delimiter in ",\t;|":
            header = _Header(index, delimiter, _headings(line, delimiter))
            missing = [column for column in columns if column.lower() not in header.keys]
            if not missing:
                _check_unique(header, columns, path)
                return header
            if len(missing) < len(fewest_missing):
                fewest_missing = missing
                closest_index = index
    raise InputError(
        f"{path}, line {closest_index + 1}: the header lacks {', '.join(fewest_missing)}"
    )


def _headings(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []
    headings = [cell.strip() for cell in cells]
    while headings and not headings[-1]:
        headings.pop()
    return headings


def _check_unique(header: _Header, columns: Iterable[str], path: Path) -> None:
    counts = Counter(header.keys)
    for column in columns:
        if counts[column.lower()] > 1:
            raise InputError(f"{path}, line {header.index + 1}: two columns are called {column}")
