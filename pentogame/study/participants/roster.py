"""Who has taken part, as the logs tell it, and the register of those who have no log."""

import re
from dataclasses import dataclass, replace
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
    """The list's number from 1, or `UNKNOWN_LIST` if neither the log nor the register gives it."""
    replaces: str | None
    folder: Path
    status: Status
    """That of the session. Two partners share it, and their list and folder."""
    second: str | None = None
    """The partner's ID."""
    remaining: str | None = None
    """The one of two whose data is kept, after the other has withdrawn."""

    @property
    def ids(self) -> tuple[str, ...]:
        return (self.id, self.second) if self.second else (self.id,)

    def spelling_of(self, id: str) -> str | None:
        """Return this ID as it was enrolled, if it is one of theirs."""
        return next((own for own in self.ids if own.casefold() == id.strip().casefold()), None)

    @property
    def began(self) -> bool:
        return self.status != "new" and (self.folder / LOG_NAME).exists()


class _Entry(BaseModel):
    id: str = Field(pattern=ID_PATTERN)
    list: int
    replaces: str | None = None
    withdrawn: bool = False
    second: str | None = Field(default=None, pattern=ID_PATTERN)
    remaining: str | None = None


class _Register(BaseModel):
    format: int = REGISTER_FORMAT
    participants: list[_Entry] = []


def read_roster(data: Path) -> list[Participant]:
    """Return everyone in order of enrolment. A log overrules the register, except on withdrawal."""
    known = {}
    for listed in _read_register(data).participants:
        status: Status = "withdrawn" if listed.withdrawn else "new"
        known[listed.id.casefold()] = Participant(
            listed.id,
            listed.list,
            listed.replaces,
            data / listed.id,
            status,
            listed.second,
            listed.remaining,
        )
    seen = set()
    for found in _logged_participants(data):
        key = found.id.casefold()
        entry = known.get(key)
        withdrew = entry is not None and entry.status == "withdrawn"
        is_copy = key in seen and found.folder.name != found.id
        if withdrew or is_copy:
            continue
        seen.add(key)
        if entry and found.list == UNKNOWN_LIST:
            found = replace(entry, folder=found.folder, status=found.status)
        known[key] = found
    return list(known.values())


def write_register(data: Path, everyone: list[Participant]) -> None:
    entries = [
        _Entry(
            id=person.id,
            list=person.list,
            replaces=person.replaces,
            withdrawn=person.status == "withdrawn",
            second=person.second,
            remaining=person.remaining,
        )
        for person in everyone
        if re.fullmatch(ID_PATTERN, person.id)  # a damaged session goes by its folder's name
    ]
    text = _Register(participants=entries).model_dump_json(indent=2, exclude_none=True)
    replace_file(data / REGISTER_NAME, f"{text}\n".encode())


def folders_of(data: Path, id: str) -> list[Path]:
    """Return every session folder of the participant, copies included."""
    return [
        found.folder for found in _logged_participants(data) if found.id.casefold() == id.casefold()
    ]


def _read_register(data: Path) -> _Register:
    path = data / REGISTER_NAME
    if not path.exists():
        return _Register()
    try:
        return read_record(path, _Register, REGISTER_FORMAT)
    except InputError as error:
        advice = "If you remove this file, only the IDs of those who withdrew are forgotten."
        raise InputError(f"{error}\n{advice}") from error


def _logged_participants(data: Path) -> list[Participant]:
    found = []
    linked = (log.parent for log in data.glob(f"*/{LOG_NAME}"))
    for folder in dict.fromkeys([*sessions_below(data), *linked]):
        try:
            ends = read_log_ends(folder)
        except InputError:
            found.append(("", Participant(folder.name, UNKNOWN_LIST, None, folder, "unfinished")))
            continue
        if ends and (info := ends.header.study):
            id = ends.header.speaker or folder.name
            person = Participant(
                id, info.list, info.replaces, folder, _status(ends), ends.header.second_speaker
            )
            found.append((ends.header.started or "", person))
    found.sort(key=lambda pair: (pair[0], natural_order(pair[1].id)))
    return [person for _, person in found]


def _status(ends: LogEnds) -> Status:
    if ends.end is None:
        return "unfinished"
    if ends.consent and not ends.consent.research:
        return "declined"
    return "completed" if ends.end.completed else "dropout"
