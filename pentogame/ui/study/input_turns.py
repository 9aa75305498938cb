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
    return ("speaker" if matcher == "listener" else "listener", matcher)


def chat_turn(state: GameState) -> tuple[int, int] | None:
    """Changes whenever the keyboard is to return to a chat's describer.

    It never leaves them by itself, or their next line would be typed as the matcher's.
    """
    round = state.round
    if not (round and round.is_chat):
        return None
    return round.number, sum(message.by == round.seats.picking for message in round.messages)
