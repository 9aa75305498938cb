"""A lab's own pieces: a folder of SVG files, one figure in each."""

import codecs
import hashlib
import math
import os
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from pentogame.errors import InputError
from pentogame.scene.boards import Board
from pentogame.scene.pieces import MAX_PIECES, Piece
from pentogame.scene.svg import read_svg

FIGURES_BOARD = "figures"
FAMILY_PREFIX = "figures-"
MAX_ON_BOARD = 100
_MAX_TOTAL_BYTES = 200_000_000
_COPY_FOLDER = "figures"
_COPY_MARK = ".copied-by-pentogame"


@dataclass(frozen=True)
class Figures:
    folder: Path
    family: str
    """A name made from a hash of the figures' names and files, whatever folder they are in."""
    drawings: Mapping[str, bytes] = field(repr=False, compare=False)
    """Each figure by name, as SVG that refers to nothing outside itself."""
    files: Mapping[str, bytes] = field(repr=False, compare=False)
    """Each figure's file by name, as the lab saved it, with any credit in it."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.drawings)

    def board(self, count: int, among: Sequence[str] = ()) -> Board:
        """A board on which each deal draws `count` figures, from all or from `among`."""
        names = tuple(among) or self.names
        most = min(len(names), MAX_ON_BOARD)
        if not 2 <= count <= most:
            raise InputError(f"{self.folder}: a board holds 2 to {most} of these, not {count}")
        grid = math.isqrt(count) + 1  # leaves a place free for a found piece to move to

        def make_pieces(random: Random) -> list[Piece]:
            return [
                Piece(f"p{number}", name, "#000000", 0.5, 0.5, size=round(0.8 / grid, 4))
                for number, name in enumerate(random.sample(names, count), 1)
            ]

        return Board(self.family, f"{count} of your own figures", make_pieces, grid)

    def copy_to(self, folder: Path) -> None:
        """Make `folder/figures` hold these figures, as they were when read, and no others."""
        copy = folder / _COPY_FOLDER
        try:
            copy.mkdir(parents=True, exist_ok=True)
            present = _svg_files(copy)
            if present and not (copy / _COPY_MARK).exists():  # they may be the lab's originals
                if read_figures(copy).family == self.family:
                    return
                raise InputError(f"{copy}: it holds other figures. Name another folder.")
            (copy / _COPY_MARK).touch()
            for path in present:
                path.unlink()
            for name, content in self.files.items():
                (copy / f"{name}.svg").write_bytes(content)
        except OSError as error:
            raise InputError(f"{copy}: cannot copy the figures: {error.strerror}") from error


def read_figures(folder: Path) -> Figures:
    paths = _svg_files(folder)
    if not 2 <= len(paths) <= MAX_PIECES:
        noun = "file" if len(paths) == 1 else "files"
        raise InputError(
            f"{folder}: it holds {len(paths)} .svg {noun}, and a set of "
            f"figures needs 2 to {MAX_PIECES}. Subfolders are not searched."
        )
    drawings: dict[str, bytes] = {}
    files: dict[str, bytes] = {}
    taken: dict[str, Path] = {}
    size = 0
    for path in paths:
        # macOS stores accents apart from their letters, and a log can hold only valid text.
        name = unicodedata.normalize("NFC", os.fsencode(path.stem).decode(errors="replace"))
        other = taken.setdefault(name.casefold(), path)
        if other != path:
            raise InputError(f"{folder}: {other.name} and {path.name} name one figure; rename one")
        files[name], drawings[name] = read_svg(path)
        size += max(len(files[name]), len(drawings[name]))
        if size > _MAX_TOTAL_BYTES:
            raise InputError(f"{folder}: figures may take up {_MAX_TOTAL_BYTES // 10**6} MB in all")
    drawings = dict(sorted(drawings.items()))
    digest = hashlib.sha256()
    for name in drawings:
        # Git and editors change line ends, which makes no new figure.
        words = files[name].removeprefix(codecs.BOM_UTF8).split()
        digest.update(name.encode() + b"\0" + b" ".join(words) + b"\0")
    return Figures(folder, FAMILY_PREFIX + digest.hexdigest()[:10], drawings, files)


def figures_in(folder: Path) -> Figures | None:
    """The figures copied into a session's or a model's folder, or None if there are none."""
    return read_figures(folder / _COPY_FOLDER) if (folder / _COPY_FOLDER).is_dir() else None


def _svg_files(folder: Path) -> list[Path]:
    try:
        # macOS leaves a hidden “._name.svg” beside each file on a USB stick.
        return sorted(
            path
            for path in folder.iterdir()
            if path.suffix.lower() == ".svg" and not path.name.startswith(".") and path.is_file()
        )
    except OSError as error:
        raise InputError(f"{folder}: cannot read the figures: {error.strerror}") from error
