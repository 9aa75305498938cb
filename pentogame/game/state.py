"""The state of a game, as a pure function of its events."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce

from pentogame.game import events as ev
from pentogame.game.event_base import RoundEvent
from pentogame.game.round import Round, advance_round, changed, check_piece
from pentogame.game.study_state import StudyState, advance_study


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


def state_after(events: Iterable[ev.Event]) -> GameState:
    return reduce(advance, events, GameState())


def advance(state: GameState, event: ev.Event) -> GameState:
    """The state after one more event. Raises ValueError for one that cannot happen here."""
    t, current = event.t, state.round
    match event:
        case RoundEvent() if not isinstance(event, ev.RoundStarted):  # the commonest, so first
            return _within_round(state, event)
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
        case ev.Forgot():
            return replace(state, time=t)
        case ev.SessionEnded():
            return replace(state, time=t, end=event)
        case ev.RoundStarted():
            check_piece(event.scene, event.target)
            notes = event.landmark, event.label, event.trial, event.describer
            begun = Round(event.round, event.scene, event.target, t, *notes)
            return replace(state, time=t, earlier=state.rounds, round=begun)
    return replace(state, time=t, study=advance_study(state.study, event))


def _within_round(state: GameState, event: RoundEvent) -> GameState:
    current = state.round
    if current is None or current.number != event.round:
        raise ValueError(f"it belongs to round {event.round}, which is not being played")
    after, score = advance_round(current, event), state.score
    if after.picks is not current.picks:
        score += after.score - current.score
    return changed(state, time=event.t, score=score, round=after)
