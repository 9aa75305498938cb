"""`names.csv` in a folder of pictures: a few names that people would give each picture."""

import re
from collections.abc import Collection
from pathlib import Path

from pentogame.cells import read_sheet

TABLE_NAME = "names.csv"
MAX_NAMES = 50
MAX_NAME_LENGTH = 200

_BETWEEN_NAMES = re.compile(r"[,;|/\r\n、，；]")

Aliases = dict[str, tuple[str, ...]]


def read_aliases(
    path: Path, figures: Collection[str], suffixes: Collection[str]
) -> tuple[bytes, Aliases]:
    """The file's bytes, and the names of each figure that has some.

    A row may give its picture with one of the `suffixes`. Every column whose heading begins with
    "name" holds names.
    """
    sheet = read_sheet(path, ["picture", "names"])
    columns = [column for column in sheet.columns if column.startswith("name")]
    by_key = {figure.strip().casefold(): figure for figure in figures}
    aliases: Aliases = {}
    for row in sheet.rows:
        key = row.name("picture").casefold()
        stem, _, ending = key.rpartition(".")
        if key not in by_key and f".{ending}" in suffixes:
            key = stem.strip()
        if key not in by_key:
            raise row.fault("picture", f"the folder has no picture called {row['picture'][:60]!r}")
        figure = by_key[key]
        given = [name.strip() for column in columns for name in _BETWEEN_NAMES.split(row[column])]
        names = tuple(dict.fromkeys([*aliases.get(figure, ()), *filter(None, given)]))
        if len(names) > MAX_NAMES or any(len(name) > MAX_NAME_LENGTH for name in names):
            limit = f"{MAX_NAMES} names of {MAX_NAME_LENGTH} characters"
            raise row.fault("names", f"a picture may have {limit} at most")
        if names:
            aliases[figure] = names
    return sheet.content, dict(sorted(aliases.items()))
