"""When the game takes its turn, and whether it then picks or asks."""

from dataclasses import dataclass
from typing import Literal

from pentogame.game.round import Round

CONFIDENT = 0.8
_LIKELY = 0.4

# Seconds of silence to wait. The less sure the game is, the likelier that more words will come.
_WAIT_CERTAIN = 0.5
_WAIT_CONFIDENT = 0.8
_WAIT_LIKELY = 1.5
_WAIT_LOST = 3.0


@dataclass(frozen=True)
class Turn:
    action: Literal["pick", "ask"]
    piece: str


def take_turn(current: Round, silence: float, *, fresh: bool, dangling: bool) -> Turn | None:
    """What to do after `silence` seconds without speech, if anything yet.

    `fresh` says that the player has described more since the game's last turn. Without that it
    never picks, and offers its next guess only if that is a likely one. `dangling` says that the
    description stopped in mid-phrase.
    """
    if current.question or not current.steps:
        return None
    share, piece = max(zip(current.belief, current.scene.ids, strict=True))
    if not fresh:
        return Turn("ask", piece) if share >= _LIKELY and silence >= _WAIT_LOST else None
    if dangling or share < _LIKELY:
        wait = _WAIT_LOST
    elif share < CONFIDENT:
        wait = _WAIT_LIKELY
    else:
        wait = _WAIT_CERTAIN if share >= 0.97 else _WAIT_CONFIDENT
    if silence < wait:
        return None
    return Turn("pick" if share >= CONFIDENT else "ask", piece)
