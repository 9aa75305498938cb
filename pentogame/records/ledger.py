"""The ledger of what was made from whose sessions, and of who has withdrawn.

With it a withdrawal can name what must be made again, and a withdrawn session that is restored from
a backup is recognised.
"""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from pentogame.errors import InputError
from pentogame.locations import data_folder
from pentogame.storage import file_lock, read_record, replace_file

LEDGER_FORMAT = 1
LEDGER_NAME = "ledger.json"
STUDY_PREFIX = "study:"
"""The speaker name of every participant in a study begins with this."""

Kind = Literal["model", "export", "evaluation"]

_WAIT_SECONDS = 10
_LEDGER_ERRORS = (OSError, ValueError, InputError)


class Product(BaseModel):
    kind: Kind
    path: str
    speakers: list[str]


class _Ledger(BaseModel):
    format: int = LEDGER_FORMAT
    products: list[Product] = []
    withdrawn: list[str] = []


def note_product(kind: Kind, path: Path | None, speakers: Iterable[str]) -> None:
    """Record a model, export or evaluation with its speakers, as `speaker_of` names them.

    Only participants of studies are recorded. If the ledger cannot be written, this warns and does
    not fail.
    """
    participants = sorted({name for name in speakers if name.startswith(STUDY_PREFIX)})
    if path is None or not (participants or _ledger_path().exists()):
        return
    made = Product(kind=kind, path=str(path.resolve()), speakers=participants)
    try:
        with _editing() as ledger:
            kept = [old for old in ledger.products if (old.kind, old.path) != (kind, made.path)]
            ledger.products = [*kept, made] if participants else kept
    except _LEDGER_ERRORS as error:
        if participants:
            _warn(f"{path} is not in the ledger, so a withdrawal may not name it: {error}")


def note_withdrawn(speakers: Iterable[str]) -> None:
    try:
        with _editing() as ledger:
            ledger.withdrawn = sorted({*ledger.withdrawn, *speakers})
    except _LEDGER_ERRORS as error:
        _warn(f"the withdrawal is not in the ledger, so a restored backup would be used: {error}")


def products() -> list[Product]:
    return _read().products


def withdrawn_speakers() -> frozenset[str]:
    try:
        return frozenset(_read().withdrawn)
    except _LEDGER_ERRORS as error:
        _warn(f"the sessions of participants who withdrew cannot be told from others: {error}")
        return frozenset()


def _ledger_path() -> Path:
    return data_folder() / LEDGER_NAME


def _read() -> _Ledger:
    return (
        read_record(_ledger_path(), _Ledger, LEDGER_FORMAT)
        if _ledger_path().exists()
        else _Ledger()
    )


@contextmanager
def _editing() -> Iterator[_Ledger]:
    """Yield the ledger under its lock, and save it afterwards if it has changed."""
    path = _ledger_path()
    with file_lock(path.with_suffix(".lock"), timeout=_WAIT_SECONDS):
        ledger = _read()
        before = ledger.model_copy(deep=True)
        yield ledger
        if ledger != before:
            replace_file(path, ledger.model_dump_json(indent=1).encode())


def _warn(message: str) -> None:
    print(f"pentogame: warning: {message}", file=sys.stderr)
