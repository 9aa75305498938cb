"""Begins a participant's log, or takes up the one that they have."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game import study_events as se
from pentogame.records.audio import wav_seconds
from pentogame.records.log import LOG_NAME, Log, read_log
from pentogame.resolve.manifest import model_folder
from pentogame.resolve.stored import StoredModel, load_model
from pentogame.scene.figures import read_figures
from pentogame.session.journal import Journal
from pentogame.speech.clock import SessionClock
from pentogame.storage import Busy, HeldLock, file_lock, replace_file
from pentogame.study.design import Study
from pentogame.study.file.reading import StudyFile
from pentogame.study.participants.enrolment import SESSION_LOCK, STUDY_COPY
from pentogame.study.participants.roster import Participant
from pentogame.study.schedule import families, schedule
from pentogame.version import __version__


def load_models(study: Study) -> dict[str, StoredModel]:
    """By family of pieces. A wizard needs none, so one that does not exist is left out."""
    models = {}
    for family in families(study):
        try:
            model_folder(family, study.language, study.model)
        except InputError:
            continue
        models[family] = load_model(study.resolver, family, study.language, study.model)
    return models


def lock_session(folder: Path) -> HeldLock:
    """Held until it is released, or the program dies."""
    try:
        # A program that only looks holds it for a moment.
        return file_lock(folder / SESSION_LOCK, timeout=0.5)
    except Busy as error:
        raise InputError(
            f"{folder}: another program is running this session.{error.advice}"
        ) from error
    except OSError as error:
        raise InputError(f"{folder}: cannot record there: {error.strerror}") from error


def open_journal(
    file: StudyFile,
    participant: Participant,
    models: Mapping[str, StoredModel],
    clock: SessionClock,
    events: list[ev.Event],
) -> Journal:
    """The session's earlier events, and then all new ones, are appended to `events`."""
    folder, study = participant.folder, file.study
    started = datetime.now().astimezone().isoformat(timespec="milliseconds")
    if log := _earlier_log(folder):
        _check_resumable(log, file)
        events += log.events
        clock.advance_to(_last_moment(log) + 1)
        journal = Journal(folder, clock.now, log.state, events.append)
        journal.emit(se.Restarted(started=started, program=__version__))
        return journal
    try:
        replace_file(folder / STUDY_COPY, file.content)
        if study.figures:
            read_figures(study.figures).copy_to(folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot record there: {error.strerror}") from error
    journal = Journal(folder, clock.now, on_event=events.append)
    info = se.StudyInfo(
        name=study.name, sha256=file.sha256, list=participant.list, replaces=participant.replaces
    )
    plan = schedule(study, participant.list)
    header = ev.SessionStarted(
        kind="study",
        language=study.language,
        speaker=participant.id,
        started=started,
        seed=study.seed,
        rounds=len(plan),
        swap_roles=any(planned.describer == "computer" for planned in plan),
        resolver=study.resolver if models else None,
        model=", ".join(model.label for model in models.values()) or None,
        study=info,
    )
    journal.emit(header)
    return journal


def _earlier_log(folder: Path) -> Log | None:
    path = folder / LOG_NAME
    if not path.exists():
        return None
    with path.open("rb") as file:
        begun = file.readline().endswith(b"\n")
    if not begun:  # a full disk or a kill came before its first event
        path.unlink()
        return None
    return read_log(folder)


def _check_resumable(log: Log, file: StudyFile) -> None:
    if log.state.end:
        raise InputError(f"{log.folder}: that session has ended")
    if log.header.study is None or log.header.study.sha256 != file.sha256:
        raise InputError(
            f"{file.path}: it has changed since {log.header.speaker} began. To resume, put a copy "
            f"of {log.folder / STUDY_COPY} beside it under another name, and open that."
        )


def _last_moment(log: Log) -> float:
    """The recording can run on past the last event, and the next must not overlap it."""
    moment = log.state.time
    for audio in log.state.audio[-1:]:
        try:
            moment = max(moment, audio.start + wav_seconds(log.folder / audio.file))
        except InputError:
            continue  # `pentogame check` reports it; the session can go on
    return moment
