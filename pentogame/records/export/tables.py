"""Writes the CSV tables row by row, so that no session stays in memory."""

import csv
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pentogame.cells import harmless
from pentogame.records.export.chosen import Chosen
from pentogame.records.export.codebook import TABLES, codebook_rows
from pentogame.records.export.rows import rows_of

EXCEL_ROWS = 1_048_575


class Tables:
    def __init__(self, folder: Path, files: ExitStack) -> None:
        self.counts = Counter[str]()
        self._writers = {table: _open(folder / f"{table}.csv", files) for table in TABLES}
        for table, columns in TABLES.items():
            self._writers[table].writerow(columns)
        _open(folder / "codebook.csv", files).writerows(codebook_rows())

    def add(self, session: Chosen) -> None:
        for table, row in rows_of(session):
            row["session"] = session.name
            self._writers[table].writerow(_cell(row[column]) for column in TABLES[table])
            self.counts[table] += 1


def _open(path: Path, files: ExitStack) -> Any:
    # Without the byte order mark, Excel garbles every umlaut.
    file = path.open("x", encoding="utf-8-sig", errors="replace", newline="")
    return csv.writer(files.enter_context(file))


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"  # the one spelling that R, pandas and Excel all know
    if isinstance(value, float):
        return float(f"{value:.12g}")  # without the dust that subtraction leaves
    return harmless(value)
