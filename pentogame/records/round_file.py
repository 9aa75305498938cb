"""Reads the rounds that `pentogame resolve` takes: one JSON object per line."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, model_validator

from pentogame.errors import InputError
from pentogame.scene.boards import BOARDS, TANGRAM_LETTERS, board_named
from pentogame.scene.pentominoes import PENTOMINOES
from pentogame.scene.pieces import MAX_PIECES, Piece, Scene
from pentogame.storage import first_complaint
from pentogame.words.tokens import MAX_ROUND_TOKENS, split_words

MAX_LINE_CHARACTERS = 4_000_000
_SHAPES = {"pentomino": "".join(PENTOMINOES), "tangram": TANGRAM_LETTERS}
_BACKSLASH_ADVICE = 'In JSON a backslash is an escape. Write a Windows path as "clips/one.wav".'


class _Record(BaseModel):
    model_config = ConfigDict(
        extra="allow", coerce_numbers_to_str=True, str_strip_whitespace=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _plain_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        plain = {key.strip().lower(): value for key, value in given.items()}
        if len(plain) < len(given):
            raise ValueError("two keys differ only in case or spacing")
        return {key: value for key, value in plain.items() if value is not None}


class _PieceRecord(_Record):
    id: str
    shape: str
    color: Annotated[str, Field(validation_alias=AliasChoices("color", "colour"))]
    x: float
    y: float
    size: float | None = None
    rotation: float = 0.0
    mirrored: bool = False


class _RoundRecord(_Record):
    id: str | int
    board: str
    pieces: Annotated[list[_PieceRecord], Field(max_length=MAX_PIECES)]
    speaker: str | None = None
    target: str | None = None
    text: str | None = None
    audio: str | None = None


@dataclass(frozen=True)
class FileRound:
    where: str
    """The file and line, for messages."""
    id: str | int
    scene: Scene
    speaker: str | None
    target: str | None
    words: list[str] | None
    audio: Path | None


def read_round_file(path: Path, warn: Callable[[str], None]) -> list[FileRound]:
    """Read and check the whole file, so that a fault is found before any round is used."""
    rounds = []
    unknown_keys: set[str] = set()
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_CHARACTERS), ""), 1):
                where = f"{path}, line {number}"
                if len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(f"{where}: longer than {MAX_LINE_CHARACTERS:,} characters")
                if line.strip():
                    record = _parse(line, where)
                    rounds.append(_round(record, where, path.parent))
                    for part in (record, *record.pieces):
                        unknown_keys.update(part.model_extra or ())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8 text. Save it as UTF-8.") from error
    if not rounds:
        raise InputError(f"{path}: it holds no rounds")
    if unknown_keys:
        warn(f"{path}: these keys are not used: {', '.join(sorted(unknown_keys))[:200]}")
    return rounds


def check_family(family: str, model: Path | None) -> None:
    """Refuse a family of pieces that no board has, unless the user gave a model of their own."""
    if model is None and family not in BOARDS:
        board_named(family)


def _parse(line: str, where: str) -> _RoundRecord:
    try:
        return _RoundRecord.model_validate_json(line)
    except ValidationError as error:
        complaint = first_complaint(error).replace("at line 1 column", "at column")
        if "invalid escape" in complaint:
            complaint += f". {_BACKSLASH_ADVICE}"
        elif error.errors()[0]["type"] in ("json_invalid", "model_type") and ":" in complaint:
            complaint += ". Each line must hold one whole round as a JSON object."
        raise InputError(f"{where}: {complaint}") from error


def _round(record: _RoundRecord, where: str, folder: Path) -> FileRound:
    try:
        scene = _scene(record)
        if record.target and record.target not in scene.ids:
            raise ValueError(f"target: there is no piece {record.target!r} in this round")
        if record.audio and record.text:
            raise ValueError("it has both text and audio; give one of them")
        if re.search(r"[\x00-\x1f]", record.audio or ""):
            raise ValueError(f"audio: the path holds a control character. {_BACKSLASH_ADVICE}")
        words = None if record.audio or record.text is None else split_words(record.text)
        if words and len(words) > MAX_ROUND_TOKENS:
            raise ValueError(f"text: more than {MAX_ROUND_TOKENS:,} words")
    except ValueError as error:
        raise InputError(f"{where}: {error}") from error
    audio = Path(record.audio.replace("\\", "/")).expanduser() if record.audio else None
    if audio and (folder / audio).exists():
        audio = folder / audio
    # A name that was pasted from a file's name on macOS has decomposed accents.
    speaker = unicodedata.normalize("NFC", record.speaker or "") or None
    return FileRound(where, record.id, scene, speaker, record.target or None, words, audio)


def _scene(record: _RoundRecord) -> Scene:
    from matplotlib.colors import to_hex

    # A name that is no board's is a lab's or a corpus's own family, which needs its own model.
    name = record.board.lower()
    family = BOARDS[name].family if name in BOARDS else record.board
    sizes = sorted(piece.size for piece in record.pieces if piece.size is not None)
    usual_size = sizes[len(sizes) // 2] if sizes else 0.15
    pieces = []
    for index, given in enumerate(record.pieces):
        shape = given.shape.upper() if family in _SHAPES else given.shape
        try:
            if family in _SHAPES and shape not in list(_SHAPES[family]):
                raise ValueError(f"{given.shape!r} is no {family} shape ({_SHAPES[family]})")
            try:
                color = to_hex(given.color.lower())
            except ValueError:
                raise ValueError(f"{given.color!r} is no colour; write it as #rrggbb") from None
            size = usual_size if given.size is None else given.size
            pieces.append(
                Piece(
                    given.id, shape, color, given.x, given.y,
                    size=size, rotation=given.rotation, mirrored=given.mirrored,
                )
            )  # fmt: skip
        except ValueError as error:
            raise ValueError(f"pieces[{index}]: {error}") from error
    return Scene(family, tuple(pieces))
