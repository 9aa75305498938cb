"""Plays a study's prompts, one at a time, and logs when each began and ended."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game import study_events as se
from pentogame.session.journal import Journal
from pentogame.study.design import Prompt

if TYPE_CHECKING:
    from pentogame.speech.loudspeaker import Loudspeaker

_READING_SECONDS = 1.5


class Prompter:
    def __init__(
        self,
        journal: Journal,
        prompts: Sequence[Prompt],
        loudspeaker: "Loudspeaker | None" = None,
        deafen: Callable[[Path | None], None] = lambda prompt: None,
        headphones: bool = False,
    ) -> None:
        """`deafen` keeps the recogniser from taking a prompt for the participant's words."""
        self._journal, self._prompts = journal, prompts
        self._loudspeaker, self._deafen = loudspeaker, deafen
        self._headphones = headphones
        self._shown_until = 0.0

    def say(self, key: str | None) -> None:
        self._start(next((prompt for prompt in self._prompts if prompt.key == key), None))

    def say_at(self, moment: str) -> None:
        if prompt := next((prompt for prompt in self._prompts if prompt.when == moment), None):
            self._start(prompt)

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

    def _start(self, prompt: Prompt | None) -> None:
        self.tick()
        if self._journal.state.study.prompt:
            self._end(cut_off=True)
        if prompt is None:
            return
        sound = None
        if prompt.sound and self._loudspeaker:
            self._deafen(None if self._headphones else prompt.sound)
            try:
                self._loudspeaker.play(prompt.sound)
                sound = prompt.sound.name
            except InputError as error:
                self._deafen(None)
                message = f"{error} The prompt shows only as text."
                self._journal.emit(ev.Notice(kind="no-sound", message=message))
        self._shown_until = self._journal.now() + _READING_SECONDS
        self._journal.emit(
            se.PromptStarted(text=prompt.text, sound=sound, headphones=self._headphones)
        )

    def _end(self, cut_off: bool) -> None:
        if self._loudspeaker:
            self._loudspeaker.stop()
        self._deafen(None)
        self._journal.emit(se.PromptEnded(cut_off=cut_off))
