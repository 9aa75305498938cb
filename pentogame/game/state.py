"""The state of a game, as a pure function of its events."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import reduce

from pentogame.game import events as ev
from pentogame.game.events import RoundEvent
from pentogame.game.round import (
    HIDDEN_TARGET,
    DeafSpell,
    Round,
    Seats,
    advance_round,
    changed,
)
from pentogame.words.hearing import ECHO_SECONDS
from pentogame.words.tokens import Speaker

CONVERSATION_LANGUAGES = ("en", "de")


@dataclass(frozen=True, slots=True)
class StudyState:
    stage: ev.Stage | None = None
    block: int | None = None
    entry: int | None = None
    """Like `block`, as the stage's event gives it."""
    partner: str | None = None
    consent: ev.Consented | None = None
    restarts: int = 0
    abandoned: bool = False
    flags: tuple[ev.Flagged, ...] = ()
    notes: tuple[ev.Noted, ...] = ()
    suggestions: bool = False
    prompt: ev.PromptStarted | None = None
    """The one that is playing."""
    answers: Mapping[str, str] = field(default_factory=dict)
    block_answers: Mapping[tuple[int, str], str] = field(default_factory=dict)
    """By block and question."""
    second: "StudyState | None" = None
    """Only the consent and the answers of a second person. Those above are the first's."""
    finished: tuple[ev.Person, ...] = ()
    """Those of two people who have got through this stage's questions."""
    withdrawn: tuple[ev.Person, ...] = ()

    def of(self, by: Speaker | None) -> "StudyState":
        """The state that holds this person's consent and answers."""
        return (self.second or StudyState()) if by == "listener" else self

    @property
    def consents(self) -> tuple[ev.Consented, ...]:
        return tuple(filter(None, (self.consent, self.of("listener").consent)))

    @property
    def declined(self) -> bool:
        """Of two people, one is enough."""
        return any(not consent.research for consent in self.consents)

    @property
    def agreed(self) -> bool:
        return bool(self.consents) and not self.declined

    @property
    def may_share_audio(self) -> bool:
        """One microphone can pick up the other person, so both must allow it."""
        allowed = all(consent.share_audio for consent in self.consents)
        return self.agreed and allowed and not self.withdrawn

    @property
    def completed(self) -> bool:
        return self.agreed and not self.abandoned and self.stage in ("debrief", "summary")

    def reasons(self, round: int) -> tuple[str, ...]:
        """Why that round is flagged."""
        return tuple(flag.reason for flag in self.flags if flag.round == round)


def advance_study(state: StudyState, event: ev.StudyEvent) -> StudyState:
    match event:
        case ev.StageEntered():
            return replace(
                state, stage=event.stage, block=event.block, entry=event.entry, finished=()
            )
        case ev.Consented(by="listener") | ev.QuestionAnswered(by="listener"):
            as_their_own = event.model_copy(update={"by": None})
            return replace(state, second=advance_study(state.of("listener"), as_their_own))
        case ev.FormFinished():
            return replace(state, finished=(*state.finished, event.by))
        case ev.Withdrew():
            return replace(state, withdrawn=(*state.withdrawn, event.by))
        case ev.PartnerChanged():
            return replace(state, partner=event.partner)
        case ev.Consented():
            return replace(state, consent=event)
        case ev.Restarted():
            return replace(state, restarts=state.restarts + 1, prompt=None)
        case ev.Abandoned():
            return replace(state, abandoned=True)
        case ev.Flagged():
            return replace(state, flags=(*state.flags, event))
        case ev.Noted():
            return replace(state, notes=(*state.notes, event))
        case ev.Retracted() if event.what == "flag":
            return replace(state, flags=state.flags[:-1])
        case ev.Retracted():
            return replace(state, notes=state.notes[:-1])
        case ev.SuggestionsSwitched():
            return replace(state, suggestions=event.on)
        case ev.PromptStarted():
            return replace(state, prompt=event)
        case ev.PromptEnded():
            return replace(state, prompt=None)
        case ev.QuestionAnswered(block=int(block)):
            answers = {**state.block_answers, (block, event.question): event.answer}
            return replace(state, block_answers=answers)
        case ev.QuestionAnswered():
            return replace(state, answers={**state.answers, event.question: event.answer})


@dataclass(frozen=True)
class GameState:
    session: ev.SessionStarted | None = None
    input: ev.InputChosen | None = None
    audio: tuple[ev.AudioStarted, ...] = ()
    notice: ev.Notice | None = None
    """The latest one."""
    paused: ev.Paused | None = None
    end: ev.SessionEnded | None = None
    earlier: tuple[Round, ...] = ()
    round: Round | None = None
    """The latest round. It stays here, with its outcome, until the next begins."""
    score: int = 0
    time: float = 0.0
    study: StudyState = field(default_factory=StudyState)

    @property
    def rounds(self) -> tuple[Round, ...]:
        return (*self.earlier, self.round) if self.round else ()

    @property
    def waits_for_connection(self) -> bool:
        return self.paused is not None and self.paused.reason == "connection"

    @property
    def is_off_record(self) -> bool:
        """Whoever has lost their connection may not know yet, so that pause is recorded."""
        return self.paused is not None and not self.waits_for_connection

    @property
    def deaf(self) -> list[DeafSpell]:
        """Every spell once. One that outlasts its round has its end in a later one."""
        spells = (spell for played in self.rounds for spell in played.deaf)
        return list({(spell.cause, spell.start): spell for spell in spells}.values())


def state_after(events: Iterable[ev.Event]) -> GameState:
    return reduce(advance, events, GameState())


def advance(state: GameState, event: ev.Event) -> GameState:
    """The state after one more event. Raises ValueError for one that cannot happen here."""
    if isinstance(event, RoundEvent) and not isinstance(event, ev.RoundStarted):
        return _within_round(state, event)
    if state.round:
        state = replace(state, round=_with_deafness(state.round, event))
    t = event.t
    current = state.round
    match event:
        case ev.SessionStarted():
            return GameState(session=event, time=t)
        case ev.InputChosen():
            return replace(state, time=t, input=event)
        case ev.AudioStarted():
            return replace(state, time=t, audio=(*state.audio, event))
        case ev.Notice():
            return replace(state, time=t, notice=event)
        case ev.Paused():
            return replace(state, time=t, paused=state.paused or event)
        case ev.Resumed():
            if state.paused and current and not current.outcome:
                current = replace(current, paused_for=current.paused_for + t - state.paused.t)
            return replace(state, time=t, paused=None, round=current)
        case ev.ClockMeasured() | ev.Forgot() | ev.ChatTrial():
            return replace(state, time=t)
        case ev.SessionEnded():
            return replace(state, time=t, end=event)
        case ev.RoundStarted():
            return replace(state, time=t, earlier=state.rounds, round=_new_round(state, event))
    return replace(state, time=t, study=advance_study(state.study, event))


def _new_round(state: GameState, event: ev.RoundStarted) -> Round:
    deaf = state.round.deaf if state.round else ()
    settings = event.trial or state.session
    seats = _seats(state, event)
    return Round(
        event.round,
        event.scene,
        event.target,
        started=event.t,
        landmark=event.landmark,
        label=event.label,
        trial=event.trial,
        stakes=event.stakes,
        matcher_scene=event.matcher_scene,
        seats=seats,
        converses=seats.matcher == "resolver" and _converses(state, event),
        adapts=settings.adapt if settings else True,
        began_hidden=event.target == HIDDEN_TARGET,
        deaf=tuple(spell for spell in deaf if spell.end > event.t),
    )


def _converses(state: GameState, event: ev.RoundStarted) -> bool:
    if state.session is None or state.session.language not in CONVERSATION_LANGUAGES:
        return False
    return event.trial.questions if event.trial else state.session.converses


def _seats(state: GameState, event: ev.RoundStarted) -> Seats:
    if event.describer == "computer":
        return Seats("computer", "player")
    if event.trial:
        return Seats(event.describer, event.trial.listener)
    imported = state.session is not None and state.session.kind == "corpus"
    return Seats("player", "listener" if imported else "resolver")


def _within_round(state: GameState, event: RoundEvent) -> GameState:
    current = state.round
    if current is None or current.number != event.round:
        raise ValueError(f"it belongs to round {event.round}, which is not being played")
    after = advance_round(current, event)
    score = state.score
    if after.picks is not current.picks or after.target != current.target:
        score += after.score - current.score
    return changed(state, time=event.t, score=score, round=after)


def _with_deafness(current: Round, event: ev.Event) -> Round:
    """The round, with any deaf spell that the event begins or ends."""
    match event:
        case ev.Paused():
            return replace(current, deaf=(*current.deaf, DeafSpell("pause", event.t)))
        case ev.Resumed():
            return _end_deaf_spell(current, "pause", event.t)
        case ev.PromptStarted() if event.sound and not event.headphones:
            return replace(current, deaf=(*current.deaf, DeafSpell("prompt", event.t)))
        case ev.PromptEnded() | ev.Restarted():
            return _end_deaf_spell(current, "prompt", round(event.t + ECHO_SECONDS, 3))
        case ev.Notice(kind="gap", start=float(start), end=float(end)):
            return replace(current, deaf=(*current.deaf, DeafSpell("lost", start, end)))
        case ev.Notice(kind="late-sound", start=float(start), end=float(end)):
            return replace(current, deaf=(*current.deaf, DeafSpell("late", start, end)))
        case ev.Notice(kind="muted-speech", start=float(start), end=float(end)):
            # A prompt at the result can cut off a sentence that was still under way.
            in_time = current.ended is None or start < current.ended + ECHO_SECONDS
            if in_time and end > current.started:
                return replace(current, muted=(*current.muted, (start, end)))
    return current


def _end_deaf_spell(current: Round, cause: str, end: float) -> Round:
    spells = tuple(
        replace(spell, end=end) if spell.cause == cause and spell.end == math.inf else spell
        for spell in current.deaf
    )
    return replace(current, deaf=spells)
