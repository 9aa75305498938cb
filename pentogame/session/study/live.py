"""A study's session on a thread of its own. Windows reach it only through `exchange`."""

import logging
import queue
import shutil
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.session.study import commands
from pentogame.session.study.describers import Describers
from pentogame.session.study.listeners import Listeners
from pentogame.session.study.opening import load_models, lock_session, open_journal
from pentogame.session.study.prompter import Prompter
from pentogame.session.study.run import RECORDED_STAGES, StudyRun
from pentogame.session.study.setup import StudySetup
from pentogame.session.study.sound import StudySound
from pentogame.session.study.trials import Trials
from pentogame.session.study.wire import Gauges, Reply, Request
from pentogame.speech.clock import SessionClock
from pentogame.speech.status import EarStatus
from pentogame.study.file.reading import read_study
from pentogame.study.participants.enrolment import enrol
from pentogame.study.schedule import schedule
from pentogame.words.hearing import Gap, Hearing, Silence, Speech
from pentogame.words.language import language_named

_TICK_SECONDS = 0.03
# Ten minutes of sound. Stopping before the disk is full leaves room to close the trial properly.
LEAST_FREE_BYTES = 20_000_000
_EVENTS_PER_REPLY = 500
_RESUME = "What was recorded is safe. Mend that, and resume this participant."

_log = logging.getLogger(__name__)


class LiveStudy:
    def __init__(self, setup: StudySetup) -> None:
        self.folder: Path | None = None
        self._setup, self._clock = setup, SessionClock()
        self._inbox: queue.SimpleQueue[commands.Command | Hearing | EarStatus | None]
        self._inbox = queue.SimpleQueue()
        self._events: list[ev.Event] = []
        self._acknowledged: dict[str, int] = {}
        self._gauges = Gauges()
        self._failure: str | None = None
        self._microphone_lost = False
        self._thread = threading.Thread(target=self._work, name="study", daemon=True)

    def start(self) -> None:
        """Returns at once. The first events show that the session is open."""
        self._thread.start()

    def exchange(self, request_json: str) -> str:
        request = Request.model_validate_json(request_json)
        done = self._acknowledged.get(request.window, 0)
        for command in request.commands[done - request.acknowledged :]:
            self._inbox.put(command)
            done += 1
        self._acknowledged[request.window] = done
        reply = Reply(
            seen=request.seen,
            events=tuple(self._events[request.seen : request.seen + _EVENTS_PER_REPLY]),
            acknowledged=done,
            gauges=self._gauges,
            failure=self._failure,
        )
        return reply.model_dump_json(exclude_none=True)

    def close(self) -> None:
        self._inbox.put(None)
        if self._thread.is_alive():
            self._thread.join()

    def _work(self) -> None:
        try:
            with ExitStack() as closing:
                self._open(closing)
                self._serve()
        except InputError as error:
            self._failure = str(error)
        except Exception as error:
            _log.exception("The session stopped")
            self._failure = f"The session stopped on a fault of its own: {error!r}. {_RESUME}"

    def _open(self, closing: ExitStack) -> None:
        file = read_study(self._setup.study)
        study, models = file.study, load_models(file.study)
        participant = enrol(file, self._setup.participant, self._setup.replaces)
        self.folder = folder = participant.folder
        closing.callback(lock_session(folder).release)
        self._journal = journal = open_journal(file, participant, models, self._clock, self._events)
        closing.callback(journal.close)
        self._sound = sound = StudySound(study, self._setup, self._clock, self._inbox.put)
        closing.callback(sound.close)
        self._voice = sound.enter(journal, folder)
        self._dropouts = sum(getattr(event, "kind", "") == "gap" for event in self._events)
        prompter = Prompter(
            journal, study.prompts, sound.loudspeaker, sound.deafen, study.headphones
        )
        listeners = Listeners({family: stored.model for family, stored in models.items()})
        plan, language = schedule(study, participant.list), language_named(study.language)
        self._trials = Trials(journal, plan, listeners, language, prompter, Describers(study, plan))
        self._run = StudyRun(journal, study, self._trials, prompter)
        closing.callback(self._run.stop)

    def _serve(self) -> None:
        while True:
            self._record()
            self._measure()
            with suppress(queue.Empty):
                if (message := self._inbox.get(timeout=_TICK_SECONDS)) is None:
                    return
                self._handle(message)
            if self._microphone_lost:
                self._run.break_off("microphone")
            elif (self._gauges.disk_bytes or 0) < LEAST_FREE_BYTES and self._run.running:
                self._notice("disk-full", "The disk is almost full. Free some space, then go on.")
                self._run.break_off("disk")
            self._run.tick()
            if cause := self._journal.failure:
                raise InputError(f"{self.folder}: the log cannot be written: {cause}. {_RESUME}")

    def _record(self) -> None:
        """Nothing is recorded before consent, after the trials or in a pause."""
        wanted = self._run.stage in RECORDED_STAGES
        self._voice.record(wanted)
        if self._sound.monitor_output and not wanted:
            self._sound.monitor(None)
        self._sound.ear.private = self._journal.state.paused is not None
        if wanted and not self._voice.recording:
            raise InputError(f"{self.folder}: the sound cannot be recorded. {_RESUME}")

    def _measure(self) -> None:
        assert self.folder
        ear = self._sound.ear
        self._gauges = Gauges(
            now=self._clock.now(),
            level=ear.level,
            clipping=ear.clipping,
            dropouts=self._dropouts,
            lag=ear.lag if self._sound.recogniser else None,
            disk_bytes=shutil.disk_usage(self.folder).free,
            recording=self._voice.recording,
            monitor=self._sound.monitor_output,
            undo=self._trials.undoable,
        )

    def _handle(self, message: commands.Command | Hearing | EarStatus) -> None:
        match message:
            case Speech() | Silence() | Gap():
                if isinstance(message, Gap):
                    self._dropouts += message.lost
                    self._voice.note(message)
                self._run.hear(message)
            case EarStatus():
                self._voice.note(message)
                if message.kind in ("microphone-lost", "microphone-back"):
                    self._microphone_lost = message.kind == "microphone-lost"
                elif message.kind == "recording-failed":
                    raise InputError(f"{self.folder}: the sound cannot be written. {_RESUME}")
            case commands.Monitor():
                try:
                    self._sound.monitor(message.output)
                except InputError as error:
                    self._notice("no-sound", str(error))
            case commands.Pause(on=False) if self._microphone_lost:
                self._notice("microphone-lost", "The microphone is not back yet.")
            case _:
                self._run.command(message)

    def _notice(self, kind: str, message: str) -> None:
        self._journal.emit(ev.Notice(kind=kind, message=message))
