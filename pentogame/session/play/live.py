"""A game running on a thread of its own, between the ear and a window."""

import logging
import queue
import random
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.state import GameState
from pentogame.records.folders import new_session_folder
from pentogame.session.journal import Journal
from pentogame.session.play import commands
from pentogame.session.play.setup import GameSetup
from pentogame.speech.clock import SessionClock
from pentogame.speech.status import EarStatus
from pentogame.words.hearing import Gap, Hearing, Silence, Speech

if TYPE_CHECKING:
    from pentogame.resolve.lexicon import LearntWord
    from pentogame.session.hints import Hinter
    from pentogame.session.voice import Voice

_TICK_SECONDS = 0.1
# Long enough for the game to act on the last words of a sound file.
_AFTER_FILE_SECONDS = 4.0
_CAUGHT_UP_SECONDS = 0.3

_log = logging.getLogger(__name__)


class LiveGame:
    """Its attributes may be read from any thread. `on_change` is called from its own."""

    def __init__(self, setup: GameSetup, on_change: Callable[[], None]) -> None:
        self.state = GameState()
        self.failure: str | None = None
        self.folder: Path | None = None
        self.learnt: tuple[LearntWord, ...] = ()
        self._setup, self._on_change = setup, on_change
        self._inbox: queue.SimpleQueue[commands.Command | Hearing | EarStatus | None]
        self._inbox = queue.SimpleQueue()
        self._clock = SessionClock()
        self._voice: Voice | None = None
        self._hinter: Hinter | None = None
        self._file_ended: float | None = None
        self._microphone_lost = False
        self._thread = threading.Thread(target=self._run, name="game", daemon=True)

    def start(self) -> None:
        """Returns at once; the models load behind it."""
        self._thread.start()

    def send(self, command: commands.Command) -> None:
        self._inbox.put(command)

    def close(self) -> None:
        self._inbox.put(None)
        if self._thread.is_alive():
            self._thread.join()

    def now(self) -> float:
        return self._clock.now()

    @property
    def level(self) -> float:
        voice = self._voice
        return voice.ear.level if voice else 0.0

    @property
    def recording(self) -> bool:
        voice = self._voice
        return bool(voice and voice.recording)

    def _run(self) -> None:
        try:
            self._open()
            try:
                self._serve()
            finally:
                self._stop_listening()
                self._game.stop()
                self._journal.close()
                self.state = self._journal.state
        except InputError as error:
            self.failure = str(error)
        except Exception as error:
            _log.exception("The game stopped")
            self.failure = f"The game stopped on a fault of its own: {error!r}"
        self._stop_listening()
        self._on_change()

    def _open(self) -> None:
        # Imported here, so that the window need not wait for them.
        from pentogame.locations import recordings_folder
        from pentogame.resolve.stored import load_model
        from pentogame.scene.boards import board_named
        from pentogame.session.play.model_boards import model_boards
        from pentogame.session.play.player_words import PlayerWords
        from pentogame.session.play.run import Game
        from pentogame.storage import file_name_part

        setup, started = self._setup, datetime.now().astimezone()
        self._clock = SessionClock()
        boards, figures = model_boards(setup.model)
        board = boards.get(setup.board) or board_named(setup.board)
        family = board.family
        stored = load_model(setup.resolver, family, setup.language, setup.model)
        self._words = PlayerWords(setup, family, stored.model)
        name = file_name_part(f"{started:%Y-%m-%d_%H%M%S}_{setup.player or setup.board}")
        self.folder = new_session_folder(setup.out or recordings_folder(), name)
        if figures and figures.family == family:
            figures.copy_to(self.folder)
        self._journal = Journal(self.folder, self._clock.now)
        self._journal.emit(
            ev.SessionStarted(
                kind="play",
                language=setup.language,
                speaker=setup.player,
                started=started.isoformat(timespec="milliseconds"),
                board=setup.board,
                seed=random.randrange(1_000_000) if setup.seed is None else setup.seed,
                rounds=setup.rounds,
                resolver=setup.resolver,
                model=stored.label,
                adapt=setup.adapt,
                swap_roles=setup.swap_roles,
            )
        )
        self._words.enter(self._journal, self.folder)
        self._listen(self.folder, family)
        self._game = Game(self._journal, self._words.adaptation, self._words.save, board)

    def _listen(self, folder: Path, family: str) -> None:
        setup = self._setup
        if setup.input == "typed":
            self._use_typing()
            return
        from pentogame.session.hints import Hinter, vocabulary_for_hints
        from pentogame.session.voice import Voice
        from pentogame.speech.ear import Ear
        from pentogame.speech.engines import choose_engine

        source = setup.input if isinstance(setup.input, Path) else setup.microphone
        try:
            engine = choose_engine(setup.engine, setup.language, setup.speech_model)
            recogniser = engine.load()
            vocabulary = vocabulary_for_hints(family, setup.language, setup.model)
            ear = Ear(source, recogniser, self._clock, self._inbox.put)
            ear.start()
        except InputError as error:
            self._use_typing()
            self._journal.emit(ev.Notice(kind="no-voice", message=f"{error} You can type instead."))
            return
        self._hinter = Hinter(recogniser, vocabulary)
        self._voice = Voice(ear, self._journal, folder)
        self._voice.record(setup.record_audio)
        self._journal.emit(
            ev.InputChosen(
                source="file" if isinstance(source, Path) else "mic",
                name=ear.source_name,
                recogniser=engine.label,
            )
        )

    def _serve(self) -> None:
        """Runs until closed, since the end screen can still have words forgotten."""
        recording = False
        while True:
            state = self._journal.state
            if self._voice:
                self._voice.ear.private = state.paused is not None
            if state.end:
                self._stop_listening()
            learnt = self._words.adaptation.words
            if state is not self.state or (learnt, self.recording) != (self.learnt, recording):
                self.state, self.learnt, recording = state, learnt, self.recording
                self._on_change()
            if self._voice and self._hinter and state.round:
                earlier = self._words.adaptation.rounds if self._setup.adapt else ()
                self._hinter.follow(state.round.scene, earlier)
            with suppress(queue.Empty):
                if (message := self._inbox.get(timeout=_TICK_SECONDS)) is None:
                    return
                self._handle(message)
            if self._microphone_lost:  # also once the player ends a pause of their own
                self._game.pause("microphone")
            self._game.tick()

    def _handle(self, message: commands.Command | Hearing | EarStatus) -> None:
        voice = self._voice
        match message:
            case Speech() | Silence() | Gap() if voice:
                if isinstance(message, Gap):
                    voice.note(message)
                elif isinstance(message, Speech) and isinstance(self._setup.input, Path):
                    # A file begins a moment before the first round, and may begin with a word.
                    first = self._journal.state.rounds[0].started
                    message = replace(message, start=max(message.start, first))
                self._game.hear(message)
                if isinstance(message, Silence) and self._file_is_heard_out(message):
                    self._handle(commands.UseTyping())
            case EarStatus() if voice:
                voice.note(message)
                if message.kind == "microphone-lost":
                    self._microphone_lost = True
                elif message.kind == "microphone-back":
                    self._microphone_lost = False
                    self._game.resume("microphone")
                elif message.kind == "file-ended":
                    self._file_ended = message.time
            case commands.RecordAudio() if voice:
                voice.record(message.on)
            case commands.UseTyping() if voice:
                self._game.interrupt()
                self._use_typing()
                self._game.resume("microphone")
            case Speech() | Silence() | Gap() | EarStatus():
                pass  # the last reports of an ear that has been closed
            case _:
                self._game.command(message)

    def _file_is_heard_out(self, silence: Silence) -> bool:
        """By recognition's own time, or a busy computer would drop the file's last words."""
        if self._file_ended is None or self.now() - silence.time > _CAUGHT_UP_SECONDS:
            return False
        return silence.time > self._file_ended + _AFTER_FILE_SECONDS

    def _use_typing(self) -> None:
        self._stop_listening()
        self._journal.emit(ev.InputChosen(source="typed"))

    def _stop_listening(self) -> None:
        if self._voice:
            self._voice.close()
        self._voice = self._file_ended = None
        self._microphone_lost = False
