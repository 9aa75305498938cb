"""Opens a participant's session: begins their log or takes it up, and starts to listen."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.records.audio import wav_seconds
from pentogame.records.log import LOG_NAME, Log, read_log
from pentogame.resolve.stored import StoredModel, load_model
from pentogame.session.host import Host
from pentogame.session.journal import Journal
from pentogame.session.learner import Learner
from pentogame.session.microphone import Microphone
from pentogame.session.protocol import SPEAKER_OF
from pentogame.session.rooms.hosting.attendance import Attendance
from pentogame.session.rooms.hosting.briefing import Briefing
from pentogame.session.rooms.hosting.seat import Seat
from pentogame.session.rooms.voices import Voices
from pentogame.session.study.prompter import StudyPrompter
from pentogame.session.study.run import StudySession
from pentogame.session.study.setup import StudySetup
from pentogame.speech.clock import SessionClock
from pentogame.speech.engines import choose_engine
from pentogame.speech.loudspeaker import Loudspeaker, Loudspeakers
from pentogame.speech.recorder import SoundKeeper
from pentogame.speech.sources import MicrophoneSource, SoundSource
from pentogame.speech.system_voice import find_voice
from pentogame.storage import Busy, HeldLock, file_lock, replace_file
from pentogame.study.design import Study
from pentogame.study.file.reading import StudyFile, read_study
from pentogame.study.file.rules import families_without_model
from pentogame.study.participants.enrolment import SESSION_LOCK, STUDY_COPY, TRIALS_COPY, enrol
from pentogame.study.participants.roster import Participant
from pentogame.study.schedule import PlannedTrial, families, schedule
from pentogame.version import __version__

if TYPE_CHECKING:
    from pentogame.describe.vocabulary import Vocabulary


def open_study(setup: StudySetup, host: Host) -> StudySession:
    file = read_study(setup.study)
    study = file.study
    models = _load_models(study)
    host.guests += setup.guests.values()
    sources = _sources(setup, study, host.clock)
    participant = enrol(file, setup.participant, setup.replaces, setup.partner)
    plan = schedule(study, participant.list, participant.id)
    host.closing.callback(lock_session(participant.folder).release)
    for seat in _guests(setup).values():
        host.clock.advance_to(seat.recorded_until(participant.folder))
    journal = _open_journal(host, file, participant, plan, models)
    microphones = {
        person: _listen(host, journal, study, person, *sources[person])
        for person in SPEAKER_OF.values()
        if person in sources
    }
    microphone = microphones.get("speaker")
    loudspeaker = _loudspeaker(setup, host.clock)
    voice = find_voice(study.language)
    prompter = StudyPrompter(
        journal, study, loudspeaker, voice, microphone.ear if microphone else None
    )
    host.speak_through(prompter)
    learner = Learner(
        {family: stored.model for family, stored in models.items()}, load_vocabularies(study, plan)
    )
    session = StudySession(journal, learner, study, plan, prompter, participant.folder, microphones)
    if setup.hear:
        voices = Voices(setup, microphones, journal)
        host.steps.append(voices.step)
        host.closing.callback(voices.close)
    if setup.guests:
        host.steps.append(Attendance(setup.guests, journal, session).step)
    for name, seat in setup.guests.items():
        seat.enter(partial(host.answer, name), host.clock, Briefing(name, study, plan))
    return session


def load_vocabularies(study: Study, plan: Sequence[PlannedTrial]) -> dict[str, "Vocabulary"]:
    """For the families of pieces that the computer describes, which may be none."""
    described = {planned.scene.family for planned in plan if planned.swaps_roles}
    if not described:
        return {}
    from pentogame.describe.stored import load_vocabulary

    return {family: load_vocabulary(family, study.language, study.model) for family in described}


def _guests(setup: StudySetup) -> dict[ev.Person, Seat]:
    return {SPEAKER_OF[name]: seat for name, seat in setup.guests.items() if name in SPEAKER_OF}


def _sources(
    setup: StudySetup, study: Study, clock: SessionClock
) -> dict[ev.Person, tuple[SoundSource, SoundKeeper | None]]:
    """Where each person's sound comes from, and a guest's recorder. Nothing is opened yet."""
    if not study.participant_speaks:
        return {}
    chosen = {"speaker": setup.microphone, "listener": setup.partner_microphone}
    devices = {person: chosen[person] for person in setup.outputs}
    if len(devices) > 1 and (None in devices.values() or len(set(devices.values())) == 1):
        # The system's default is one of those with a name, and nothing says which.
        raise InputError("Each of the two needs a microphone of their own. Choose both by name.")
    if len(devices) > 1 and setup.hear and len(set(setup.outputs.values()) - {None}) < 2:
        raise InputError(
            "To carry their voices, choose headphones for each by name, or turn that off."
        )
    shared = study.has_partners or bool(setup.guests)
    here = {person: (MicrophoneSource(device, shared), None) for person, device in devices.items()}
    return {**here, **{person: seat.microphone(clock) for person, seat in _guests(setup).items()}}


def _loudspeaker(setup: StudySetup, clock: SessionClock) -> Loudspeaker:
    here = [Loudspeaker(output) for output in dict.fromkeys(setup.outputs.values())]
    each = here + [seat.loudspeaker(clock) for seat in _guests(setup).values()]
    return each[0] if len(each) == 1 else Loudspeakers(each)


def _listen(
    host: Host,
    journal: Journal,
    study: Study,
    person: ev.Person,
    source: SoundSource,
    recorder: SoundKeeper | None,
) -> Microphone:
    """Raises InputError with no microphone, or with no recogniser where one is needed."""
    why_no_words = None
    try:
        recogniser = choose_engine("auto", study.language, study.speech_model).load()
    except InputError as error:
        if study.speech_model or study.resolver_listens:
            raise InputError(f"This study needs speech recognition. {error}") from error
        recogniser = None
        why_no_words = f"Sound and actions are recorded, but no words. {error}"
    microphone = host.listen(source, recogniser, person, recorder)
    if why_no_words:
        journal.notice("no-recogniser", why_no_words)
    return microphone


def _load_models(study: Study) -> dict[str, StoredModel]:
    """By family of pieces. A wizard needs none, so one that does not exist is left out."""
    figures = study.read_figures() if study.figures else None
    missing = set(families_without_model(study))
    return {
        family: load_model(study.resolver, family, study.language, study.model, figures)
        for family in families(study)
        if family not in missing
    }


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


def _open_journal(
    host: Host,
    file: StudyFile,
    participant: Participant,
    plan: Sequence[PlannedTrial],
    models: Mapping[str, StoredModel],
) -> Journal:
    folder = participant.folder
    study = file.study
    started = datetime.now().astimezone().isoformat(timespec="milliseconds")
    if log := _earlier_log(folder):
        _check_resumable(log, file)
        host.clock.advance_to(_last_moment(log) + 1)
        journal = host.open_journal(folder, log)
        journal.emit(ev.Restarted(started=started, program=__version__))
        return journal
    try:
        replace_file(folder / STUDY_COPY, file.content)
        if study.trial_list:
            replace_file(folder / TRIALS_COPY, study.trial_list.content)
        if study.figures:
            study.read_figures().copy_to(folder)
    except OSError as error:
        raise InputError(f"{folder}: cannot record there: {error.strerror}") from error
    journal = host.open_journal(folder)
    info = ev.StudyInfo(
        name=study.name,
        sha256=file.sha256,
        list=participant.list,
        replaces=participant.replaces,
        trials_sha256=file.trials_sha256,
    )
    header = ev.SessionStarted(
        kind="study",
        language=study.language,
        speaker=participant.id,
        second_speaker=participant.second,
        started=started,
        seed=study.seed,
        rounds=len(plan),
        swap_roles=any(planned.swaps_roles for planned in plan),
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
    if log.header.study.trials_sha256 != file.trials_sha256:
        raise InputError(
            f"{file.study.trials.file}: it has changed since {log.header.speaker} began. To "
            f"resume, move it aside and put a copy of {log.folder / TRIALS_COPY} in its place."
        )


def _last_moment(log: Log) -> float:
    """The recording can run on past the last event, and the next must not overlap it."""
    moment = log.state.time
    for audio in log.state.audio[-len(log.header.people) :]:
        try:
            moment = max(moment, audio.start + wav_seconds(log.folder / audio.file))
        except InputError:
            continue  # `pentogame check` reports it; the session can go on
    return moment
