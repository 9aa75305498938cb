"""A listening trial: a list gives the description, as text or sound, and the participant picks.

The window shows the fixation cross and the board, and reports when it has painted them. The
preview counts from that report, and the time limit from the description's onset.
"""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.session import commands
from pentogame.session.journal import Journal
from pentogame.session.rounds.base import RoundRunner
from pentogame.speech.sound_files import sound_sha256
from pentogame.words.hearing import Hearing
from pentogame.words.tokens import Token

if TYPE_CHECKING:
    from pentogame.speech.loudspeaker import Loudspeaker, Playback

MAX_POINTER_SAMPLES = 6000
"""In one trial. That is a minute of ceaseless movement."""


class ListeningRound(RoundRunner):
    def __init__(
        self, journal: Journal, loudspeaker: "Loudspeaker | None", sound: Path | None
    ) -> None:
        super().__init__(journal, resolver=None)
        assert journal.round.stimulus
        self._stimulus = journal.round.stimulus
        self._playback: Playback | None = None
        self._was_interrupted = False
        if self._stimulus.sound:
            try:
                self._playback = self._cue(loudspeaker, sound)
            except InputError as error:
                self._pause_for_sound(str(error))

    @property
    def result_was_shown(self) -> bool:
        """A quick pick does not cut the description off."""
        if self._journal.round.outcome == "interrupted":
            return True
        return super().result_was_shown and not (self._playback and self._playback.playing)

    def listen(self, hearing: Hearing) -> None:
        """Nothing that the microphone hears counts, since it may be the description itself."""

    def tick(self) -> None:
        if self._journal.round.outcome:
            return
        if self._was_interrupted:
            # Reaction times across a pause mean nothing, so the trial is begun again.
            self.end("interrupted")
            return
        if self._playback and self._playback.broke_off:
            self._pause_for_sound("The loudspeaker was lost before the description had ended.")
            return
        self._log_sound_onset()
        if self._text_is_due():
            self._send_text()
        super().tick()

    def interrupt(self) -> None:
        self._was_interrupted = True
        self._stop_sound()

    def end(self, outcome: ev.Outcome) -> None:
        if outcome not in ("found", "missed") or self._journal.round.onset("sound") is None:
            self._stop_sound()
        super().end(outcome)

    def _cue(self, loudspeaker: "Loudspeaker | None", sound: Path | None) -> "Playback":
        """The output is opened now, so that waking it does not delay the sound."""
        if loudspeaker is None or sound is None:
            raise InputError("There is no loudspeaker for the description.")
        if sound_sha256(sound) != self._stimulus.sound_sha256:
            raise InputError(f"{sound}: it has changed since the session began. Put it back.")
        return loudspeaker.cue(sound)

    def _pause_for_sound(self, why: str) -> None:
        """The trial is no good without its sound, so the experimenter has to step in."""
        self.interrupt()
        self._journal.notice("no-sound", why)
        self._journal.emit(ev.Paused(reason="sound"))

    def _stop_sound(self) -> None:
        if self._playback:
            self._playback.stop()

    def _log_sound_onset(self) -> None:
        onset = self._playback.onset if self._playback else None
        if onset is None or self._journal.round.onset("sound") is not None:
            return
        if onset <= time.perf_counter():
            self._log_presented("sound", onset + self._clock_ahead())

    def _clock_ahead(self) -> float:
        """Of `time.perf_counter`. Another thread can come between two readings, and only add."""
        return min(-time.perf_counter() + self._journal.now() for _ in range(3))

    def _text_is_due(self) -> bool:
        current = self._journal.round
        board = current.onset("board")
        if board is None or current.steps or not self._stimulus.text:
            return False
        if self._stimulus.sound:
            return self._stimulus.show_text and current.onset("sound") is not None
        return self._journal.now() >= board + self._stimulus.preview

    def _send_text(self) -> None:
        """All at once, so its words have no times of their own."""
        assert self._stimulus.text
        tokens = tuple(Token(word) for word in self._stimulus.text.split())
        for token in tokens:
            self._journal.emit(ev.TokenAdded(round=self._number, token=token, by="computer"))
        self._journal.emit(ev.TokensCommitted(round=self._number, tokens=tokens, by="computer"))

    def _players_command(self, command: commands.RoundCommand) -> None:
        match command:
            case commands.ReportShown():
                self._note_shown(command)
            case commands.ReportPointer():
                self._note_pointer(command.samples)
            case commands.Pick():
                self._note_pick(command)

    def _note_shown(self, report: commands.ReportShown) -> None:
        current = self._journal.round
        if current.onset(report.what) is not None or (report.what == "text" and not current.steps):
            return
        at = self._within_round(report.at)
        self._log_presented(report.what, at)
        if report.what == "board" and self._playback:
            self._playback.start_at(at + self._stimulus.preview - self._clock_ahead())

    def _note_pointer(self, samples: tuple[ev.PointerSample, ...]) -> None:
        path = self._journal.round.pointer
        latest = path[-1][0] if path else -1.0
        kept = []
        for moment, x, y in samples[: MAX_POINTER_SAMPLES - len(path)]:
            at = self._within_round(moment)
            if at > latest:
                kept.append((at, round(x, 4), round(y, 4)))
                latest = at
        if kept:
            self._journal.emit(ev.PointerMoved(round=self._number, samples=tuple(kept)))

    def _note_pick(self, pick: commands.Pick) -> None:
        """A pick before the description is a slip of the hand, and is ignored."""
        current = self._journal.round
        at = self._within_round(pick.at)
        onset = current.description_onset
        if onset is None or at < onset or pick.piece not in current.choices:
            return
        if current.time_limit and at - onset > current.time_limit:
            return
        position = pick.position and (round(pick.position[0], 4), round(pick.position[1], 4))
        self._journal.emit(
            ev.Picked(round=self._number, piece=pick.piece, by="player", at=at, position=position)
        )
        if pick.piece == current.target:
            self.end("found")
        elif not self._stimulus.retry:
            self.end("missed")

    def _seconds_used(self) -> float:
        onset = self._journal.round.description_onset
        return 0.0 if onset is None else self._journal.now() - onset

    def _log_presented(self, what: ev.Presentable, at: float) -> None:
        self._journal.emit(ev.Presented(round=self._number, what=what, at=round(at, 3)))
