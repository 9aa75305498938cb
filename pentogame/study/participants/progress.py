"""How far a study has come, by list and by condition."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

from pentogame.errors import InputError
from pentogame.game.events import Frozen
from pentogame.records.examples import why_left_out
from pentogame.records.log import LOG_NAME, Log, read_log
from pentogame.records.log_ends import read_log_ends
from pentogame.storage import read_record
from pentogame.study.file.reading import StudyFile
from pentogame.study.lists import list_count
from pentogame.study.participants.enrolment import GONE, participants, unreplaced
from pentogame.study.participants.quality import finished_trials
from pentogame.study.participants.roster import Participant, Status
from pentogame.words.tokens import spoken

TALLY_FORMAT = 1
TALLY_NAME = ".tally.json"

PROGRESS_FORMAT = 1


class TrialCounts(BaseModel):
    format: int = TALLY_FORMAT
    stamp: str = ""
    """The format, and the log's size and modification time when it was counted."""
    sha256: str | None = None
    trials_sha256: str | None = None
    conditions: dict[str, dict[str, int]] = {}


def trial_counts_of(folder: Path) -> TrialCounts:
    """Count a session's trials. The counts are cached beside the log until it changes."""
    try:
        stat = (folder / LOG_NAME).stat()
    except OSError as error:
        raise InputError(f"{folder / LOG_NAME}: {error.strerror}") from error
    stamp = f"{TALLY_FORMAT} {stat.st_size} {stat.st_mtime_ns}"
    with suppress(InputError):
        cached = read_record(folder / TALLY_NAME, TrialCounts, TALLY_FORMAT)
        if cached.stamp == stamp:
            return cached
    trial_counts = _count_trials(read_log(folder), stamp)
    with suppress(OSError):  # on a full or read-only disk it is counted again next time
        (folder / TALLY_NAME).write_text(trial_counts.model_dump_json(), encoding="utf-8")
    return trial_counts


def _count_trials(log: Log, stamp: str) -> TrialCounts:
    conditions: dict[str, Counter[str]] = defaultdict(Counter)
    for played in finished_trials(log.state):
        if played.trial and not played.trial.practice:
            conditions[played.trial.condition].update(
                trials=1,
                computer=int(not played.seats.player_describes),
                found=int(played.outcome == "found" and played.seats.player_describes),
                flagged=int(bool(log.state.study.reasons(played.number))),
                usable=int(not why_left_out(log, played) and bool(spoken(played.tokens))),
            )
    return TrialCounts(
        stamp=stamp,
        sha256=log.header.study.sha256 if log.header.study else None,
        trials_sha256=log.header.study.trials_sha256 if log.header.study else None,
        conditions={name: dict(counts) for name, counts in conditions.items()},
    )


class ParticipantProgress(Frozen):
    id: str
    list: int
    replaces: str | None
    status: Status
    trials: int
    """The number of finished main trials. The other counts of trials are of these too."""
    flagged: int
    second: str | None = None
    """The partner's ID."""
    remaining: str | None = None
    """The partner whose data is kept, after the other has withdrawn."""


class ListProgress(Frozen):
    list: int
    completed: int
    unfinished: int
    """This count includes those who are enrolled and have not begun."""
    left: int
    """How many dropped out, declined or withdrew."""
    to_replace: tuple[str, ...]


class ConditionProgress(Frozen):
    condition: str
    participants: int
    """How many completed the study, with trials in this condition."""
    trials: int
    computer: int = 0
    """How many of the trials the computer described."""
    found: int
    """In how many of the trials that the participant described the target was found."""
    flagged: int
    usable: int
    """How many trials `train` and `evaluate` take."""


class Progress(Frozen):
    format: int = PROGRESS_FORMAT
    study: str
    statuses: dict[Status, int]
    conditions: tuple[ConditionProgress, ...]
    lists: tuple[ListProgress, ...]
    participants: tuple[ParticipantProgress, ...]
    warnings: tuple[str, ...]


def progress_of(
    file: StudyFile, track: Callable[[list[Participant]], Iterable[Participant]] = iter
) -> Progress:
    """Sum up a study. `track` can show a progress bar, as each log is read whole the first time."""
    everyone = participants(file)
    warnings = []
    rows = []
    sums = {condition.name: Counter[str]() for condition in file.study.conditions}
    other_versions = []
    other_lists = []
    for person in track(everyone):
        trial_counts = TrialCounts()
        if person.began and person.status == "withdrawn" and not _is_parted(person):
            gone = " and ".join(id for id in person.ids if id != person.remaining)
            warnings.append(f"{gone} withdrew, but {person.folder} is there. Withdraw again.")
        elif person.began:
            try:
                trial_counts = trial_counts_of(person.folder)
            except InputError as error:
                warnings.append(f"{person.id}'s trials are not counted: {error}")
        if trial_counts.sha256 not in (None, file.sha256):
            other_versions.append(person.id)
        if trial_counts.trials_sha256 not in (None, file.trials_sha256):
            other_lists.append(person.id)
        for name, counts in trial_counts.conditions.items():
            total = sums.setdefault(name, Counter())
            total.update(counts, participants=int(person.status == "completed"))
        rows.append(_participant(person, trial_counts))
    if other_versions:
        warnings.append(f"The study file has changed since {', '.join(other_versions)} began.")
    if other_lists:
        warnings.append(f"The trial list has changed since {', '.join(other_lists)} began.")
    statuses = Counter(person.status for person in everyone)
    figures = ConditionProgress.model_fields.keys() - {"condition"}
    return Progress(
        study=file.study.name,
        statuses={status: statuses[status] for status in get_args(Status)},
        conditions=tuple(
            ConditionProgress(condition=name, **{key: total[key] for key in figures})
            for name, total in sums.items()
        ),
        lists=_lists(everyone, list_count(file.study)),
        participants=tuple(rows),
        warnings=tuple(warnings),
    )


def _is_parted(person: Participant) -> bool:
    """Whether the folder holds only the data of the partner who has not withdrawn."""
    try:
        ends = read_log_ends(person.folder) if person.remaining else None
    except InputError:
        return False
    return bool(ends and ends.withdrawn)


def _participant(person: Participant, trial_counts: TrialCounts) -> ParticipantProgress:
    return ParticipantProgress(
        id=person.id,
        list=person.list,
        replaces=person.replaces,
        status=person.status,
        second=person.second,
        remaining=person.remaining,
        trials=sum(counts.get("trials", 0) for counts in trial_counts.conditions.values()),
        flagged=sum(counts.get("flagged", 0) for counts in trial_counts.conditions.values()),
    )


def _lists(everyone: list[Participant], count: int) -> tuple[ListProgress, ...]:
    people_counts = Counter((person.list, person.status) for person in everyone)
    waiting = unreplaced(everyone)
    return tuple(
        ListProgress(
            list=number,
            completed=people_counts[number, "completed"],
            unfinished=people_counts[number, "unfinished"] + people_counts[number, "new"],
            left=sum(people_counts[number, status] for status in GONE),
            to_replace=tuple(person.id for person in waiting if person.list == number),
        )
        for number in sorted({*range(1, count + 1), *(p.list for p in everyone if p.list)})
    )
