"""A study's participants: their IDs, their counterbalancing lists and who replaces whom."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

from pentogame.errors import InputError
from pentogame.records.log import LOG_NAME
from pentogame.storage import Busy, file_lock, lock_marker
from pentogame.study.file.reading import StudyFile
from pentogame.study.lists import list_count
from pentogame.study.participants.roster import (
    ID_PATTERN,
    Participant,
    Status,
    read_roster,
    write_register,
)

SESSION_LOCK = ".lock"
STUDY_COPY = "study.toml"
TRIALS_COPY = "trials.csv"
GONE: tuple[Status, ...] = ("dropout", "declined", "withdrawn")

_WAIT_SECONDS = 20
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)
_REFUSED = {
    "completed": "has completed the study",
    "dropout": "has dropped out",
    "declined": "has declined to take part",
    "withdrawn": "has withdrawn",
}


def participants(file: StudyFile) -> list[Participant]:
    """Return everyone in order of enrolment. Whoever was replaced before finishing is a dropout."""
    everyone = read_roster(file.data)
    replaced = _replacements([person for person in everyone if person.status != "new"])
    return [
        replace(person, status="dropout")
        if person.status in ("new", "unfinished") and person.id.casefold() in replaced
        else person
        for person in everyone
    ]


def unused_id(file: StudyFile) -> str:
    """Suggest an ID. One whose session never began is offered again, so that its list is used."""
    everyone = participants(file)
    for person in everyone:
        if person.status == "new" and not running(person.folder):
            return person.id
    return _next_id(file, everyone)


def unused_second_id(file: StudyFile, first: str) -> str:
    """Suggest an ID for the partner of `first`, or give the one that they have."""
    everyone = participants(file)
    known = _find(everyone, first)
    return known.second if known and known.second else _next_id(file, everyone, first)


def _next_id(file: StudyFile, everyone: list[Participant], *also_taken: str) -> str:
    enrolled = [id for person in everyone for id in person.ids]
    names = (*enrolled, *also_taken, *(path.name for path in file.data.glob("*")))
    taken = {name.casefold() for name in names}
    ids = (f"P{number:03}" for number in count(len(enrolled) + 1))
    return next(id for id in ids if id.casefold() not in taken)


def check_id(file: StudyFile, id: str) -> None:
    """Raises the InputError that `enrol` would for a malformed or used ID, and changes nothing."""
    _check_unused(_find(participants(file), _valid_id(id)))


def enrol(
    file: StudyFile, id: str, replaces: str | None = None, second: str | None = None
) -> Participant:
    """Give a new ID its list and its folder, or find an unfinished session to resume.

    `second` is the ID of their partner, who shares both.
    """
    id = _valid_id(id)
    replaces = (replaces or "").strip() or None
    with register_locked(file):
        everyone = participants(file)
        known = _find(everyone, id)
        _check_unused(known)
        second = _second_id(file, everyone, id, second)
        if known and known.second != second:  # enrolled with another partner, but never begun
            known = replace(known, second=second)
            everyone = [known if person.id == known.id else person for person in everyone]
            write_register(file.data, everyone)
        if known and replaces and replaces.casefold() != (known.replaces or "").casefold():
            if known.status == "unfinished":
                raise InputError(f"{known.id} has already begun, and so cannot replace {replaces}.")
            everyone.remove(known)
        elif known:
            known.folder.mkdir(exist_ok=True)
            return known
        else:
            _check_folder_is_free(file.data, id)
        id = known.id if known else id
        number, replaces = _list_for(everyone, list_count(file.study), replaces)
        person = Participant(id, number, replaces, file.data / id, "new", second)
        person.folder.mkdir(exist_ok=True)
        write_register(file.data, [*everyone, person])
        return person


def participant_named(everyone: list[Participant], id: str) -> Participant:
    if person := _find(everyone, id.strip()):
        return person
    raise InputError(f"This study has no participant {id[:60]!r}.")


def unreplaced(everyone: list[Participant]) -> list[Participant]:
    replaced = _replacements(everyone)
    return [
        person
        for person in everyone
        if person.status in GONE and person.id.casefold() not in replaced
    ]


def running(folder: Path) -> Busy | None:
    """Return the lock's `Busy` error if a program is running this session, or else None."""
    if not (folder / SESSION_LOCK).exists():
        return None
    try:
        with file_lock(folder / SESSION_LOCK, timeout=0):
            return None
    except Busy as busy:
        return busy
    except OSError:
        return None  # nothing can record where not even the lock can be written


@contextmanager
def register_locked(file: StudyFile) -> Iterator[None]:
    """Keeps other programs from enrolling or withdrawing anyone meanwhile."""
    try:
        with file_lock(file.data / ".participants.lock", timeout=_WAIT_SECONDS):
            yield
    except OSError as error:
        raise InputError(f"{error.filename or file.data}: {error.strerror}") from error


def _valid_id(id: str) -> str:
    id = id.strip()
    if not re.fullmatch(ID_PATTERN, id):
        raise InputError(
            f"{id[:60]!r} cannot be an ID. Use a code such as P001, never a name: up to 32 of "
            "A-Z, 0-9, - and _, beginning with a letter or digit."
        )
    if _WINDOWS_DEVICE.fullmatch(id):
        raise InputError(f"{id!r} cannot be an ID, since Windows allows no folder of that name.")
    return id


def _second_id(
    file: StudyFile, everyone: list[Participant], first: str, second: str | None
) -> str | None:
    if file.study.has_partners != bool(second):
        raise InputError(f"This study takes {'two IDs' if file.study.has_partners else 'one ID'}.")
    known = _find(everyone, first)
    if known and known.id.casefold() != first.casefold():
        raise InputError(f"{known.second} is the partner of {known.id}, whose ID comes first.")
    if not second:
        return None
    second = _valid_id(second)
    if second.casefold() == first.casefold():
        raise InputError("Each of the two needs an ID of their own.")
    holder = _find(everyone, second)
    if holder and holder is not known:
        raise InputError(f"{second} is taken. An ID is used only once.")
    if known and known.status != "new" and not holder:
        raise InputError(f"{known.id} began with {known.second}, and can go on with nobody else.")
    return known.second if known and holder else second


def _check_unused(known: Participant | None) -> None:
    if known and known.status in _REFUSED:
        if known.second:
            both = " and ".join(known.ids)
            raise InputError(f"The session of {both} is over. An ID is used only once.")
        raise InputError(f"{known.id} {_REFUSED[known.status]}. An ID is used only once.")


def _check_folder_is_free(data: Path, id: str) -> None:
    """Refuse a folder that holds other files, since a withdrawal would remove them with it."""
    for path in data.iterdir():
        if path.name.casefold() == id.casefold():
            files_before_start = {
                SESSION_LOCK,
                lock_marker(path / SESSION_LOCK).name,
                STUDY_COPY,
                TRIALS_COPY,
                LOG_NAME,
            }
            if (
                path.is_file()
                or path.name != id
                or {p.name for p in path.iterdir()} - files_before_start
            ):
                raise InputError(f"{path} is there already. Choose another ID.")


def _list_for(
    everyone: list[Participant], lists: int, to_replace: str | None
) -> tuple[int, str | None]:
    """Return a new participant's list, and the ID of whoever they replace.

    A leaver's list comes first, and otherwise the least used one.
    """
    numbers = range(1, lists + 1)
    if to_replace:
        leaver = _replaceable(everyone, to_replace)
        if leaver.list not in numbers:
            raise InputError(f"{leaver.id} cannot be replaced: their list is not in this study.")
        return leaver.list, leaver.id
    for leaver in unreplaced(everyone):
        if leaver.list in numbers:
            return leaver.list, leaver.id
    replaced = _replacements(everyone)
    used = Counter(person.list for person in everyone if person.id.casefold() not in replaced)
    return min(numbers, key=used.__getitem__), None


def _replaceable(everyone: list[Participant], id: str) -> Participant:
    leaver = participant_named(everyone, id)
    if replacement := _replacements(everyone).get(leaver.id.casefold()):
        raise InputError(f"{leaver.id} has already been replaced, by {replacement}.")
    if leaver.status == "completed":
        raise InputError(f"{leaver.id} has completed the study and needs no replacement.")
    if busy := running(leaver.folder):
        raise InputError(
            f"{leaver.id} cannot be replaced while their session is running.{busy.advice}"
        )
    return leaver


def _replacements(everyone: list[Participant]) -> dict[str, str]:
    """Return the ID of each replacement, by the case-folded ID of the person replaced."""
    return {person.replaces.casefold(): person.id for person in everyone if person.replaces}


def _find(everyone: list[Participant], id: str) -> Participant | None:
    return next((person for person in everyone if person.spelling_of(id)), None)
