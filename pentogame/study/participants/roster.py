"""Who has taken part, as the logs tell it, and the register of those who have no log."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from pentogame.errors import InputError
from pentogame.records.folders import natural_order, sessions_below
from pentogame.records.log import LOG_NAME
from pentogame.records.log_ends import LogEnds, read_log_ends
from pentogame.storage import read_record, replace_file

REGISTER_FORMAT = 1
REGISTER_NAME = "participants.json"
ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,31}$"
UNKNOWN_LIST = 0

Status = Literal["new", "unfinished", "completed", "dropout", "declined", "withdrawn"]


@dataclass(frozen=True)
class Participant:
    id: str
    list: int
    """From 1; `UNKNOWN_LIST` if the log's first line is damaged and the register is gone."""
    replaces: str | None
    folder: Path
    status: Status

    @property
    def began(self) -> bool:
        return self.status != "new" and (self.folder / LOG_NAME).exists()


class _Entry(BaseModel):
    id: str = Field(pattern=ID_PATTERN)
    list: int
    replaces: str | None = None
    withdrawn: bool = False


class _Register(BaseModel):
    format: int = REGISTER_FORMAT
    participants: list[_Entry] = []


def read_roster(data: Path) -> list[Participant]:
    """In the order of enrolment. A log overrules the register, except on a withdrawal."""
    known = {
        e.id.casefold(): Participant(
            e.id, e.list, e.replaces, data / e.id, "withdrawn" if e.withdrawn else "new"
        )
        for e in _read_register(data).participants
    }
    seen = set()
    for found in _logged(data):
        key = found.id.casefold()
        entry = known.get(key)
        if (entry and entry.status == "withdrawn") or (
            key in seen and found.folder.name != found.id
        ):
            continue
        seen.add(key)
        if entry and found.list == UNKNOWN_LIST:
            found = Participant(entry.id, entry.list, entry.replaces, found.folder, found.status)
        known[key] = found
    return list(known.values())


def write_register(data: Path, everyone: list[Participant]) -> None:
    entries = [
        _Entry(id=p.id, list=p.list, replaces=p.replaces, withdrawn=p.status == "withdrawn")
        for p in everyone
        if re.fullmatch(ID_PATTERN, p.id)  # a damaged session goes by its folder's name
    ]
    text = _Register(participants=entries).model_dump_json(indent=2, exclude_none=True)
    replace_file(data / REGISTER_NAME, f"{text}\n".encode())


def folders_of(data: Path, id: str) -> list[Path]:
    """Every session of that person, with any copies of it."""
    return [found.folder for found in _logged(data) if found.id.casefold() == id.casefold()]


def _read_register(data: Path) -> _Register:
    path = data / REGISTER_NAME
    if not path.exists():
        return _Register()
    try:
        return read_record(path, _Register, REGISTER_FORMAT)
    except InputError as error:
        advice = "If you remove this file, only the IDs of those who withdrew are forgotten."
        raise InputError(f"{error}\n{advice}") from error


def _logged(data: Path) -> list[Participant]:
    found = []
    linked = (log.parent for log in data.glob(f"*/{LOG_NAME}"))
    for folder in dict.fromkeys([*sessions_below(data), *linked]):
        try:
            seen = read_log_ends(folder)
        except InputError:
            found.append(("", Participant(folder.name, UNKNOWN_LIST, None, folder, "unfinished")))
            continue
        if seen and (info := seen.header.study):
            id = seen.header.speaker or folder.name
            person = Participant(id, info.list, info.replaces, folder, _status(seen))
            found.append((seen.header.started or "", person))
    found.sort(key=lambda pair: (pair[0], natural_order(pair[1].id)))
    return [person for _, person in found]


def _status(seen: LogEnds) -> Status:
    if seen.end is None:
        return "unfinished"
    if seen.consent and not seen.consent.research:
        return "declined"
    return "completed" if seen.end.completed else "dropout"
