"""Reads a trial list, and refuses a mistake with its row, column and cause."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path

from pentogame.cells import Row, Sheet, read_sheet
from pentogame.errors import InputError
from pentogame.game.events import Stimulus
from pentogame.scene.boards import BOARDS
from pentogame.scene.figures import MAX_ON_BOARD
from pentogame.scene.pieces import Piece
from pentogame.study.design import MAX_FIXATION, MAX_PREVIEW, MAX_TRIALS, Study
from pentogame.study.lists import random_for
from pentogame.study.trial_list.pieces import (
    Cell,
    NamedPiece,
    PieceNames,
    grid_cell,
    place_as_told,
    place_at_random,
)
from pentogame.study.trial_list.rows import PRACTICE_BLOCK, ListedTrial, TrialList
from pentogame.study.values import MAX_DELAY, nearest, path_from

COLUMNS = (
    "target",
    "pieces",
    "list",
    "block",
    "condition",
    "places",
    "practice",
    "delay",
    "wrong_pick",
    "description",
    "sound",
    "fixation",
    "preview",
)
MAX_ROWS = 20_000
MAX_LISTS = 100
_MAX_OWN_COLUMNS = 100
_LONGEST_CELLS = {"block": 100, "condition": 100, "description": 500}
_LONGEST_OWN_CELL = 1000
_YES = ("yes", "y", "true", "1", "x", "ja", "wahr")
_NO = ("no", "n", "false", "0", "nein", "falsch")


def read_trial_list(study: Study, folder: Path, conditions: Collection[str]) -> TrialList:
    """Sounds are found from `folder`. With no `conditions`, the rows may name any."""
    path = study.trials.file
    assert path
    sheet = read_sheet(path, ("target", "pieces"))
    if not 1 <= len(sheet.rows) <= MAX_ROWS:
        cause = f"it has {len(sheet.rows):,} rows below its header, and needs 1 to {MAX_ROWS:,}"
        raise InputError(f"{path}: {cause}")
    reader = _Reader(study, sheet, folder, conditions)
    trials = tuple(reader.trial(index) for index in range(len(sheet.rows)))
    listed = TrialList(path, sheet.content, trials, max(len(reader.list_numbers), 1))
    for name, number in (reader.list_numbers or {"1": 1}).items():
        main = sum(
            not trial.practice for block in listed.blocks(number).values() for trial in block
        )
        if not 1 <= main <= MAX_TRIALS:
            cause = f"list {name} has {main} trials besides practice, and needs 1 to {MAX_TRIALS}"
            raise InputError(f"{path}: {cause}")
        if listed.practice_count(number) != listed.practice_count(1):
            raise InputError(
                f"{path}, column list: list {name} has {listed.practice_count(number)} practice "
                f"trials, and the first has {listed.practice_count(1)}. Give each as many; a row "
                "with an empty cell is in every list."
            )
    return listed


@contextmanager
def _blaming(row: Row, column: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, InputError) as error:
        raise row.fault(column, error) from error


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in cell.split("|") if part.strip()]


def _our_key(heading: str) -> str:
    """The heading "Wrong pick" means `wrong_pick`. The lab's own stay as they are."""
    key = re.sub(r"[\s-]+", "_", heading)
    return key if key in COLUMNS else heading


def _seconds(row: Row, column: str, most: float) -> float | None:
    return row.number(column, high=most) if row.get(column) else None


def _is_practice(row: Row) -> bool:
    cell = row.get("practice").lower()
    if cell and cell not in (*_YES, *_NO):
        raise row.error("practice", "yes or no")
    return cell in _YES or (not cell and row.get("block").lower() == PRACTICE_BLOCK)


class _Reader:
    def __init__(
        self, study: Study, sheet: Sheet, folder: Path, conditions: Collection[str]
    ) -> None:
        from pentogame.speech.sound_files import check_stimulus

        self._study = study
        self._folder = folder
        self._own = {
            key: name for key, name in sheet.columns.items() if _our_key(key) not in COLUMNS
        }
        if len(self._own) > _MAX_OWN_COLUMNS:
            raise InputError(f"{study.trials.file}: it has over {_MAX_OWN_COLUMNS} other columns")
        if len(set(map(_our_key, sheet.columns))) < len(sheet.columns):
            raise InputError(f"{study.trials.file}: two columns are called wrong_pick")
        self._rows = [
            replace(row, cells={_our_key(key): cell for key, cell in row.cells.items()})
            for row in sheet.rows
        ]
        self._filled = {column for row in self._rows for column in COLUMNS if row.get(column)}
        main_rows = [row for row in self._rows if not _is_practice(row)]
        self._has_blocks = any(row.get("block") for row in main_rows)
        self._declared = tuple(conditions)
        self._spellings = {("condition", name.casefold()): name for name in conditions}
        families = {BOARDS[name].family for name in study.boards if name in BOARDS}
        figures = study.read_figures() if study.figures else None
        self._names = PieceNames(figures, "tangram" if families == {"tangram"} else "pentomino")
        self._find = cache(self._names.find)
        self._check_sound = cache(check_stimulus)
        self._last_cell = self._find_last_cell()
        self.list_numbers = self._number_lists()

    def trial(self, index: int) -> ListedTrial:
        row = self._rows[index]
        self._check_lengths(row)
        named = self._pieces(row)
        board = named[0].board
        target = self._among(row, "target", named)
        practice = _is_practice(row)
        stimulus, sound = self._stimulus(row)
        trial = ListedTrial(
            row=row.position or 0,
            board=board,
            family=self._names.family(board),
            pieces=self._placed(row, index, [each.piece for each in named]),
            target=target,
            lists=frozenset(self.list_numbers[name] for name in _parts(row.get("list").casefold())),
            block=PRACTICE_BLOCK if practice else self._block(row),
            condition=self._condition(row, practice),
            practice=practice,
            delay=_seconds(row, "delay", MAX_DELAY),
            wrong_pick=self._wrong_pick(row, named, target),
            stimulus=stimulus,
            sound=sound,
            item={heading: row[key] for key, heading in self._own.items()},
        )
        if stimulus and (trial.delay or trial.wrong_pick):
            cause = "the row gives the description, so the participant picks. Leave it empty"
            raise row.fault("delay" if trial.delay else "wrong_pick", cause)
        return trial

    def _check_lengths(self, row: Row) -> None:
        for column, most in (_LONGEST_CELLS | dict.fromkeys(self._own, _LONGEST_OWN_CELL)).items():
            if len(row.get(column)) > most:
                raise row.fault(column, f"it has more than {most:,} characters")

    def _pieces(self, row: Row) -> list[NamedPiece]:
        with _blaming(row, "pieces"):
            names = _parts(row["pieces"])
            named = [self._find(name) for name in names[: MAX_ON_BOARD + 1]]
            if not 2 <= len(names) <= MAX_ON_BOARD:
                raise ValueError(
                    f"a trial needs 2 to {MAX_ON_BOARD}, separated by |, and it has {len(names)}"
                )
            seen = set()
            for name, each in zip(names, named, strict=True):
                if each.board != named[0].board:
                    raise ValueError(
                        f"{names[0]!r} and {name!r} cannot share a board: it holds only "
                        "pentominoes, only tangrams or only your own figures"
                    )
                if each.piece.id in seen:
                    raise ValueError(f"{name!r} is given twice")
                seen.add(each.piece.id)
        return named

    def _among(self, row: Row, column: str, named: Sequence[NamedPiece]) -> str:
        """Return the id of the piece that a cell names, which must be on the row's board."""
        with _blaming(row, column):
            if not row[column]:
                raise ValueError("it is empty")
            found = self._find(row[column])
            if found not in named:
                raise ValueError(f"{row[column]!r} is not among its pieces, {row['pieces'][:200]}")
        return found.piece.id

    def _placed(self, row: Row, index: int, pieces: Sequence[Piece]) -> tuple[Piece, ...]:
        if not row.get("places"):
            return place_at_random(pieces, random_for(self._study, "places", index))
        with _blaming(row, "places"):
            return place_as_told(pieces, _parts(row["places"]), self._last_cell)

    def _find_last_cell(self) -> Cell:
        """All rows share one grid, so that a cell is the same place in every trial."""
        places = (place for row in self._rows for place in _parts(row.get("places")))
        cells = [(0, 0), *filter(None, map(grid_cell, places))]
        return max(column for column, _ in cells), max(row for _, row in cells)

    def _number_lists(self) -> dict[str, int]:
        """Numbered lists keep their numbers, and named ones are numbered as they first appear."""
        first_rows: dict[str, Row] = {}
        for row in self._rows:
            for name in _parts(row.get("list").casefold()):
                first_rows.setdefault(name, row)
                if len(first_rows) > MAX_LISTS:
                    raise row.fault("list", f"there can be {MAX_LISTS} lists at most")
                if "," in name:
                    raise row.fault("list", "separate several lists by |")
        if not any(re.fullmatch("[0-9.]+", name) for name in first_rows):
            return {name: number for number, name in enumerate(first_rows, 1)}
        numbers = {str(number): number for number in range(1, len(first_rows) + 1)}
        for name, row in first_rows.items():
            if name not in numbers:
                missing = next(number for number in numbers if number not in first_rows)
                cause = f"it is {name[:60]!r}, but no row is in list {missing}"
                raise row.fault("list", f"{cause}. Number the lists from 1, with no gap")
        return numbers

    def _as_first_spelt(self, row: Row, column: str) -> str:
        if not row[column]:
            raise row.fault(column, "it is empty, and other rows have one")
        return self._spellings.setdefault((column, row[column].casefold()), row[column])

    def _block(self, row: Row) -> str:
        if row.get("block").lower() == PRACTICE_BLOCK:
            raise row.fault("practice", f"it is {row['practice']!r}, in the block for practice")
        return self._as_first_spelt(row, "block") if self._has_blocks else "1"

    def _condition(self, row: Row, practice: bool) -> str | None:
        if "condition" not in self._filled or (practice and not row["condition"]):
            return None
        name = self._as_first_spelt(row, "condition")
        if self._declared and name not in self._declared:
            close = nearest(name, self._declared)
            advice = f"Did you mean {close!r}?" if close else f"It has {', '.join(self._declared)}."
            raise row.fault(
                "condition", f"the study file has no [[conditions]] named {name!r}. {advice}"
            )
        return name

    def _wrong_pick(self, row: Row, named: Sequence[NamedPiece], target: str) -> str | bool | None:
        if "wrong_pick" not in self._filled:
            return None
        cell = row["wrong_pick"].casefold()
        if cell not in _parts(row["pieces"].casefold()):  # "x" and "1" can be pieces too
            if not cell or cell in _NO:
                return False
            if cell in _YES:
                return True
        piece = self._among(row, "wrong_pick", named)
        if piece == target:
            raise row.fault("wrong_pick", "it is the target, which would be no wrong pick")
        return piece

    def _stimulus(self, row: Row) -> tuple[Stimulus | None, Path | None]:
        settings = self._study.trials
        fixation = _seconds(row, "fixation", MAX_FIXATION)
        preview = _seconds(row, "preview", MAX_PREVIEW)
        if not (row.get("description") or row.get("sound")):
            if fixation or preview:
                cause = "it is for a row that has a description or a sound"
                raise row.fault("fixation" if fixation else "preview", cause)
            return None, None
        sound = None
        digest = None
        if row.get("sound"):
            with _blaming(row, "sound"):
                sound = path_from(self._folder, row["sound"])
                digest = self._check_sound(sound)
        stimulus = Stimulus(
            text=row.get("description") or None,
            sound=row.get("sound") or None,
            sound_sha256=digest,
            show_text=settings.show_text,
            fixation=settings.fixation if fixation is None else fixation,
            preview=settings.preview if preview is None else preview,
            retry=settings.retry,
        )
        return stimulus, sound
