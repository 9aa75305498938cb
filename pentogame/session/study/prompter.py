"""Plays a study's prompts, one at a time, and logs when each began and ended."""

from pathlib import Path
from typing import TYPE_CHECKING

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.session.journal import Journal
from pentogame.study.design import Prompt, Study

if TYPE_CHECKING:
    from pentogame.speech.ear import Ear
    from pentogame.speech.loudspeaker import Loudspeaker

_READING_SECONDS = 1.5


class Prompter:
    def __init__(
        self,
        journal: Journal,
        study: Study,
        loudspeaker: "Loudspeaker | None" = None,
        ear: "Ear | None" = None,
    ) -> None:
        """The `ear` is deafened under a prompt, or it would take it for the participant's words."""
        self._journal = journal
        self._prompts = study.prompts
        self._headphones = study.headphones
        self._loudspeaker = loudspeaker
        self._ear = None if study.headphones else ear
        self._shown_until = 0.0
        self._voiced: Round | None = None
        """The round as it stood when its last response was voiced."""

    @property
    def busy(self) -> bool:
        """A prompt is playing, or its echo still keeps the ear deaf."""
        now = self._journal.now()
        deaf = any(spell.end > now for spell in self._journal.round.deaf)
        return deaf or self._journal.state.study.prompt is not None

    def say(self, key: str | None) -> None:
        self.stop()
        if prompt := next((prompt for prompt in self._prompts if prompt.key == key), None):
            self._start(prompt)

    def voice_response(self) -> None:
        """Play the prompt for a new question or pick, so that all conditions sound alike."""
        before = self._voiced
        current = self._journal.round
        self._voiced = current
        if current.seats.player_picks:
            return
        same_round = before is not None and before.number == current.number
        picks = len(before.picks) if before and same_round else 0
        questions = before.questions if before and same_round else 0
        if len(current.picks) > picks:
            self._say_at("found" if current.outcome == "found" else "wrong")
        elif current.questions > questions:
            self._say_at("ask")

    def stop(self) -> None:
        """Cut off the prompt that is playing, if any."""
        self.tick()
        if self._journal.state.study.prompt:
            self._end(cut_off=True)

    def tick(self) -> None:
        playing = self._journal.state.study.prompt
        if playing is None:
            return
        if playing.sound and self._loudspeaker:
            over = not self._loudspeaker.playing
        else:
            over = self._journal.now() >= self._shown_until
        if over:
            self._end(cut_off=False)

    def _say_at(self, moment: str) -> None:
        if prompt := next((prompt for prompt in self._prompts if prompt.when == moment), None):
            self.stop()
            self._start(prompt)

    def _start(self, prompt: Prompt) -> None:
        sound = None
        if prompt.sound and self._loudspeaker:
            self._deafen(prompt.sound)
            try:
                self._loudspeaker.play(prompt.sound)
                sound = prompt.sound.name
            except InputError as error:
                self._deafen(None)
                self._journal.notice("no-sound", f"{error} The prompt shows only as text.")
        self._shown_until = self._journal.now() + _READING_SECONDS
        started = ev.PromptStarted(text=prompt.text, sound=sound, headphones=self._headphones)
        self._journal.emit(started)

    def _end(self, cut_off: bool) -> None:
        if self._loudspeaker:
            self._loudspeaker.stop()
        self._deafen(None)
        self._journal.emit(ev.PromptEnded(cut_off=cut_off))

    def _deafen(self, sound: Path | None) -> None:
        if self._ear:
            self._ear.deafen(sound)
