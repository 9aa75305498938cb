"""Adds to the prompter what only a study says: its prompts, and the wizard's typed sentences."""

from typing import TYPE_CHECKING

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.game.round import Round
from pentogame.session.journal import Journal
from pentogame.session.prompter import Prompter, Sentence
from pentogame.study.design import Prompt, Study

if TYPE_CHECKING:
    from pentogame.speech.ear import Ear
    from pentogame.speech.loudspeaker import Loudspeaker
    from pentogame.speech.system_voice import SystemVoice

_READING_SECONDS = 1.5
_LETTER_SECONDS = 0.06


class StudyPrompter(Prompter):
    def __init__(
        self,
        journal: Journal,
        study: Study,
        loudspeaker: "Loudspeaker | None" = None,
        voice: "SystemVoice | None" = None,
        ear: "Ear | None" = None,
    ) -> None:
        """The `ear` is deafened under a prompt, or it would take it for the participant's words."""
        self._headphones = study.headphones or study.has_partners
        super().__init__(journal, loudspeaker, voice, None if self._headphones else ear)
        self._prompts = study.prompts
        self._question_is_worded = False
        self._voiced: Round | None = None
        """The round as it stood when its last response was voiced."""

    @property
    def busy(self) -> bool:
        """Also while a prompt's echo still keeps the ear deaf."""
        now = self._journal.now()
        return super().busy or any(spell.end > now for spell in self._journal.round.deaf)

    def follow(self, event: ev.Event) -> None:
        super().follow(event)
        if isinstance(event, ev.Asked):
            self._question_is_worded = bool(event.text)

    def describe(self, text: str) -> None:
        """A participant reads the computer's descriptions, at one pace on every system."""

    def say(self, key: str | None) -> None:
        self.stop()
        if prompt := next((prompt for prompt in self._prompts if prompt.key == key), None):
            self._start(prompt)

    def say_typed(self, text: str) -> None:
        self.stop()
        if not self._enqueue(text, is_turn=False):
            self._show_typed(text, "This computer has no voice.")

    def voice_response(self) -> None:
        """Play the prompt for a new question or pick, so that all conditions sound alike."""
        before = self._voiced
        current = self._journal.round
        self._voiced = current
        if current.seats.picking:
            return
        same_round = before is not None and before.number == current.number
        picks = len(before.picks) if before and same_round else 0
        questions = before.questions if before and same_round else 0
        if len(current.picks) > picks:
            self._say_at("found" if current.outcome == "found" else "wrong")
        elif current.questions > questions and not self._question_is_worded:
            self._say_at("ask")

    def _say_at(self, moment: str) -> None:
        if prompt := next((prompt for prompt in self._prompts if prompt.when == moment), None):
            self._cut_off()
            self._start(prompt)

    def _start(self, prompt: Prompt) -> None:
        sound = None
        if prompt.sound and self._loudspeaker:
            if self._ear:
                self._ear.deafen(prompt.sound)
            try:
                self._loudspeaker.play(prompt.sound)
                sound = prompt.sound.name
            except InputError as error:
                if self._ear:
                    self._ear.playing_stopped()
                self._journal.notice("no-sound", f"{error} The prompt shows only as text.")
        self._shown_until = None if sound else self._journal.now() + _READING_SECONDS
        started = ev.PromptStarted(text=prompt.text, sound=sound, headphones=self._headphones)
        self._journal.emit(started)

    def _could_not_speak(self, sentence: Sentence, error: InputError) -> None:
        """The wizard must know that this participant does not hear what others did."""
        if sentence.is_turn:
            self._journal.notice("no-sound", f"{error} The question shows only as text.")
        else:
            self._show_typed(sentence.text, str(error))

    def _show_typed(self, text: str, why: str) -> None:
        self._journal.notice("no-sound", f"{why} Your sentence shows only as text.")
        self._shown_until = self._journal.now() + _READING_SECONDS + _LETTER_SECONDS * len(text)
        self._journal.emit(ev.PromptStarted(text=text, headphones=self._headphones))
