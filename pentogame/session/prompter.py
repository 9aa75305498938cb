"""Says what a session has to say, one thing at a time, and logs when each began and ended."""

import logging
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pentogame.errors import InputError
from pentogame.game import events as ev
from pentogame.session.journal import Journal
from pentogame.speech.samples import RATE, Samples
from pentogame.words.tokens import spoken

if TYPE_CHECKING:
    from pentogame.speech.ear import Ear
    from pentogame.speech.loudspeaker import Loudspeaker
    from pentogame.speech.system_voice import SystemVoice

_log = logging.getLogger(__name__)


@dataclass
class Sentence:
    """Something for the voice to say."""

    text: str
    sound: Future[Samples]
    is_turn: bool = True
    """It belongs to the round, and so the player's answer or the round's end cuts it off."""
    waiting: bool = True
    """It has neither begun nor been dropped."""
    seconds: float | None = None
    """How long it lasts, once it has begun aloud."""


class Prompter:
    """With no voice or no loudspeaker it says nothing, since the windows show the same words."""

    def __init__(
        self,
        journal: Journal,
        loudspeaker: "Loudspeaker | None" = None,
        voice: "SystemVoice | None" = None,
        ear: "Ear | None" = None,
    ) -> None:
        """`ear` is one that the loudspeaker can reach. It must not take the sound for a player."""
        self._journal = journal
        self._loudspeaker = loudspeaker
        self._voice = voice
        self._ear = ear
        self._headphones = False
        self._speaks = True
        self._renderer = ThreadPoolExecutor(1, "voice")
        self._queue: deque[Sentence] = deque()
        self._speaking: Sentence | None = None
        self._turn_is_over = False
        self._shown_until: float | None = None
        """When the present prompt ends, if it has no sound to end with."""

    @property
    def loudspeaker(self) -> "Loudspeaker | None":
        return self._loudspeaker

    @property
    def busy(self) -> bool:
        """Something is being said, or is about to be."""
        return bool(self._queue) or self._journal.state.study.prompt is not None

    def switch_voice(self, on: bool) -> None:
        self._speaks = on
        if not on:
            self.stop()

    def follow(self, event: ev.Event) -> None:
        """Takes each event as it is logged. It logs nothing itself, and leaves that to `tick`."""
        if isinstance(event, ev.Asked | ev.Remarked) and event.text:
            self._enqueue(event.text)
        elif self._ends_turn(event):
            for sentence in self._queue:
                sentence.waiting = not sentence.is_turn
            self._queue = deque(sentence for sentence in self._queue if sentence.waiting)
            self._turn_is_over = self._speaking is not None and self._speaking.is_turn

    def describe(self, text: str) -> Sentence | None:
        """Say a part of the computer's description. None if there is no voice for it."""
        return self._enqueue(text)

    def tick(self) -> None:
        self._end_if_over()
        if self._queue and self._queue[0].sound.done() and not self._journal.state.study.prompt:
            self._speak(self._queue.popleft())

    def stop(self) -> None:
        """Cut off what is being said, and drop what was to follow."""
        while self._queue:
            self._queue.pop().waiting = False
        self._cut_off()

    def close(self) -> None:
        self._renderer.shutdown(wait=False, cancel_futures=True)
        if self._loudspeaker:
            self._loudspeaker.close()

    def _ends_turn(self, event: ev.Event) -> bool:
        match event:
            case ev.Answered() | ev.RoundEnded() | ev.Paused():
                return True
            case ev.Picked():
                return event.by != "player"
            case ev.TokensCommitted(by="speaker") if prompt := self._journal.state.study.prompt:
                over_it = [token.text for token in event.tokens if (token.start or 0) > prompt.t]
                return bool(spoken(over_it))
        return False

    def _enqueue(self, text: str, is_turn: bool = True) -> Sentence | None:
        if not (self._speaks and self._voice and self._loudspeaker):
            return None
        sentence = Sentence(text, self._renderer.submit(self._voice.render, text), is_turn)
        self._queue.append(sentence)
        return sentence

    def _speak(self, sentence: Sentence) -> None:
        assert self._loudspeaker and self._voice
        sentence.waiting = False
        try:
            sound = sentence.sound.result()
            # The ear is told once the output is open, so that a missing one does not hold it up.
            self._loudspeaker.play_samples(sound, self._ear.hear_through if self._ear else None)
        except InputError as error:
            self._could_not_speak(sentence, error)
            return
        sentence.seconds = len(sound) / RATE
        self._speaking = sentence
        self._shown_until = None
        label = self._voice.label
        self._journal.emit(
            ev.PromptStarted(text=sentence.text, voice=label, headphones=self._headphones)
        )

    def _could_not_speak(self, sentence: Sentence, error: InputError) -> None:
        _log.info("Not spoken: %s", error)

    def _cut_off(self) -> None:
        self._end_if_over()
        if self._journal.state.study.prompt:
            self._end(cut_off=True)

    def _end_if_over(self) -> None:
        if self._journal.state.study.prompt is None:
            return
        if self._shown_until is None:
            over = not (self._loudspeaker and self._loudspeaker.playing)
        else:
            over = self._journal.now() >= self._shown_until
        if over or self._turn_is_over:
            self._end(cut_off=not over)

    def _end(self, cut_off: bool) -> None:
        if self._loudspeaker:
            self._loudspeaker.stop()
        if self._ear:
            self._ear.playing_stopped()
        self._speaking = None
        self._turn_is_over = False
        self._journal.emit(ev.PromptEnded(cut_off=cut_off))
