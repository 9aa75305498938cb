"""Removes one participant's data, and finds what was made from it."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pentogame.errors import InputError
from pentogame.game.events import Person
from pentogame.records.examples import ID_JOINER, study_speaker
from pentogame.records.folders import sessions_below
from pentogame.records.ledger import STUDY_PREFIX, Kind, note_withdrawn, products
from pentogame.records.log import read_log
from pentogame.records.log_ends import read_log_ends
from pentogame.resolve.manifest import MANIFEST_NAME, read_manifest
from pentogame.storage import Busy, file_lock
from pentogame.study.file.reading import StudyFile
from pentogame.study.participants.enrolment import (
    SESSION_LOCK,
    participant_named,
    participants,
    register_locked,
    running,
)
from pentogame.study.participants.parting import crosstalk_rounds, leavers_files, part_from
from pentogame.study.participants.roster import Participant, folders_of, write_register


@dataclass(frozen=True)
class Withdrawal:
    participant: Participant
    folders: tuple[Path, ...]
    """The session, and any copy of it among the study's sessions."""
    files: int
    size: int
    stale: tuple[tuple[Kind, Path], ...]
    """The products made from this person's data. They are named, and never removed."""
    warnings: tuple[str, ...]
    id: str
    """Of whoever withdraws, who may be the second of two partners."""
    remaining: str | None = None
    """The partner whose data is kept in the folders."""

    @property
    def leaver(self) -> Person:
        return "speaker" if self.id == self.participant.id else "listener"


def plan_withdrawal(file: StudyFile, id: str) -> Withdrawal:
    """Work out what a withdrawal would remove, without changing anything."""
    person = participant_named(participants(file), id)
    id = person.spelling_of(id) or person.id
    theirs = folders_of(file.data, person.id)
    folders = tuple(
        folder for folder in dict.fromkeys([*theirs, file.data / person.id]) if folder.is_dir()
    )
    for folder in folders:
        if busy := running(folder):
            raise _still_running(person, busy)
        others = [other for other in sessions_below(folder) if other not in theirs]
        if folder == file.data or file.path.is_relative_to(folder) or _any_begun(others):
            raise InputError(f"{folder}: it holds more than {person.id}'s data. Move that out.")
    stale, warnings = _made_from(file, _speaker_test(file, id, theirs))
    plan = Withdrawal(person, folders, *_extent(folders), tuple(stale), tuple(warnings), id)
    remaining = _remaining(person, id)
    return _only_their_part(replace(plan, remaining=remaining), theirs) if remaining else plan


def _extent(places: Iterable[Path]) -> tuple[int, int]:
    """Return the number of files at or below these places, and their size."""
    paths = (path for place in places for path in (place, *place.rglob("*")))
    files = [path for path in paths if path.is_file() and not path.name.startswith(".")]
    return len(files), sum(path.stat().st_size for path in files)


def _remaining(person: Participant, leaver: str) -> str | None:
    if person.status == "withdrawn":
        return None if person.remaining == leaver else person.remaining
    if person.status in ("new", "declined"):
        return None
    return next((id for id in person.ids if id != leaver), None)


def _only_their_part(plan: Withdrawal, logs: Iterable[Path]) -> Withdrawal:
    folders = []
    paths = []
    warnings = list(plan.warnings)
    for folder in logs:
        try:
            log = read_log(folder)
            mixed = crosstalk_rounds(log)
        except InputError as error:
            folders.append(folder)
            warnings.append(f"{error}. So {plan.id}'s part cannot be told from the rest.")
            continue
        if plan.leaver in log.state.study.withdrawn:
            continue
        folders.append(folder)
        paths += leavers_files(log, plan.leaver)
        if mixed:
            warnings.append(
                f"One microphone picked up the other person (round {', '.join(map(str, mixed))}). "
                f"There {plan.remaining}'s words go too. {plan.remaining}'s recording in {folder} "
                f"probably holds {plan.id}'s voice: listen to it, and delete it if so."
            )
    files, size = _extent(paths)
    return replace(plan, folders=tuple(folders), files=files, size=size, warnings=tuple(warnings))


def withdraw(file: StudyFile, id: str) -> Withdrawal:
    """Remove a participant's data. A repeat finishes after a failure, or lists what is stale."""
    with register_locked(file):
        plan = plan_withdrawal(file, id)
        person = plan.participant
        with ExitStack() as locks:
            try:
                for real in {folder.resolve() for folder in plan.folders}:
                    locks.enter_context(file_lock(real / SESSION_LOCK, timeout=1))
            except Busy as error:
                raise _still_running(person, error) from error
            # The register comes first: once the log is gone, nothing else knows the ID.
            gone = replace(person, status="withdrawn", remaining=plan.remaining)
            write_register(file.data, [gone if p == person else p for p in participants(file)])
        note_withdrawn(_speaker_names(plan.id, plan.folders))
        for folder in plan.folders:
            if plan.remaining:
                _part(folder, plan)
            else:
                _remove(folder)
    return plan


def _part(folder: Path, plan: Withdrawal) -> None:
    try:
        part_from(read_log(folder), plan.leaver)
    except (InputError, OSError) as error:
        raise InputError(
            f"{plan.id}'s data is not all removed: {error}. Mend that and withdraw this ID again, "
            f"or withdraw {plan.remaining} too, which removes the whole session."
        ) from error


def _remove(folder: Path) -> None:
    try:
        if folder.exists():
            shutil.rmtree(folder.resolve())
        folder.unlink(missing_ok=True)  # it was a link to the folder
    except OSError as error:
        raise InputError(
            f"{folder}: not all of it could be removed: {error.strerror}. Mend that, and "
            "withdraw this ID again."
        ) from error


def _still_running(person: Participant, busy: Busy) -> InputError:
    return InputError(f"{person.id}'s session is running. Close it first.{busy.advice}")


def _any_begun(folders: Iterable[Path]) -> bool:
    try:
        return any(map(read_log_ends, folders))
    except InputError:
        return True


def _speaker_names(id: str, logs: Iterable[Path]) -> set[str]:
    """Their own, and the one that they share with a partner."""
    names = set()
    for folder in logs:
        with suppress(InputError):
            ends = read_log_ends(folder)
            if ends and ends.header.study:
                header = ends.header
                together = ID_JOINER.join(header.id_of(person) or id for person in header.people)
                for ids in (id, together):
                    names.add(study_speaker(ends.header.study.name, ids, header.started))
    return names


def _speaker_test(file: StudyFile, id: str, logs: list[Path]) -> Callable[[str], bool]:
    """Return a test for this person's speaker names. With no log left, any start time matches."""
    if names := _speaker_names(id, logs):
        return names.__contains__

    def has_id(speaker: str) -> bool:
        study, _, ids = speaker.rpartition(":")[0].rpartition(":")
        return study == f"{STUDY_PREFIX}{file.study.name}" and id in ids.split(ID_JOINER)

    return has_id


def _made_from(
    file: StudyFile, is_theirs: Callable[[str], bool]
) -> tuple[list[tuple[Kind, Path]], list[str]]:
    """Return the models, exports and evaluations made from this person's data, and any warnings."""
    stale: dict[Path, Kind] = {}
    warnings = []
    try:
        stale = {
            Path(product.path): product.kind
            for product in products()
            if any(map(is_theirs, product.speakers))
        }
    except InputError as error:
        warnings.append(f"Exports, evaluations and models elsewhere cannot be named: {error}")
    models = {path for path, kind in stale.items() if kind == "model"}
    for root in {file.path.parent, file.data}:
        models |= {manifest.parent.resolve() for manifest in root.rglob(MANIFEST_NAME)}
    if file.study.model:
        models.add(file.study.model.resolve())
    for folder in models:
        with suppress(InputError):  # another program's model.json, or a model that has moved
            if any(map(is_theirs, read_manifest(folder).speakers)):
                stale[folder] = "model"
            else:
                stale.pop(folder, None)
    return sorted((kind, path) for path, kind in stale.items()), warnings
