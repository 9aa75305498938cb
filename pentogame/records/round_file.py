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
MAX_TURNS = 200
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


class _TurnRecord(_Record):
    text: str | None = None
    audio: str | None = None
    asked: str | None = None
    picked: str | None = None


class _RoundRecord(_Record):
    id: str | int
    board: str
    pieces: Annotated[list[_PieceRecord], Field(max_length=MAX_PIECES)]
    speaker: str | None = None
    target: str | None = None
    text: str | None = None
    audio: str | None = None
    turns: Annotated[list[_TurnRecord], Field(max_length=MAX_TURNS)] | None = None


@dataclass(frozen=True)
class FileTurn:
    """The player's words or sound, or the piece that the game asked about or wrongly picked."""

    words: list[str] | None = None
    audio: Path | None = None
    asked: str | None = None
    picked: str | None = None


@dataclass(frozen=True)
class FileRound:
    where: str
    """The file and line, for messages."""
    id: str | int
    scene: Scene
    speaker: str | None
    target: str | None
    turns: tuple[FileTurn, ...]
    """A round's own `text` or `audio` is its only turn."""
    is_dialogue: bool

    @property
    def sounds(self) -> list[Path]:
        return [turn.audio for turn in self.turns if turn.audio]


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
                    for part in (record, *record.pieces, *(record.turns or ())):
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
        turns = _turns(record, scene, folder)
    except ValueError as error:
        raise InputError(f"{where}: {error}") from error
    # A name that was pasted from a file's name on macOS has decomposed accents.
    speaker = unicodedata.normalize("NFC", record.speaker or "") or None
    is_dialogue = record.turns is not None
    return FileRound(where, record.id, scene, speaker, record.target or None, turns, is_dialogue)


def _turns(record: _RoundRecord, scene: Scene, folder: Path) -> tuple[FileTurn, ...]:
    if record.turns is None:
        has_turn = record.text is not None or record.audio
        return (_players_turn(record.text, record.audio, folder),) if has_turn else ()
    if record.text or record.audio:
        raise ValueError("it has turns beside text or audio; make those its first turn")
    turns: list[FileTurn] = []
    for index, given in enumerate(record.turns):
        try:
            turns.append(_turn(given, turns, scene, folder))
        except ValueError as error:
            raise ValueError(f"turns[{index}]: {error}") from error
    if sum(len(turn.words or ()) for turn in turns) > MAX_ROUND_TOKENS:
        raise ValueError(f"turns: more than {MAX_ROUND_TOKENS:,} words")
    return tuple(turns)


def _turn(given: _TurnRecord, earlier: list[FileTurn], scene: Scene, folder: Path) -> FileTurn:
    is_players = given.text is not None or bool(given.audio)
    if is_players + bool(given.asked) + bool(given.picked) != 1:
        raise ValueError("a turn has exactly one of text, audio, asked and picked")
    if is_players:
        return _players_turn(given.text, given.audio, folder)
    piece = given.asked or given.picked
    if piece not in scene.ids:
        raise ValueError(f"there is no piece {piece!r} in this round")
    wrong = {turn.picked for turn in earlier if turn.picked}
    if piece in wrong:
        raise ValueError(f"an earlier wrong pick has ruled {piece!r} out")
    if given.picked and len(wrong) + 1 == len(scene.pieces):
        raise ValueError("not every piece can be a wrong pick")
    return FileTurn(asked=given.asked or None, picked=given.picked or None)


def _players_turn(text: str | None, audio: str | None, folder: Path) -> FileTurn:
    if not audio:
        words = split_words(text or "")
        if len(words) > MAX_ROUND_TOKENS:
            raise ValueError(f"text: more than {MAX_ROUND_TOKENS:,} words")
        return FileTurn(words=words)
    if text:
        raise ValueError("it has both text and audio; give one of them")
    if re.search(r"[\x00-\x1f]", audio):
        raise ValueError(f"audio: the path holds a control character. {_BACKSLASH_ADVICE}")
    path = Path(audio.replace("\\", "/")).expanduser()
    return FileTurn(audio=folder / path if (folder / path).exists() else path)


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
