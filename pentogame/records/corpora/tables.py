"""Reading a corpus's table, also after a spreadsheet has saved it again."""

import csv
import io
import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from pathlib import Path

from pentogame.errors import InputError
from pentogame.records.corpora.files import read_text

MAX_LINES_ABOVE_HEADER = 20


@dataclass(frozen=True, slots=True)
class Row:
    """Hands out its cells by column, or says where and why it cannot."""

    where: str
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def error(self, column: str, expected: str) -> InputError:
        return InputError(f"{self.where}: {column} is {self[column][:60]!r}, not {expected}")

    def name(self, column: str) -> str:
        if not self[column]:
            raise InputError(f"{self.where}: {column} is empty")
        return self[column]

    def number(self, column: str, high: float = 1e14) -> float:
        try:
            value = float(self[column])
        except ValueError:
            value = math.nan
        if not 0 <= value <= high:
            hint = " with a decimal point" if "," in self[column] else ""
            raise self.error(column, f"a number from 0 to {high:g}{hint}")
        return value

    def integer(self, column: str, high: int = 10**14) -> int:
        value = self.number(column, high=high)
        if not value.is_integer():
            raise self.error(column, "a whole number")
        if int(Decimal(self[column]).as_tuple().exponent) > 0:  # a spreadsheet's 1.49E+12
            raise self.error(column, "a whole number with all its digits")
        return int(value)

    def choice(self, column: str, options: Sequence[str]) -> str:
        for option in options:
            if self[column].lower() == option.lower():
                return option
        raise self.error(column, f"one of {', '.join(options)}")


def read_table(path: Path, columns: Sequence[str]) -> Iterator[Row]:
    """The rows below the header that names these columns, in any order and letter case."""
    lines = list(io.StringIO(unicodedata.normalize("NFC", read_text(path)), newline=""))
    above, delimiter, header = _find_header(lines, columns, path)
    places = {column: header.index(column.lower()) for column in columns}
    reader = csv.reader(lines[above + 1 :], delimiter=delimiter, skipinitialspace=True)
    while True:
        where = f"{path}, line {above + reader.line_num + 2}"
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
        yield Row(where, {column: cells[place] for column, place in places.items()})


def _later_lines(cells: list[str]) -> list[str]:
    return [line for cell in cells for line in cell.splitlines()[1:]]


def _find_header(
    lines: list[str], columns: Sequence[str], path: Path
) -> tuple[int, str, list[str]]:
    fewest_missing, best = list(columns), 0
    for above, line in enumerate(islice(lines, MAX_LINES_ABOVE_HEADER + 1)):
        for delimiter in ",\t;|":
            header = [cell.strip().strip('"').strip().lower() for cell in line.split(delimiter)]
            while header and not header[-1]:
                header.pop()
            missing = [column for column in columns if column.lower() not in header]
            if len(missing) < len(fewest_missing):
                fewest_missing, best = missing, above
            if missing:
                continue
            for column in columns:
                if header.count(column.lower()) > 1:
                    raise InputError(f"{path}, line {above + 1}: two columns are called {column}")
            return above, delimiter, header
    raise InputError(f"{path}, line {best + 1}: the header lacks {', '.join(fewest_missing)}")
