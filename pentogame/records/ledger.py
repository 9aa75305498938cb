"""What has been made from whose sessions, so that a withdrawal can name what to make again."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel

from pentogame.errors import InputError
from pentogame.locations import data_folder
from pentogame.storage import read_record, replace_file

LEDGER_FORMAT = 1
LEDGER_NAME = "ledger.json"
STUDY_PREFIX = "study:"
"""Begins the speaker's name of every participant in a study."""

Kind = Literal["model", "export", "evaluation"]

_WAIT_SECONDS = 10


class Product(BaseModel):
    kind: Kind
    path: str
    speakers: list[str]


class _Ledger(BaseModel):
    format: int = LEDGER_FORMAT
    products: list[Product] = []


def note_product(kind: Kind, path: Path | None, speakers: Iterable[str]) -> None:
    """The speakers are as `speaker_of` names them.

    Only studies' participants are noted. A ledger that cannot be kept costs a warning, not the
    product.
    """
    ledger = data_folder() / LEDGER_NAME
    participants = sorted({name for name in speakers if name.startswith(STUDY_PREFIX)})
    if path is None or not (participants or ledger.exists()):
        return
    made = Product(kind=kind, path=str(path.resolve()), speakers=participants)
    try:
        ledger.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(ledger.with_suffix(".lock"), timeout=_WAIT_SECONDS):
            before = products()
            kept = [old for old in before if (old.kind, old.path) != (made.kind, made.path)]
            after = [*kept, made] if participants else kept
            if after != before:
                replace_file(ledger, _Ledger(products=after).model_dump_json(indent=1).encode())
    except (OSError, ValueError, InputError) as error:
        if participants:
            unnoted = f"{path} is not in the ledger, so a withdrawal may not name it"
            print(f"pentogame: warning: {unnoted}: {error}", file=sys.stderr)


def products() -> list[Product]:
    ledger = data_folder() / LEDGER_NAME
    return read_record(ledger, _Ledger, LEDGER_FORMAT).products if ledger.exists() else []
