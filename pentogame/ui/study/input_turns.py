"""Who needs a computer's one keyboard and pointer, as the console's state tells it."""

from pentogame.game.events import PARTICIPANTS_STAGES, Person
from pentogame.game.round import Round
from pentogame.game.state import GameState


def needing_input(state: GameState) -> tuple[Person, ...]:
    """Those who have something to type or click, the most pressing first."""
    people = state.session.people if state.session else ()
    study = state.study
    if study.stage == "consent":
        return tuple(person for person in people if not study.of(person).consent)
    if study.stage in PARTICIPANTS_STAGES:
        return tuple(person for person in people if person not in study.finished)
    if study.stage == "trials" and state.round and not state.paused:
        return _in_trial(state.round)
    return ()


def _in_trial(round: Round) -> tuple[Person, ...]:
    """Where the computer swaps roles with a participant, they keep the keyboard while describing.

    That way no late key or click reaches the console.
    """
    if not (round.trial and round.trial.participant_has_input):
        return ()
    matcher = round.seats.picking or "speaker"
    if not round.is_chat:
        return (matcher,)
    describer: Person = "speaker" if matcher == "listener" else "listener"
    matchers_turn = bool(round.messages) and round.messages[-1].by == describer
    return (matcher, describer) if matchers_turn else (describer, matcher)
