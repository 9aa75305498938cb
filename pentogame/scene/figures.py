"""A lab's own pieces: a folder of SVG, PNG, JPEG or WebP files, one figure in each."""

import codecs
import hashlib
import math
import os
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple

from pydantic import BaseModel

from pentogame.errors import InputError
from pentogame.scene import bitmaps
from pentogame.scene.aliases import TABLE_NAME, read_aliases
from pentogame.scene.boards import Board
from pentogame.scene.pieces import MAX_PIECES, Piece
from pentogame.scene.svg import read_svg
from pentogame.storage import read_bytes, read_record

FIGURES_BOARD = "figures"
FAMILY_PREFIX = "figures-"
MAX_ON_BOARD = 100
_MAX_TOTAL_BYTES = 200_000_000
_COPY_FOLDER = "figures"
_COPY_MARK = ".copied-by-pentogame"
_SUFFIXES = (".svg", *bitmaps.SUFFIXES)
_ORIGINALS_NAME = "originals.json"
_ORIGINALS_FORMAT = 1
_READING_THREADS = 2  # each may hold a few hundred megabytes of pixels
_USUAL_COUNT = 12


class _Original(BaseModel):
    original_sha256: str
    copy_sha256: str


class _Originals(BaseModel):
    """In a copy of a set: which file each reduced bitmap stands for, so that the family holds."""

    format: int = _ORIGINALS_FORMAT
    pictures: dict[str, _Original] = {}


class _Figure(NamedTuple):
    file: bytes
    drawing: bytes
    original: str | None = None
    """The SHA-256 of a bitmap's file as the lab saved it."""


@dataclass(frozen=True)
class Figures:
    folder: Path
    family: str
    """A name made from a hash of the figures' names and files, whatever folder they are in."""
    drawings: Mapping[str, bytes] = field(repr=False, compare=False)
    """Each figure by name, as SVG that refers to nothing outside itself, or a reduced bitmap."""
    files: Mapping[str, bytes] = field(repr=False, compare=False)
    """What a copy holds of each figure: SVG as the lab saved it, or the reduced bitmap."""
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False, compare=False)
    """What people call the figures, by the folder's table. They are no part of the family."""
    other_files: Mapping[str, bytes] = field(default_factory=dict, repr=False, compare=False)
    """What a copy holds beside the figures, by file name."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.drawings)

    def board(self, count: int | None = None, among: Sequence[str] = ()) -> Board:
        """A board on which each deal draws `count` figures, from all or from `among`."""
        names = tuple(among) or self.names
        if count is None:
            count = min(len(names), _USUAL_COUNT)
        most = min(len(names), MAX_ON_BOARD)
        if not 2 <= count <= most:
            raise InputError(f"{self.folder}: a board holds 2 to {most} of these, not {count}")
        grid = math.isqrt(count) + 1  # leaves a place free for a found piece to move to

        def make_pieces(random: Random) -> list[Piece]:
            return [
                Piece(f"p{number}", name, "#000000", 0.5, 0.5, size=round(0.8 / grid, 4))
                for number, name in enumerate(random.sample(names, count), 1)
            ]

        return Board(self.family, f"{count} of your own", make_pieces, grid)

    def copy_to(self, folder: Path) -> None:
        """Make `folder/figures` hold these figures, as they were when read, and no others."""
        copy = folder / _COPY_FOLDER
        try:
            copy.mkdir(parents=True, exist_ok=True)
            present = _figure_files(copy)
            if present and not (copy / _COPY_MARK).exists():  # they may be the lab's originals
                if read_figures(copy).family == self.family:
                    return
                raise InputError(f"{copy}: it holds other figures. Name another folder.")
            (copy / _COPY_MARK).touch()
            for path in (*present, copy / TABLE_NAME, copy / _ORIGINALS_NAME):
                path.unlink(missing_ok=True)
            for name, content in self.files.items():
                (copy / f"{name}{bitmaps.suffix_of(content)}").write_bytes(content)
            for name, content in self.other_files.items():
                (copy / name).write_bytes(content)
        except OSError as error:
            raise InputError(f"{copy}: cannot copy the figures: {error.strerror}") from error


def read_figures(folder: Path, only_svg: bool = False) -> Figures:
    """Large bitmaps take long the first time, so a window calls this on another thread."""
    paths = _paths_by_name(folder, only_svg)
    figures: dict[str, _Figure] = {}
    size = 0
    for name, figure in zip(paths, _read_each(folder, paths), strict=True):
        figures[name] = figure
        size += max(len(figure.file), len(figure.drawing))
        if size > _MAX_TOTAL_BYTES:
            raise InputError(
                f"{folder}: figures may take up {_MAX_TOTAL_BYTES // 10**6} MB in all, with "
                "photographs counted at their reduced size"
            )
    digest = hashlib.sha256()
    originals = _Originals()
    for name, figure in figures.items():
        if figure.original:
            identity = figure.original.encode()
            originals.pictures[name] = _Original(
                original_sha256=figure.original, copy_sha256=_sha256(figure.file)
            )
        else:  # Git and editors change line ends, which makes no new figure
            identity = b" ".join(figure.file.removeprefix(codecs.BOM_UTF8).split())
        digest.update(name.encode() + b"\0" + identity + b"\0")
    other_files = {}
    if originals.pictures:
        other_files[_ORIGINALS_NAME] = originals.model_dump_json(indent=1).encode() + b"\n"
    aliases: Mapping[str, tuple[str, ...]] = {}
    tables = [path for path in _files(folder) if path.name.lower() == TABLE_NAME]
    if tables and not only_svg:
        other_files[TABLE_NAME], aliases = read_aliases(tables[0], paths, _SUFFIXES)
    return Figures(
        folder,
        FAMILY_PREFIX + digest.hexdigest()[:10],
        {name: figure.drawing for name, figure in figures.items()},
        {name: figure.file for name, figure in figures.items()},
        aliases,
        other_files,
    )


def figures_in(folder: Path) -> Figures | None:
    """The figures copied into a session's or a model's folder, or None if there are none."""
    return read_figures(folder / _COPY_FOLDER) if (folder / _COPY_FOLDER).is_dir() else None


def bitmaps_beside_an_svg_set(folder: Path) -> int:
    """How many bitmaps lie in a folder whose SVG files alone would make a set."""
    paths = _figure_files(folder)
    svg_count = sum(map(_is_svg, paths))
    return len(paths) - svg_count if svg_count >= 2 else 0


def _is_svg(path: Path) -> bool:
    return path.suffix.lower() == ".svg"


def _paths_by_name(folder: Path, only_svg: bool) -> dict[str, Path]:
    """In the order of the names."""
    paths = [path for path in _figure_files(folder) if _is_svg(path) or not only_svg]
    if not 2 <= len(paths) <= MAX_PIECES:
        noun = "picture" if len(paths) == 1 else "pictures"
        raise InputError(
            f"{folder}: it holds {len(paths)} {noun} (SVG, PNG, JPEG or WebP), and a set of "
            f"figures needs 2 to {MAX_PIECES}. Subfolders are not searched."
        )
    by_name = {}
    taken: dict[str, Path] = {}
    for path in paths:
        # macOS stores accents apart from their letters, and a log can hold only valid text.
        name = unicodedata.normalize("NFC", os.fsencode(path.stem).decode(errors="replace"))
        other = taken.setdefault(name.casefold(), path)
        if other != path:
            raise InputError(f"{folder}: {other.name} and {path.name} name one figure; rename one")
        by_name[name] = path
    return dict(sorted(by_name.items()))


def _read_each(folder: Path, paths: Mapping[str, Path]) -> Iterator[_Figure]:
    originals = _Originals()
    if (folder / _ORIGINALS_NAME).is_file():
        originals = read_record(folder / _ORIGINALS_NAME, _Originals, _ORIGINALS_FORMAT)
    threads = ThreadPoolExecutor(_READING_THREADS, "pictures")
    try:
        yield from threads.map(_read_figure, paths.values(), map(originals.pictures.get, paths))
    finally:
        threads.shutdown(cancel_futures=True)


def _read_figure(path: Path, copied: _Original | None) -> _Figure:
    if _is_svg(path):
        return _Figure(*read_svg(path))
    if copied:
        content = read_bytes(path, bitmaps.MAX_BYTES)
        if _sha256(content) == copied.copy_sha256:
            return _Figure(content, content, copied.original_sha256)
    bitmap = bitmaps.read_bitmap(path)
    return _Figure(bitmap.copy, bitmap.copy, bitmap.original)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _figure_files(folder: Path) -> list[Path]:
    return [path for path in _files(folder) if path.suffix.lower() in _SUFFIXES]


def _files(folder: Path) -> list[Path]:
    try:
        # macOS leaves a hidden “._name.svg” beside each file on a USB stick.
        return sorted(
            path for path in folder.iterdir() if not path.name.startswith(".") and path.is_file()
        )
    except OSError as error:
        raise InputError(f"{folder}: cannot read the figures: {error.strerror}") from error
