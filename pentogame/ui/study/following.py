"""How both windows keep up with a session, and talk to it."""

from collections.abc import Callable

from pentogame.game.state import GameState
from pentogame.session.study.commands import Command
from pentogame.session.study.wire import Mirror

REFRESH_MS = 20
Send = Callable[[Command], object]


def catch_up(mirror: Mirror) -> bool:
    """Whether the session is open. Until then, a resumed one has only its past to show."""
    seen = -1
    while seen != len(mirror.events):
        seen = len(mirror.events)
        mirror.refresh()
    return mirror.gauges.disk_bytes is not None


def participant_picks(state: GameState) -> bool:
    """Whether trials with swapped roles are running, for which the participant needs the input.

    They keep it through their own trials too, so that no late key or click reaches the console.
    """
    round = state.round
    running = state.study.stage == "trials" and not state.paused
    return bool(running and round and round.trial and round.trial.swap_roles)
