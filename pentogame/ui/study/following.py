"""How both windows keep up with a session, and talk to it."""

from collections.abc import Callable

from pentogame.game.state import GameState
from pentogame.session.commands import Command

REFRESH_MS = 20
Send = Callable[[Command], object]


def participant_picks(state: GameState) -> bool:
    """Whether trials with swapped roles are running, for which the participant needs the input.

    They keep it through their own trials too, so that no late key or click reaches the console.
    """
    round = state.round
    running = state.study.stage == "trials" and not state.paused
    return bool(running and round and round.trial and round.trial.swap_roles)
