"""Reading a corpus's table, also after a spreadsheet has saved it again."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path

from pentogame.errors import InputError
from pentogame.records.files import read_text

_MAX_LINES_ABOVE_HEADER = 20

_COMMA_NUMBER = re.compile(r"\d+,\d+(E[-+]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
# What a spreadsheet saves in place of a text that it took for a formula, such as "-no, the other".
SPREADSHEET_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|WERT!|BEZUG!|DIV/0!)|(Err|Fehler):5\d\d")


@dataclass(frozen=True, slots=True)
class CorpusRow:
    """A table's row. Its methods read a cell, or raise an InputError that names place and cause."""

    where: str
    cells: dict[str, str]
    decimal_commas: frozenset[str]
    """The columns in which some number has a comma that cannot stand for thousands."""

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def error(self, column: str, expected: str) -> InputError:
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


def read_table(
    path: Path, columns: Sequence[str], may_be_spoilt: Sequence[str] = ()
) -> list[CorpusRow]:
    """Read the rows below the header that names these columns, in any order and letter case.

    A `SPREADSHEET_ERROR` is refused, except in the columns where the caller deals with it.
    """
    rows = list(_read_cells(path, columns, may_be_spoilt))
    commas = frozenset(
        column
        for _, cells in rows
        for column, cell in cells.items()
        if _COMMA_NUMBER.fullmatch(cell) and not _THOUSANDS.fullmatch(cell)
    )
    return [CorpusRow(where, cells, commas) for where, cells in rows]


def _read_cells(
    path: Path, columns: Sequence[str], may_be_spoilt: Sequence[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    lines = list(io.StringIO(unicodedata.normalize("NFC", read_text(path)), newline=""))
    header_index, delimiter, header = _find_header(lines, columns, path)
    places = {column: header.index(column.lower()) for column in columns}
    reader = csv.reader(lines[header_index + 1 :], delimiter=delimiter, skipinitialspace=True)
    while True:
        where = f"{path}, line {header_index + reader.line_num + 2}"
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            raise InputError(f"{where}: {error}. Is a quotation mark left open?") from error
        if not any(cells) or [cell.lower() for cell in cells] == header:
            continue
        if len(cells) < len(header) or any(cells[len(header) :]):
            raise InputError(f"{where}: {len(cells)} cells, but the header has {len(header)}")
        if any(line.count(delimiter) >= len(header) - 1 for line in _later_lines(cells)):
            raise InputError(f"{where}: a quotation mark left open swallows the next rows")
        wanted = {column: cells[place] for column, place in places.items()}
        for column, cell in wanted.items():
            if SPREADSHEET_ERROR.fullmatch(cell) and column not in may_be_spoilt:
                raise InputError(
                    f"{where}: {column} is {cell}, so a spreadsheet took it for a formula. "
                    "Put the text back from the original file."
                )
        yield where, wanted


def _later_lines(cells: list[str]) -> list[str]:
    """Return the lines after the first of each cell that has several."""
    return [line for cell in cells for line in cell.splitlines()[1:]]


def _find_header(
    lines: list[str], columns: Sequence[str], path: Path
) -> tuple[int, str, list[str]]:
    """Return the header's line index, the delimiter, and the column names in lower case."""
    fewest_missing = list(columns)
    closest_index = 0
    for header_index, line in enumerate(islice(lines, _MAX_LINES_ABOVE_HEADER + 1)):
        for delimiter in ",\t;|":
            header = [cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)]
            while header and not header[-1]:
                header.pop()
            missing = [column for column in columns if column.lower() not in header]
            if len(missing) < len(fewest_missing):
                fewest_missing = missing
                closest_index = header_index
            if missing:
                continue
            for column in columns:
                if header.count(column.lower()) > 1:
                    raise InputError(
                        f"{path}, line {header_index + 1}: two columns are called {column}"
                    )
            return header_index, delimiter, header
    raise InputError(
        f"{path}, line {closest_index + 1}: the header lacks {', '.join(fewest_missing)}"
    )
